"""Whole-process CPU time of asc-dump's jobs, as ratios of paired runs."""

import os
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

from bench import workloads

COMMAND = [sys.executable, "-m", "asc_dump"]
DECODE = [*COMMAND, "decode"]
PLAIN_LOOP = [sys.executable, str(Path(__file__).with_name("plain_loop.py"))]
# A child's peak memory starts at its parent's, so a small process stands between.
PEAK = (
    "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
JOBS = {  # a workload, and the arguments; {log} is what the workload prints
    "text": (workloads.printf, "decode {dump}"),
    "5,000 formats": (workloads.formats, "decode {dump}"),
    "tensors": (workloads.tensors, "decode {dump}"),
    "inspect": (workloads.printf, "inspect {dump}"),
    "--format jsonl": (workloads.printf, "decode --format jsonl {dump}"),
    "tensors as jsonl": (workloads.tensors, "decode --format jsonl {dump}"),
    "--fold": (workloads.printf, "decode --fold {dump}"),
    "--sort thread": (workloads.printf, "decode --sort thread {dump}"),
    "diff": (workloads.printf, "diff {dump} {dump}"),
    "asserts, folded, JUnit": (workloads.asserts, "decode --fold --junit {dump}.xml {dump}"),
    "a log": (workloads.printf, "decode {log}"),
    "a log of tensors": (workloads.tensors, "decode --tensors summary {log}"),
}


def cpu_seconds(command, statuses=(0, 1, 3)):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime


def ratio(command, reference, pairs):
    return statistics.median(cpu_seconds(command) / cpu_seconds(reference) for _ in range(pairs))


def peak_mib(command):
    return int(subprocess.check_output([sys.executable, "-c", PEAK, *command])) / 1024


def prepare(folder, make, count):
    """Write a workload and its text, and check that asc-dump prints the same."""
    dump = workloads.write(folder / f"{make.__name__}.bin", make, count // 1000 if make is workloads.tensors else count)
    log, text = folder / f"{make.__name__}.log", subprocess.check_output([*PLAIN_LOOP, dump])
    if subprocess.run([*DECODE, dump], capture_output=True).stdout != text:
        sys.exit(f"{make.__name__}: asc-dump and the plain loop print different text")
    log.write_bytes(text)
    return {"dump": dump, "log": log}


def report(folder, count, pairs, peer):
    files = {make: prepare(folder, make, count) for make in dict.fromkeys(make for make, _ in JOBS.values())}
    print(f"{'CPU over the plain loop':<24}{'ratio':>8}{'MiB':>8}")
    for name, (make, words) in JOBS.items():
        command = [*COMMAND, *(word.format(**files[make]) for word in words.split())]
        print(
            f"{name:<24}{ratio(command, [*PLAIN_LOOP, files[make]['dump']], pairs):8.2f}{peak_mib(command):8.0f}",
            flush=True,
        )
    for make in (workloads.printf, workloads.formats, workloads.tensors) if peer else ():
        dump = files[make]["dump"]
        command = [word.format(file=dump, out=folder / "peer") for word in shlex.split(peer)]
        print(f"{'the peer, ' + make.__name__:<24}{ratio(command, [*PLAIN_LOOP, dump], 1):8.2f}", flush=True)
    variations(folder, pairs)


def variations(folder, pairs):
    """On a workload that the largest ring can hold."""
    plain = [*DECODE, workloads.write(folder / "plain.bin", workloads.printf, 500_000)]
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
