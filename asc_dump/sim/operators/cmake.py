"""What a project's CMake files say about its build. They are read as a list of commands, and never run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|#.*')
_COMMAND = re.compile(r'(\w+)\s*\(((?:"[^"]*"|[^()"])*)\)')
_KEYWORD = re.compile(r"[A-Z_]+")
_KERNEL_COMMANDS = frozenset({"add_kernel_sources", "add_ops_compile_options", "npu_op_kernel_options"})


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


class KernelSettings(NamedTuple):
    source: str | None = None  # inside op_kernel/
    define: tuple[str, ...] = ()
    auto_sync: bool = True


def commands(files: Iterable[Path]) -> Iterator[Command]:
    for file in filter(Path.is_file, files):
        text = _COMMENT.sub(r"\1", file.read_text("utf-8-sig", "replace"))
        for name, arguments in _COMMAND.findall(text):
            yield Command(name.lower(), arguments.replace('"', " ").replace(";", " ").split())


def kernel_settings(found: Iterable[Command], op: str, chip_name: str) -> KernelSettings:
    """`chip_name` is as `AddConfig` spells it."""
    settings = KernelSettings()
    for command in found:
        if command.name not in _KERNEL_COMMANDS or not _applies(command, op, chip_name):
            continue
        is_off = "--cce-auto-sync=off" in command.words or re.search(r"(?i)\bAUTO_SYNC false", " ".join(command.words))
        macros = [word[2:] for word in command.words if word.startswith("-D") and "${" not in word]
        settings = KernelSettings(
            next(iter(command.after("KERNEL_SRC")), settings.source),
            (*settings.define, *macros),
            settings.auto_sync and not is_off,
        )
    return settings


def _applies(command: Command, op: str, chip_name: str) -> bool:
    chips = [chip.lower() for chip in command.after("COMPUTE_UNIT", "COMPUTE_UNITS") if "${" not in chip]
    if chips and not any(chip.startswith(chip_name) for chip in chips):
        return False
    if command.name != "add_ops_compile_options":
        return True
    target = next((word for word in command.words if word != "OP_NAME"), "ALL")
    return target in ("ALL", op) or "${" in target


def repository_auto_sync(repository: Path, op: str, chip_name: str) -> bool:
    """ops-math and ops-nn also turn auto-sync off in one table for all their operators."""
    with suppress(OSError, ValueError):
        for entry in json.loads((repository / "scripts/kernel/binary_config/ascendc_config.json").read_bytes()):
            if entry.get("name") == op and chip_name in entry.get("compute_units", ()):
                setting = entry.get("auto_sync", True)
                return bool(setting.get(chip_name, True) if isinstance(setting, dict) else setting)
    return True
