// The command line for the game with the mistake that MISTAKE names. Without that it calls
// the checks as a game's own tests would.
#include <cstdlib>
#include <samestep/checks.hpp>

#include "expect.h"
#include "games.hpp"

namespace {

const char* const scenario = "tests/cpp/gallery/gallery.toml";

void the_sound_game_passes() {
    const auto report =
        ss::tools::run_checks({scenario, "--only", "splits,process"}, sound).value();
    EXPECT(report.ok && !report.diverged_at && report.checks.size() == 2);
    EXPECT(report.checks[1].name == "process" && report.checks[1].skipped);
    EXPECT(report.commands_never_run == std::vector<std::string>{"herd.shear"});
    EXPECT(report.systems_never_run == std::vector<std::string>{"herd.hunt"});
}

void a_finding_comes_as_data() {
    const auto define = [](ss::Builder& game) {
        sound(game);
        static_counter(game);
    };
    const auto report = ss::tools::run_checks({scenario, "--only", "reset"}, define).value();
    EXPECT(!report.ok && report.diverged_at == 5U);
    const ss::tools::Finding finding = report.checks[0].finding.value_or(ss::tools::Finding{});
    EXPECT(finding.system == "bad.number" && finding.stage == "system" && finding.total == 1);
    const ss::tools::StateDifference& value = finding.differences[0];
    EXPECT(value.holder == "entity 0v1" && value.id == "herd.tag" && value.field == "number");
    EXPECT(value.a == "1" && value.b == "25");
    EXPECT(finding.draws[0].stream == "sim.random" && finding.draws[0].a == 1);
    EXPECT(report.text.find("system bad.number") != std::string::npos);
}

void a_bad_scenario_is_an_error() {
    const auto report = ss::tools::run_checks({"absent.toml"}, sound);
    EXPECT(!report && report.error().message.find("absent.toml") != std::string::npos);
}

}  // namespace

int main(int argc, char** argv) {
    if (const char* mistake = std::getenv("MISTAKE")) {
        return ss::tools::main(argc, argv, [&](ss::Builder& game) {
            sound(game);
            mistakes.find(mistake)->second(game);
        });
    }
    the_sound_game_passes();
    a_finding_comes_as_data();
    a_bad_scenario_is_an_error();
}
