"""The manual's `console` blocks are run, and must print what they show. A line of `...` stands for any lines."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from asc_dump.cli import cli
from tests.cpp.compilers import INSTALLED
from tests.running import COMMAND, ROOT, run, save
from tools import screenshot

PAGES = [ROOT / "README.md", ROOT / "README.zh.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = cli.list_commands(None)


@pytest.fixture(autouse=True)
def _samples(_in_scratch_folder):
    Path("samples").symlink_to(ROOT / "samples")


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return list(filter(can_run, found))


def can_run(example):
    return bool(INSTALLED) or not re.search(r"\.asc|AddCustom", example)


def transcript(block):
    script = f'asc-dump() {{ {shlex.join(COMMAND)} "$@"; }}\n'
    for command in re.findall(r"^\$ (.*)", block, re.MULTILINE):
        script += f"status=$?; echo {shlex.quote('$ ' + command)}; (exit $status); {command}\n"
    return subprocess.run(
        ["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ).stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(page):
    for block in blocks(page, "console"):
        pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in block.splitlines(True))
        assert re.fullmatch(pattern, shown := transcript(block)), shown


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page):
    for block in blocks(page, "python"):
        runner = ["-m", "pytest"] if "def test_" in block else []
        done = subprocess.run([sys.executable, *runner, save(block, "example.py")], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_every_help_has_examples_that_run(command):
    examples = re.findall(r"^ +asc-dump (.*)", run(*command, "--help").text.partition("Example")[2], re.MULTILINE)
    assert examples
    assert [example for example in filter(can_run, examples) if run(*example.split()).code == 2] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    options = [param.opts for param in cli.get_command(None, command).params if param.param_type_name == "option"]
    assert [names for names in options if not any(f"`{name}" in manual for name in names)] == []


def test_both_readmes_have_the_same_commands_and_links():
    def commands_and_links(name):
        text = (ROOT / name).read_text("utf-8")
        return re.findall(r"^```.*?^```|`[^`\n]*asc-dump [^`\n]*`|\]\(docs/[^)]*\)", text, re.MULTILINE | re.DOTALL)

    assert commands_and_links("README.zh.md") == commands_and_links("README.md") != []


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_picture_is_current():
    def words(svg):
        return "".join(re.findall(r">([^<]*)</text>", svg)).replace("&#160;", "").split()

    assert "".join(words(screenshot.picture())) == "".join(words((ROOT / screenshot.PICTURE).read_text("utf-8")))
