// Paths that are not ASCII, and a save that another program has open. It takes a folder.
#include <expect.h>

#include <chrono>
#include <samestep.hpp>
#include <samestep/arguments.hpp>
#include <thread>

#ifdef _WIN32
// After ours, so that the compiler compares the declarations.
#include <windows.h>
#endif

namespace {

ss::Simulation start() {
    ss::Builder game;
    return ss::Simulation::create(game.freeze().value(), ss::Setup(7, 1)).value();
}

ss::Result<> step_and_save(ss::Simulation& match, const std::string& path) {
    match.step().value();
    return match.save().value().write_file(path.c_str());
}

std::uint32_t saved_tick(const std::string& path) {
    return ss::SavedSnapshot::read_file(path.c_str()).value().tick();
}

void a_programs_own_words_are_left_alone(const char* last) {
    const char* words[] = {"żółw", last};
    const auto converted = ss::utf8_arguments(2, words);
    EXPECT(converted[0] == "żółw" && converted[1].find("Бой 戦 é 🐢") != std::string::npos);
}

void a_scenario_is_found_by_its_utf8_path(const std::string& folder) {
    EXPECT(ss::Scenario::load(folder + "/scenarios/three-fords.toml"));
    EXPECT(ss::Scenario::load(folder + "/ничего").error().message.find(folder) == 0);
    EXPECT(!ss::Scenario::load(folder + "/\xff"));
}

#ifdef _WIN32
// As a virus scanner opens it: others may read it, but not replace it.
HANDLE hold(const std::string& path) {
    wchar_t wide[1024];
    EXPECT(MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, wide, 1024));
    return CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
}

void a_save_waits_for_a_scanner(ss::Simulation& match, const std::string& path) {
    const std::uint32_t before = saved_tick(path);
    const std::string draft = path + ".0.tmp";
    const HANDLE held = hold(path);
    EXPECT(held != INVALID_HANDLE_VALUE);
    EXPECT(step_and_save(match, path).error().status == SS_IO);
    EXPECT(saved_tick(path) == before && hold(draft) == INVALID_HANDLE_VALUE);

    std::thread scanner([held] {
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        CloseHandle(held);
    });
    EXPECT(step_and_save(match, path) && saved_tick(path) == match.tick());
    scanner.join();
}
#endif

}  // namespace

int main(int argc, char** argv) {
    EXPECT(argc == 2);
    a_programs_own_words_are_left_alone(argv[1]);
    const std::string folder = ss::utf8_arguments(argc, argv)[1], path = folder + "/保存";
    a_scenario_is_found_by_its_utf8_path(folder);
    ss::Simulation match = start();
    EXPECT(step_and_save(match, path) && step_and_save(match, path) && saved_tick(path) == 2);
#ifdef _WIN32
    a_save_waits_for_a_scanner(match, path);
#endif
}
