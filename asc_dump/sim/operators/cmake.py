"""What a project's CMake files say about its build. They are read as a list of commands, and never run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|#.*')
_COMMAND = re.compile(r'(\w+)\s*\(((?:"[^"]*"|[^()"])*)\)')
_KEYWORD = re.compile(r"[A-Z_]+")
# The commands that concern a kernel, and the position of the word that names its operator unless a keyword does.
_KERNEL_COMMANDS = {
    "add_kernel_sources": None,
    "add_ops_compile_options": 0,
    "npu_op_kernel_options": 1,
    "npu_op_kernel_sources": None,
}


class Command(NamedTuple):
    name: str
    words: list[str]

    def after(self, *keywords: str) -> list[str]:
        """The words from one of these keywords to the next keyword."""
        found: list[str] = []
        for position, word in enumerate(self.words):
            if word in keywords:
                found += takewhile(lambda word: not _KEYWORD.fullmatch(word), self.words[position + 1 :])
        return found

    def value(self, *keywords: str) -> str | None:
        """The word after one of these keywords."""
        return next((word for keyword, word in pairwise(self.words) if keyword in keywords), None)


class KernelSettings(NamedTuple):
    folder: str = "."  # inside op_kernel/
    source: str | None = None  # inside that folder
    define: tuple[str, ...] = ()
    auto_sync: bool = True


def commands(files: Iterable[Path]) -> Iterator[Command]:
    for file in filter(Path.is_file, files):
        text = _COMMENT.sub(r"\1", file.read_text("utf-8-sig", "replace"))
        for name, arguments in _COMMAND.findall(text):
            yield Command(name.lower(), arguments.replace('"', " ").replace(";", " ").split())


def kernel_settings(found: Iterable[Command], op: str, chip_name: str) -> KernelSettings:
    """What the CMake commands say about an operator's kernel on one chip, whose name is as `AddConfig` spells it."""
    settings = KernelSettings()
    for command in found:
        if command.name not in _KERNEL_COMMANDS or not _applies(command, op, chip_name):
            continue
        is_off = "--cce-auto-sync=off" in command.words or re.search(r"(?i)\bAUTO_SYNC false", " ".join(command.words))
        macros = [word[2:] for word in command.words if word.startswith("-D") and "${" not in word]
        settings = KernelSettings(
            command.value("KERNEL_DIR") or settings.folder,
            command.value("KERNEL_SRC", "KERNEL_FILE") or settings.source,
            (*settings.define, *macros),
            settings.auto_sync and not is_off,
        )
    return settings


def _applies(command: Command, op: str, chip_name: str) -> bool:
    chips = [chip.lower() for chip in command.after("COMPUTE_UNIT", "COMPUTE_UNITS") if "${" not in chip]
    if chips and not any(chip.startswith(chip_name) for chip in chips):
        return False
    target = command.value("OP_NAME", "OP_TYPE")
    if not target:
        position = _KERNEL_COMMANDS[command.name]
        target = "ALL" if position is None else next(iter(command.words[position:]), "ALL")
    return target in ("ALL", op) or "${" in target


def repository_auto_sync(repository: Path, op: str, chip_name: str) -> bool:
    """ops-math and ops-nn also turn auto-sync off in one table for all their operators."""
    with suppress(OSError, ValueError):
        for entry in json.loads((repository / "scripts/kernel/binary_config/ascendc_config.json").read_bytes()):
            if entry.get("name") == op and chip_name in entry.get("compute_units", ()):
                setting = entry.get("auto_sync", True)
                return bool(setting.get(chip_name, True) if isinstance(setting, dict) else setting)
    return True
