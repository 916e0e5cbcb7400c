#!/usr/bin/env python3
"""Rewrites sim-core/tests/maths/reference.txt from 256-bit arithmetic. Needs mpmath."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore[import-untyped]

mp.mp.prec = 256
ONE = 1 << 32
LOWEST, HIGHEST = -(1 << 63), (1 << 63) - 1
SAMPLES = 32
OUTPUT = Path(__file__).resolve().parent.parent / "sim-core/tests/maths/reference.txt"

rng = random.Random(1)
Arguments = tuple[int, ...]


def raw(value: Any) -> int:
    return int(mp.nint(value * ONE))


def anything() -> int:
    return rng.choice((-1, 1)) * rng.getrandbits(rng.randint(1, 63))


def positive() -> int:
    return abs(anything()) or 1


def between(low: float, high: float) -> int:
    return rng.randint(raw(low), raw(high))


def beside_one() -> int:
    return ONE + rng.choice((-1, 1)) * (1 + rng.getrandbits(rng.randint(1, 28)))


def beside_a_right_angle() -> int:
    return raw(rng.getrandbits(rng.randint(1, 30)) * mp.pi / 2) + rng.randint(-2, 2)


def huge_power(base: int, lowest_logarithm: float = 18) -> Arguments:
    """A result near the top of the range, where every bit of the logarithm counts."""
    exponent = raw(mp.mpf(between(lowest_logarithm, 21.48)) / ONE / mp.log(mp.mpf(base) / ONE))
    return base, max(LOWEST, min(HIGHEST, exponent))


def power(base: Any, exponent: Any) -> Any:
    return mp.exp(max(-99, min(99, exponent * mp.log(base))))


def wrap(angle: Any) -> Any:
    return angle - 2 * mp.pi * mp.nint(angle / (2 * mp.pi))


Sampler = Callable[[], Arguments]
ANY: list[Sampler] = [lambda: (anything(),), lambda: (between(-8, 8),)]
ANGLES: list[Sampler] = [*ANY, lambda: (beside_a_right_angle(),)]
UNITS: list[Sampler] = [lambda: (between(-1, 1),), lambda: (-min(ONE, beside_one()),)]
PAIRS: list[Sampler] = [lambda: (anything(), anything() or 1)]

FUNCTIONS: dict[str, tuple[Callable[..., Any], list[Sampler]]] = {
    "sin": (mp.sin, ANGLES),
    "cos": (mp.cos, ANGLES),
    "tan": (mp.tan, [*ANGLES, lambda: (beside_a_right_angle() + (anything() >> 40),)]),
    "asin": (mp.asin, UNITS),
    "acos": (mp.acos, UNITS),
    "atan": (mp.atan, ANY),
    "atan2": (mp.atan2, [*PAIRS, lambda: (between(-9, 9), between(-9, 9))]),
    "exp": (mp.exp, [lambda: (between(-24, 22),), lambda: (between(19, 21.49),)]),
    "ln": (mp.log, [lambda: (positive(),), lambda: (beside_one(),)]),
    "pow": (
        power,
        [
            lambda: (positive(), between(-2, 2)),
            lambda: (between(0, 20), between(-8, 8)),
            lambda: huge_power(beside_one()),
            lambda: huge_power(between(0.99, 1.01)),
            # The far end of the series for the logarithm.
            lambda: huge_power(between(1.0038, 1 + 1 / 256), lowest_logarithm=21.3),
            lambda: huge_power(positive() | 1),
        ],
    ),
    "to_radians": (mp.radians, ANY),
    "to_degrees": (mp.degrees, ANY),
    "wrap_angle": (wrap, ANY),
}


def lines() -> Iterator[str]:
    yield "# Written by scripts/maths_reference.py."
    yield "# function, the exact raw result times 65536, raw arguments"
    for name, (exact, samplers) in FUNCTIONS.items():
        for arguments in (sample() for sample in samplers for _ in range(SAMPLES)):
            result = exact(*(mp.mpf(argument) / ONE for argument in arguments)) * ONE
            scaled = int(mp.nint(max(LOWEST, min(HIGHEST, result)) * 65536))
            yield " ".join(map(str, (name, scaled, *arguments)))


if __name__ == "__main__":
    OUTPUT.write_text("".join(f"{line}\n" for line in lines()), newline="\n")
