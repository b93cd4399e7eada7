import ctypes
import platform
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asc_dump.printf.format import render
from tests import dumps

glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="glibc is the reference")


def snprintf(form, *args):
    buffer = ctypes.create_string_buffer(4096)
    size = ctypes.CDLL(None).snprintf(buffer, ctypes.c_size_t(len(buffer)), form.encode(), *args)
    return buffer.raw[:size]


def expand(form, *args):
    return render(form.encode(), dumps.payload(form, args), 8, len(args))


def double(value):
    return struct.unpack("<Q", struct.pack("<d", value))[0]


flags = st.text("-+ #0", max_size=4)
widths = st.just("") | st.integers(1, 40).map(str)
precisions = st.sampled_from(["", "."]) | st.integers(0, 30).map(".{}".format)
decorations = st.tuples(flags, widths, precisions).map("".join)


@glibc
@given(decorations, st.sampled_from(["", "hh", "h", "l", "ll", "z", "j", "t"]), st.integers(-(2**63), 2**63 - 1))
def test_integers_print_as_in_glibc(decoration, length, value):
    for letter in "diuoxX":
        as_c = "ll" if not (decoration or length or letter == "o") else length
        expected = snprintf(f"%{decoration}{as_c}{letter}", ctypes.c_longlong(value))
        assert expand(f"%{decoration}{length}{letter}", value).text == expected


@glibc
@given(decorations, st.floats(width=32), st.floats(allow_subnormal=False))
def test_floats_print_as_in_glibc(decoration, single, wide):
    for form in (f"%{decoration}{letter}" for letter in "fFeEgGaA" if decoration or letter != "F"):
        assert expand(form, single).text == snprintf(form, ctypes.c_double(single))
        assert expand(form, double(wide)).text == snprintf(form, ctypes.c_double(wide))


@glibc
@given(
    st.sampled_from(["", "-"]),
    widths,
    precisions,
    st.binary().map(lambda data: data.replace(b"\0", b"")),
    st.integers(0, 255),
)
def test_strings_and_characters_print_as_in_glibc(flag, width, precision, string, character):
    form = f"[%{flag}{width}{precision}s|%{flag}{width}c]"
    assert expand(form, string, character).text == snprintf(form, string, character)


@glibc
@given(st.integers(-30, 30), st.integers(-3, 20), st.integers(0, 2**40))
def test_stars_and_pointers_print_as_in_glibc(width, precision, pointer):
    form = "%*.*f|%0*.*d|%*p"
    expected = snprintf(
        form, width, precision, ctypes.c_double(2.5), width, precision, 7, width, ctypes.c_void_p(pointer)
    )
    assert expand(form, width, precision, 2.5, width, precision, 7, width, pointer).text == expected


@pytest.mark.parametrize(
    ("form", "args", "text"),
    [
        ("%d %u %x", (-(2**40), -1, -1), b"-1099511627776 18446744073709551615 ffffffffffffffff"),
        ("%08x", (-1,), b"ffffffff"),
        ("%p %p %8p", (0, 0x40, 0), b"0 0x40    (nil)"),
        ("%F %1F", (float("inf"), float("inf")), b"inf INF"),
        ("%dms 100%%", (12,), b"12ms 100%"),
        ("%.0a %.1a", (1.5, 1.15625), b"0x2p+0 0x1.2p+0"),
        ("%d" * 3000, tuple(range(3000)), "".join(map(str, range(3000))).encode()),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_runtimes_own_rules(form, args, text):
    rendered = expand(form, *args)
    assert (rendered.text, rendered.complaints) == (text, [])


@pytest.mark.parametrize(
    ("form", "args", "text", "cause"),
    [
        ("x=%d y=%d!", (1,), b"x=1 y=%d!", "takes 2 arguments and got 1"),
        ("%*d %d", (5,), b"%*d 5", "takes 3 arguments"),
        ("x=%d", (1, 2), b"x=1", "takes 1 argument and got 2"),
        ("%q %n %d", (5,), b"%q %n 5", "'%q' is no conversion"),
        ("50%", (), b"50%", "no conversion"),
        ("%5d", (2**32 + 7,), b"    7", "32 bits"),
        ("%s|%d", (0x12C0_0000, 4), b"%s|4", "no text"),
        ("%2000000000d %d", (1, 2), b"%2000000000d 2", "limit"),
        ("%.2000000000f", (1.0,), b"%.2000000000f", "limit"),
        ("%*d", (2_000_000_000, 1), b"%*d", "limit"),
        ("%" + "9" * 5000 + "d", (1,), b"%" + b"9" * 5000 + b"d", "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_format_keeps_the_rest_of_the_message(form, args, text, cause):
    rendered = expand(form, *args)
    assert rendered.text == text
    assert cause in " ".join(rendered.complaints)


def test_a_message_is_cut_at_its_limit():
    rendered = expand("%65535d" * 10_000, *[1] * 10_000)
    assert 2**24 < len(rendered.text) < 2**24 + 2**17
    assert "16 MiB" in rendered.complaints[0]
