"""CPU seconds of vector kernels with checks on, against the same arithmetic as plain loops built with -O2.

Ours is the whole command with a warm cache. Both programs check their result, and fail if it is wrong.
"""

import os
import statistics
import subprocess
import sys
from pathlib import Path

from bench.decoding import cpu_seconds

KERNELS = Path(__file__).with_name("kernels")
VALUES = 1 << 20
LAUNCHES = {"add": 4000, "softmax": 600, "register-softmax": 600}


def ours(folder, *arguments):
    simulate = [sys.executable, "-m", "asc_dump", "simulate", KERNELS / "vector.asc", "-o", folder / "dump.bin"]
    return cpu_seconds([*simulate, "--", *map(str, arguments)], [0])


def after_an_edit(folder):
    for program in Path(os.environ["XDG_CACHE_HOME"]).glob("*/program-*"):
        program.unlink()
    return ours(folder, "softmax", 1 << 14, 1)


def report(folder, pairs):
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    subprocess.run(["g++", "-O2", KERNELS / "vector.cpp", "-o", folder / "plain"], check=True)
    after_an_edit(folder)  # the first also builds the runtime
    print(
        f"CPU seconds from an edit to the result: {statistics.median(after_an_edit(folder) for _ in range(pairs)):.1f}"
    )
    print(f"{'CPU seconds':<24}{'plain':>10}{'simulated':>12}{'ratio':>7}")
    for kernel, launches in LAUNCHES.items():
        rounds = []
        for _ in range(pairs):
            plain = cpu_seconds([folder / "plain", kernel, str(VALUES), str(launches)], [0])
            simulated = ours(folder, kernel, VALUES, launches)
            rounds.append((plain, simulated, simulated / plain))
        plain, simulated, ratio = map(statistics.median, zip(*rounds))
        print(f"{kernel:<24}{plain:10.2f}{simulated:12.2f}{ratio:7.1f}")
