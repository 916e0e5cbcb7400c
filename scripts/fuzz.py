#!/usr/bin/env python3
"""Runs fuzz targets for so much CPU time each. It needs Linux.

Without --stable it also needs nightly Rust and cargo-fuzz.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FUZZ = ROOT / "tests" / "fuzz"
TARGETS = sorted(path.stem for path in (FUZZ / "targets").glob("*.rs"))
# The longest input, where libFuzzer's own 4,096 does not suit.
MAX_BYTES = {
    "numbers": 128,
    "manifests": 16_000,
    "replays": 8_000,
    "wire": 8_000,
    "resume": 256,
    "c_abi": 1_000,
}
# The pages whose code words make a target's dictionary.
WORDS = {
    "triggers": ["triggers.md", "scenarios.md"],
    "manifests": ["fingerprint.md", "formats.md"],
    "scenarios": ["scenarios.md", "terrain.md", "combat.md", "abilities.md", "physics.md"],
}
# What cargo-fuzz gives the compiler, less the sanitizer, which stable Rust lacks.
COVERAGE = ["level=4", "inline-8bit-counters", "pc-table", "trace-compares"]
STABLE_FLAGS = [
    "--cfg fuzzing -Cdebug-assertions -Coverflow-checks -Cpasses=sancov-module",
    *(f"-Cllvm-args=-sanitizer-coverage-{option}" for option in COVERAGE),
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
]


@dataclass
class Outcome:
    cpu_seconds: float
    executions: int
    is_clean: bool
    log: Path


def build(targets: list[str], is_stable: bool) -> None:
    # So that it is the shipped versions of the dependencies that are fuzzed.
    shutil.copy(ROOT / "Cargo.lock", FUZZ)
    if is_stable:
        # With an explicit target, the flags do not reach build scripts.
        host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
        command = ["cargo", "build", "--release", "--target", host]
        command += [f"--bin={target}" for target in targets]
        environment = {**os.environ, "RUSTFLAGS": " ".join(STABLE_FLAGS)}
        subprocess.run(command, cwd=FUZZ, env=environment, check=True)
        return
    command = ["cargo", "+nightly", "fuzz", "build", "--codegen-units", "32"]
    subprocess.run([*command, "--fuzz-dir", str(FUZZ)], cwd=ROOT, check=True)


def write_dictionary(target: str, path: Path) -> None:
    pages = "".join((ROOT / "docs" / page).read_text("utf-8") for page in WORDS.get(target, []))
    code = " ".join(re.findall(r"`([^`\n]+)`", pages))
    words = {"-1", "4294967295", "1e9", *re.findall(r"\b[a-z][a-z_0-9]{1,30}\b", code)}
    path.write_text("".join(f'"{word}"\n' for word in sorted(words)), "utf-8")


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run(target: str, seconds: float, timeout_seconds: int) -> Outcome:
    corpus, findings = FUZZ / "corpus" / target, FUZZ / "artifacts" / target
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    dictionary, log = corpus.with_suffix(".dict"), findings.with_suffix(".log")
    write_dictionary(target, dictionary)
    command = [
        str(next(FUZZ.glob(f"target/*/release/{target}"))),
        str(corpus),
        f"-artifact_prefix={findings}/",
        f"-dict={dictionary}",
        f"-max_len={MAX_BYTES.get(target, 4096)}",
        f"-timeout={timeout_seconds}",
        "-malloc_limit_mb=256",
        "-rss_limit_mb=2048",
        "-print_final_stats=1",
        "-print_funcs=0",
        # With this many counters, its bookkeeping would take most of the time.
        "-entropic=0",
    ]
    # Recording the stack of each allocation would take much of the time.
    sanitizer = "malloc_context_size=0:detect_odr_violation=0:detect_stack_use_after_return=0"
    environment = {"ASAN_OPTIONS": sanitizer, **os.environ, "SAMESTEP_FUZZ_SEEDS": str(corpus)}
    spent = 0.0
    with log.open("wb") as out, subprocess.Popen(command, stderr=out, env=environment) as fuzzer:
        while fuzzer.poll() is None:
            spent = cpu_seconds(fuzzer.pid)
            if spent >= seconds:
                fuzzer.send_signal(signal.SIGUSR1)
            time.sleep(0.2)
    counts = re.findall(rb"number_of_executed_units: (\d+)", log.read_bytes())
    return Outcome(spent, int(counts[-1]) if counts else 0, fuzzer.returncode == 0, log)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=float, default=600, help="CPU time for each target")
    parser.add_argument("--timeout", type=int, default=10, help="seconds that make an input a hang")
    parser.add_argument("--stable", action="store_true", help="use stable Rust and no sanitizer")
    arguments = parser.parse_args()
    for unknown in set(arguments.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown}; choose from {', '.join(TARGETS)}")
    targets = arguments.targets or TARGETS
    build(targets, arguments.stable)
    status = 0
    for target in targets:
        outcome = run(target, arguments.seconds, arguments.timeout)
        verdict = "nothing found" if outcome.is_clean else f"FINDING, see {outcome.log}"
        print(f"{target}: {outcome.cpu_seconds:.0f} CPU s, {outcome.executions} inputs, {verdict}")
        status |= not outcome.is_clean
    return status


if __name__ == "__main__":
    sys.exit(main())
