"""Threads per CPU second of the C++ engine, against Oclgrind on the same two kernels, and the time of a build.

Ours is the whole command with a warm cache. Oclgrind's start-up is taken off. Both check races and unwritten reads.
"""

import os
import shutil
import statistics
import sys
from pathlib import Path

from bench.decoding import cpu_seconds

KERNELS = Path(__file__).with_name("kernels")
BLOCK, OUR_THREADS, THEIR_THREADS = 256, 1 << 22, 1 << 16


def ours(folder, kernel, threads):
    """The program checks its own result, and fails if that is wrong."""
    simulate = [sys.executable, "-m", "asc_dump", "simulate", KERNELS / "pair.asc", "-o", folder / "dump.bin"]
    return cpu_seconds([*simulate, "--", kernel, str(threads)], [0])


def oclgrind(folder, kernel, threads):
    counts = [threads] * 3 if kernel == "add" else [threads, threads // BLOCK]
    buffers = [f"<size={4 * count} float fill=1>" for count in counts]
    job = folder / "job.sim"
    job.write_text("\n".join([str(KERNELS / "pair.cl"), kernel, f"{threads} 1 1", f"{BLOCK} 1 1", *buffers, ""]))
    return cpu_seconds(["oclgrind-kernel", "--num-threads", "1", "--data-races", "--uninitialized", job], [0])


def report_builds(folder):
    cache = folder / "cache"
    os.environ["XDG_CACHE_HOME"] = str(cache)
    first = ours(folder, "add", BLOCK)
    for program in cache.glob("*/program-*"):
        program.unlink()
    changed, warm = ours(folder, "add", BLOCK), ours(folder, "add", BLOCK)
    print(f"CPU seconds for one block: {first:.1f} with an empty cache, {changed:.1f} after an edit, {warm:.1f} warm")


def report(folder, pairs):
    report_builds(folder)
    if not shutil.which("oclgrind-kernel"):
        print("The comparison needs Oclgrind (apt install oclgrind).")
        return
    print(f"{'Threads per CPU second':<24}{'Oclgrind':>10}{'C++':>12}{'ratio':>7}")
    for kernel in ("add", "reduce"):
        rounds = []
        for _ in range(pairs):
            theirs = THEIR_THREADS / (oclgrind(folder, kernel, THEIR_THREADS) - oclgrind(folder, kernel, BLOCK))
            rate = OUR_THREADS / ours(folder, kernel, OUR_THREADS)
            rounds.append((theirs, rate, rate / theirs))
        theirs, rate, ratio = map(statistics.median, zip(*rounds))
        print(f"{kernel:<24}{theirs:10,.0f}{rate:12,.0f}{ratio:7.0f}")
