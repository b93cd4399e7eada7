"""Measure asc-dump: python -m bench. Run it on a quiet machine."""

import argparse
import compileall
import tempfile
from pathlib import Path

import asc_dump

parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
parser.add_argument("--only", choices=["decode", "simulate", "cpp", "vector"])
parser.add_argument("--pairs", type=int, default=3, help="paired runs for each median")
parser.add_argument("--count", type=int, default=2_000_000, help="messages in a decoding job")
parser.add_argument(
    "--peer", help="another decoder's command; {file} stands for the dump and {out} for a scratch folder"
)
options = parser.parse_args()

compileall.compile_dir(Path(asc_dump.__file__).parent, quiet=1)  # as an installed package is
if options.only in (None, "decode"):
    from bench import decoding

    with tempfile.TemporaryDirectory() as folder:
        decoding.report(Path(folder), options.count, options.pairs, options.peer)
    print()
if options.only in (None, "simulate"):
    from bench import simulating

    simulating.report(options.pairs)
    print()
if options.only in (None, "cpp"):
    from bench import cpp_engine

    with tempfile.TemporaryDirectory() as folder:
        cpp_engine.report(Path(folder), options.pairs)
    print()
if options.only in (None, "vector"):
    from bench import vector_cores

    with tempfile.TemporaryDirectory() as folder:
        vector_cores.report(Path(folder), options.pairs)
