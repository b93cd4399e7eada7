"""Kernel objects, compiled for this machine and then marked as the device's."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.running import save

COMPILERS = [
    pytest.param(name, marks=pytest.mark.skipif(not shutil.which(name), reason=f"needs {name}"))
    for name in ("g++", "clang++")
]
COMPILER = shutil.which("clang++") or shutil.which("g++")
needs_compiler = pytest.mark.skipif(not COMPILER or not shutil.which("nm"), reason="needs a C++ compiler and nm")
needs_clang = pytest.mark.skipif(not shutil.which("clang++") or not shutil.which("nm"), reason="needs clang++ and nm")

# Each use of FAIL leaves a label on its instruction, so that nm, not the code under test, says where it lies.
API = """\
#define INLINE inline __attribute__((always_inline))
#define FAIL(n) asm volatile(".globl mark%c0\\nmark%c0: nop" :: "i"(n))
namespace AscendC {
template <int N> INLINE void CopyImpl(volatile int *to) { *to = N; FAIL(N); *to = 0; }
template <int N> INLINE void DataCopy(volatile int *to) { CopyImpl<N>(to); }
}
"""
SOURCE = """\
#include "Ascend/tikcpp/api.h"
struct Add {
    INLINE void CopyIn(volatile int *x) {
        for (int i = x[1]; i; i = x[2]) {
            AscendC::DataCopy<1>(x);  // mark1
        }
    }
};
extern "C" void first_kernel(volatile int *x) {
    *x = 7;
    FAIL(7);  // mark7
}
extern "C" void AddCustom_ab1b6750d7f5_3(volatile int *x) {
    x[3] = 1;
    Add().CopyIn(x);
    FAIL(2);  // mark2
}
extern "C" void Gate_mix_aic(volatile int *x) {
    AscendC::DataCopy<3>(x);  // mark3
}
extern "C" void Gate_mix_aiv(volatile int *x) {
    AscendC::DataCopy<4>(x);  // mark4
}
template <typename T, int N> void scale(volatile T *x) {
    AscendC::DataCopy<N>(x);  // mark5
}
template void scale<int, 5>(volatile int *);
template void scale<int, 6>(volatile int *);
"""


def line_of(mark):
    return next(number for number, line in enumerate(SOURCE.splitlines(), 1) if line.endswith(f"// {mark}"))


def build(*flags, compiler=COMPILER, linked=False, only=None, name="kernel.o", source="kernel.cpp"):
    """Returns the address of each symbol. The linker discards every function but `only`, if that is given."""
    save(API, str(Path(source).parent / "Ascend/tikcpp/api.h"))
    subprocess.run(
        [compiler, "-c", "-fno-pic", "-fno-unroll-loops", *flags, save(SOURCE, source), "-o", name], check=True
    )
    if linked:  # as the vendor links kernels
        subprocess.run(
            [
                "ld",
                "-Ttext=0",
                "-static",
                "-e",
                only or "first_kernel",
                *["--gc-sections"] * bool(only),
                name,
                "-o",
                "linked",
            ],
            check=True,
        )
        Path("linked").replace(name)
    listing = subprocess.run(["nm", name], capture_output=True, text=True, check=True).stdout
    data = Path(name).read_bytes()
    save(data[:18] + b"\x29\x10" + data[20:], name)
    return {symbol: int(address, 16) for address, symbol in re.findall(r"^(\w+) \w (\S+)", listing, re.MULTILINE)}
