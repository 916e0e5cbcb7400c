// A C++ game that installs scripts, says what they may do, and takes them from a scenario.

#include <expect.h>

#include <fstream>
#include <samestep.hpp>
#include <string>
#include <vector>

namespace {

using namespace std::string_literals;

struct Bank {
    std::int64_t gold = 0;
};
SAMESTEP_SINGLETON(Bank, "test.bank", gold);

struct Pay {
    std::int64_t gold = 1;
};
SAMESTEP_COMMAND(Pay, "test.pay", gold);

template <class Integer>
std::string bytes_of(Integer number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}
std::string key(const std::string& name) {
    return bytes_of(static_cast<std::uint32_t>(name.size())) + name;
}
std::string text(const std::string& words) { return "\5" + key(words); }
std::string whole(std::int64_t number) { return "\3" + bytes_of(number); }

// In WebAssembly's encoding, for a number below 8,192.
std::string number(std::size_t value) {
    return {static_cast<char>(value | 128), static_cast<char>(value >> 7)};
}
std::string sized(const std::string& bytes) { return number(bytes.size()) + bytes; }

// A module that makes these requests on every tick.
std::string module_of(const std::vector<std::string>& requests) {
    std::string data;
    const auto ask = [&](const std::string& request) {
        data += request;
        return "\x41" + number(data.size() - request.size()) + "\x41" + number(request.size()) +
               "\x10\0\x1a"s;
    };
    const std::string start = ask(text("watch") + whole(1) + text("every") + whole(1));
    std::string callback;
    for (const std::string& request : requests) callback += ask(request);
    return "\0asm\1\0\0\0\1"s +
           sized("\3\x60\2\x7f\x7f\1\x7f\x60\0\0\x60\2\x7f\x7f\0"s) +           // Types.
           "\2" + sized("\1" + sized("samestep_1") + sized("ask") + "\0\0"s) +  // Imports.
           "\3\3\2\1\2\5\3\1\0\1"s +  // Functions and memory.
           "\7" + sized("\2" + sized("ss_start") + "\0\1"s + sized("ss_callback") + "\0\2"s) +
           "\12" + sized("\2" + sized('\0' + start + "\x0b") + sized('\0' + callback + "\x0b")) +
           "\13" + sized("\1\0\x41\0\x0b"s + sized(data));
}

ss::Builder define(bool is_trusting) {
    ss::Builder game;
    game.singleton<Bank>();
    game.on_command(
        [](ss::Tick& tick, ss::Command<Pay> pay) { tick.singleton<Bank>().gold += pay->gold; });
    ss::scripts::install(game);
    if (is_trusting) {
        ss::scripts::allow_script_writes(game, "test.*");
        ss::scripts::allow_script_commands(game, "test.pay");
    }
    return game;
}

bool has(const std::string& all, const char* part) { return all.find(part) != std::string::npos; }

void play(const std::string& path, bool is_trusting) {
    ss::Builder builder = define(is_trusting);
    const ss::Scenario scenario = ss::Scenario::load(path, builder).value();
    scenario.configure(builder);
    const ss::Definition game = scenario.freeze(builder).value();
    ss::Simulation match = scenario.plan(game).value().start().value();
    EXPECT(match.step());
    EXPECT(match.view().singleton<Bank>().gold == (is_trusting ? 41 : 0));
    EXPECT(ss::scripts::script_log(match.view()).value() == "paid\n");
    EXPECT(has(ss::scripts::script_report(match.view()).value(),
               "callback bank: callback 1: calls 1"));

    ss::Setup edited(0, 1);
    const ss::Result<> refused = ss::scripts::set_scripts(edited, game, {{"bank", "nonsense"}});
    EXPECT(!refused && has(refused.error().message, "`bank` is refused"));
    EXPECT(
        ss::scripts::set_scripts(edited, game, {{"bank", module_of({text("log") + text("new")})}}));
    EXPECT(ss::scripts::migrate_scripts(match, edited) && match.step() && match.tick() == 2);
    EXPECT(ss::scripts::script_log(match.view()).value() == "new\n");
}

}  // namespace

int main(int count, char** arguments) {
    EXPECT(count == 2);
    const std::string folder = arguments[1], path = folder + "/a.toml";
    const std::string forty = "\7" + bytes_of(std::uint32_t{1}) + key("gold") + whole(40);
    std::ofstream(path) << "scripts = ['bank.wasm']";
    std::ofstream(folder + "/bank.wasm", std::ios::binary)
        << module_of({text("setSingleton") + text("test.bank") + forty,
                      text("command") + whole(1) + text("test.pay"), text("log") + text("paid")});
    play(path, true);
    play(path, false);

    ss::Builder builder = define(true);
    const ss::Scenario unread = ss::Scenario::load(path).value();
    unread.configure(builder);
    EXPECT(has(unread.freeze(builder).error().message, "give the builder to `Scenario::load`"));
}
