"""The C and C++ tests and the examples on Windows. scripts/check-windows runs it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from wine import ROOT, Builder, Failed, expect, run

# No ANSI code page has all of these letters, and the last takes two units of UTF-16.
FOREIGN = "Бой 戦 é 🐢"
EXCEPTIONS = ("-fexceptions", "-frtti")
PLUGIN = "unreal-plugin/Samestep/Source/Samestep"
# Any other file in tests/c/ or tests/cpp/ is a whole test, which takes no arguments.
NOT_PLAIN = {
    "c/reflection/*": "`reflection` runs it",
    "cpp/frontier/rules.cpp": "`frontier` runs it",
    "cpp/gallery/*": "`gallery` runs it",
    "cpp/lockstep/session.cpp": "`with_folders` runs it",
    "cpp/maths/digest.cpp": "`arithmetic` runs it",
    "cpp/modules/scripts.cpp": "`with_folders` runs it",
    "cpp/quic/*": "Wine 8 refuses a socket option that QUIC uses",
    "cpp/saving/*": "`with_folders` runs it",
    "c/reload.c": "it is about Linux's loader",
    "cpp/game/plugin.cpp": "it is about Linux's loader",
    "cpp/manual/*": "it is only a setting for the manual's samples",
    "cpp/*/window.cpp": "Debian has no SDL for MinGW",
}


class Trial(Builder):
    def __init__(self, built: Path, folder: Path) -> None:
        super().__init__(built, folder)
        self.command = built / "samestep.exe"
        self.examples = folder / FOREIGN
        shutil.copytree(ROOT / "examples", self.examples)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))


def sources(*folders: str) -> list[Path]:
    return [file for name in folders for file in sorted((ROOT / "examples" / name).glob("*.cpp"))]


def plain(source: Path, trial: Trial) -> None:
    throws = any(word in source.read_text() for word in ("throw ", "catch ("))
    run(trial.build(source, flags=EXCEPTIONS if throws and source.suffix != ".c" else ()))


def hello(trial: Trial) -> None:
    programs = [
        trial.build("examples/hello.c", library="static"),
        trial.build("examples/hello.cpp"),
    ]
    first, second = map(run, programs)
    expect(first.startswith("x 2.493, hash ") and first == second, first + second)


def files(trial: Trial) -> None:
    run(trial.build("tests/windows/files.cpp"), trial.examples)
    expect((trial.examples / "保存").is_file(), "the save has another name")


def reflection(trial: Trial) -> None:
    output = run(trial.build("tests/c/reflection/print.c", flags=("tests/c/reflection/game.c",)))
    expect("0 rts.health\n  points = 30\n" in output, output)


def arithmetic(trial: Trial) -> None:
    flags = [f"-DSAMESTEP_ARITHMETIC=SAMESTEP_ARITHMETIC_{form}" for form in ("INT128", "PORTABLE")]
    programs = [trial.build("tests/cpp/maths/digest.cpp", flags=(flag,)) for flag in flags]
    first, second = (run(program, "2000", "200") for program in programs)
    expect(first and first == second, "the two forms of arithmetic differ")


def with_folders(trial: Trial) -> None:
    run(trial.build("tests/cpp/lockstep/session.cpp"), trial.new_folder())
    run(trial.build("tests/cpp/modules/scripts.cpp"), trial.new_folder())
    saving, folder = trial.build("tests/cpp/saving/main.cpp"), trial.new_folder()
    run(saving, "api", folder)
    for job in ("record", "verify"):
        run(saving, job, folder / "replay")


def gallery(trial: Trial) -> None:
    run(trial.build("tests/cpp/gallery/main.cpp", library="tools"))


def unreal_portable(trial: Trial) -> None:
    folders = (f"-I{PLUGIN}/Public", f"-I{PLUGIN}/Private")
    run(trial.build("tests/unreal/portable/main.cpp", flags=folders))


def command_line(trial: Trial, program: Path, scenario: str, ticks: str) -> str:
    """Plays, saves, verifies and checks among the foreign letters. Returns the hash."""
    path = trial.examples / scenario
    save, replay = (
        path.with_name(f"{path.stem} {FOREIGN}.{end}") for end in ("snapshot", "replay")
    )
    outputs = ["--save", save, "--record", replay]
    report = json.loads(run(program, "run", path, "--ticks", ticks, "--json", *outputs))
    expect(save.is_file() and replay.is_file(), "its files have other names")
    run(program, "replay", "verify", replay)
    run(program, "inspect", save)
    checked = run(program, "check", path, "--ticks", "10")
    expect(checked.splitlines()[-1].startswith("ok: "), checked)
    refusal = run(program, "run", path.with_name("ничего.toml"), status=2)
    expect(FOREIGN in refusal and "ничего.toml" in refusal, refusal)
    return report["hash"]


def samestep(trial: Trial) -> None:
    command_line(trial, trial.command, "scenarios/three-fords.toml", "20")
    run(trial.command, "new", "script", trial.examples / "задание")
    run(trial.command, "run", trial.examples / "задание/scenario.toml", "--ticks=5")


def fatigue(trial: Trial) -> None:
    tools = trial.build("examples/fatigue/tools.cpp", library="tools")
    march = "scenarios/forced-march.toml"
    wanted = command_line(trial, tools, march, "20")
    played = run(trial.build("examples/fatigue/play.cpp"), trial.examples / march, "20", "2")
    expect(played.split()[-1] == wanted, f"{played} against {wanted}")


def football(trial: Trial) -> None:
    tools = trial.build(*sources("football/simulation", "football"), library="tools")
    command_line(trial, tools, "football/match.toml", "60")


def frontier(trial: Trial) -> None:
    game = sources("frontier/simulation", "frontier/bot")
    tools = trial.build(*game, "examples/frontier/tools.cpp", library="tools")
    command_line(trial, tools, "frontier/duel.toml", "60")
    run(trial.build(*game, "tests/cpp/frontier/rules.cpp"))


def arena(trial: Trial) -> None:
    rules = sources("arena/simulation")
    tools = trial.build(*rules, "examples/arena/tools.cpp", library="tools")
    command_line(trial, tools, "arena/duel.toml", "60")
    usage = run(trial.build(*rules, "examples/arena/client.cpp"), status=1)
    expect("usage: arena" in usage, usage)


def all_checks() -> dict[str, Callable[[Trial], None]]:
    named = [hello, files, reflection, arithmetic, with_folders, gallery, unreal_portable]
    named += [samestep, fatigue, football, frontier, arena]
    checks = {check.__name__: check for check in named}
    for source in sorted([*ROOT.glob("tests/c/**/*.c"), *ROOT.glob("tests/cpp/**/*.cpp")]):
        if not any(source.match(f"tests/{pattern}") for pattern in NOT_PLAIN):
            checks[source.relative_to(ROOT).as_posix()] = partial(plain, source)
    return checks


def main(built: str, *names: str) -> None:
    checks = all_checks()
    if unknown := set(names) - checks.keys():
        sys.exit(f"error: unknown check '{min(unknown)}'; choose from: {' '.join(checks)}")
    trial = Trial(Path(built).resolve(), Path(tempfile.mkdtemp(prefix="samestep-windows-")))

    def fails(name: str) -> bool:
        try:
            checks[name](trial)
        except (Failed, subprocess.TimeoutExpired) as problem:
            print(f"FAILED {name}: {problem}", flush=True)
            return True
        print(f"ok     {name}", flush=True)
        return False

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(fails, names or checks))
    if failures:
        sys.exit(f"error: {failures} failed. The files are kept in {trial.folder}")
    shutil.rmtree(trial.folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
