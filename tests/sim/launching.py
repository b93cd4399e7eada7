"""Launches that are expected to fail, or may."""

import inspect
import runpy

import pytest

from asc_dump.simt import Device, KernelFailure, asc_vf_call
from tests.running import save


def outcome(body, *args, threads=4, blocks=1, **settings):
    """The launch's result, whether it failed or not."""
    try:
        with Device(**settings):
            return asc_vf_call(body, threads, *args, blocks=blocks)
    except KernelFailure as failure:
        return failure.result


def findings(body, *args, **options):
    return sorted({finding.code for finding in outcome(body, *args, **options).findings})


def fail(body, *args, threads=64, blocks=2, **settings):
    with Device(**settings), pytest.raises(KernelFailure) as caught:
        asc_vf_call(body, threads, *args, blocks=blocks)
    return caught.value


def line_of(function, text):
    source, first = inspect.getsourcelines(function)
    return first + next(number for number, line in enumerate(source) if text in line)


def load(source, name="kernels.py"):
    """The globals of a file with this text, after the kernel API's."""
    return runpy.run_path(save("from asc_dump.simt import *\n" + source, name))
