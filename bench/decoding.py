"""Whole-process CPU time of `asc-dump decode`, as ratios of paired runs."""

import os
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

from bench import workloads

DECODE = [sys.executable, "-m", "asc_dump", "decode"]
PLAIN_LOOP = [sys.executable, str(Path(__file__).with_name("plain_loop.py"))]
# A child's peak memory starts at its parent's, so a small process stands between.
PEAK = (
    "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def cpu_seconds(command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        sys.exit(f"failed: {shlex.join(command)}")
    return usage.ru_utime + usage.ru_stime


def ratio(command, reference, pairs):
    return statistics.median(cpu_seconds(command) / cpu_seconds(reference) for _ in range(pairs))


def peak_mib(command):
    return int(subprocess.check_output([sys.executable, "-c", PEAK, *command])) / 1024


def report(folder, pairs, peer):
    files = {}
    print(f"{'CPU over the plain loop':<24}{'text':>8}{'jsonl':>8}{'peer':>8}")
    for make, count in ((workloads.printf, 500_000), (workloads.formats, 200_000), (workloads.tensors, 1000)):
        path = files[make] = workloads.write(folder / f"{make.__name__}.bin", make, count)
        loop = [*PLAIN_LOOP, path]
        if subprocess.check_output([*DECODE, path], stderr=subprocess.DEVNULL) != subprocess.check_output(loop):
            sys.exit(f"{make.__name__}: asc-dump and the plain loop print different text")
        row = [ratio([*DECODE, path], loop, pairs), ratio([*DECODE, "--format", "jsonl", path], loop, 3)]
        if peer:
            row.append(ratio([word.format(file=path, out=folder / "peer") for word in shlex.split(peer)], loop, 3))
        print(f"{f'{make.__name__} {count}':<24}" + "".join(f"{value:8.2f}" for value in row), flush=True)

    plain = [*DECODE, files[workloads.printf]]
    large = workloads.write(folder / "large.bin", workloads.printf, 500_000, repeats=10)
    piped = ["sh", "-c", f"cat {shlex.quote(large)} | {shlex.join(DECODE)} -"]
    variants = {
        "ring image": [*DECODE, workloads.write(folder / "image.bin", workloads.printf, 500_000, image=True)],
        "--origin": [*plain, "--origin"],
        "--thread 37": [*plain, "--thread", "37"],
        "five gaps": [*DECODE, workloads.write(folder / "gaps.bin", workloads.gaps, 500_000)],
        "ten times the input": [*DECODE, large],
        "the same from a pipe": piped,
    }
    print(f"\n{'CPU over printf as text':<24}{'ratio':>8}{'MiB':>8}")
    for name, command in variants.items():
        print(f"{name:<24}{ratio(command, plain, pairs):8.2f}{peak_mib(command):8.0f}", flush=True)

    tiny = [*DECODE, workloads.write(folder / "tiny.bin", workloads.printf, 8)]
    imports = [sys.executable, "-c", "import click, construct, numpy"]
    print(f"\nA tiny dump over importing click, construct and numpy: {ratio(tiny, imports, 3 * pairs):.2f}")
    one_thread = ratio(tiny, ["env", "OPENBLAS_NUM_THREADS=1", *imports], 3 * pairs)
    print(f"The same, with numpy held to one thread on both sides:  {one_thread:.2f}")
