"""clang-format takes a row of a macro table that has no semicolon for the start of a statement, and indents the next
row further. `--dry-run` accepts the resulting staircase, so it is refused here. End each row with a semicolon."""

import re

from tests.running import ROOT

DEEPEST = 72  # an argument may be aligned under its call's bracket
DEEPEST_ROW = 8


def staircase(source):
    """The lines that are indented too far."""
    outside_macros = re.sub(r"^#define(?:.*\\\n)*.*", "", source, flags=re.MULTILINE)
    pattern = rf"^(?: {{{DEEPEST + 1},}}\S| {{{DEEPEST_ROW + 1},}}ASC_SIM_[A-Z_]+\((?!.*;$)).*"
    return re.findall(pattern, outside_macros, re.MULTILINE)


def test_no_table_is_a_staircase():
    files = [path for path in (ROOT / "asc_dump/sim/cpp").rglob("*") if path.suffix in (".h", ".cpp")]
    assert files
    assert {path.name: lines for path in files if (lines := staircase(path.read_text()))} == {}


def test_a_staircase_is_recognised():
    rows = "".join(f"{' ' * 4 * depth}ASC_SIM_ROW(a, b)\n" for depth in range(4))
    assert staircase(rows) == ["            ASC_SIM_ROW(a, b)"]
