"""The names, calls and options that a manual shows, of whichever asc_dump is imported.

As a script, it takes a checkout and prints them as JSON.
"""

import dataclasses
import inspect
import json
import re
import sys
from pathlib import Path

import click

import asc_dump
import asc_dump.simt
from asc_dump.cli import cli

FOR_CONTRIBUTORS = ("architecture.md", "cpp-engine.md")


class Manual:
    """The code in a checkout's pages for users: their examples, and all that stands between backticks."""

    def __init__(self, checkout):
        pages = [
            page
            for page in (checkout / "README.md", *checkout.glob("docs/**/*.md"))
            if page.name not in FOR_CONTRIBUTORS
        ]
        spans = (re.findall(r"(?s)```.*?```|`[^`]+`", page.read_text("utf-8")) for page in pages)
        self.code = "\n".join(span for found in spans for span in found)
        self.words = set(re.findall(r"\w+|-[\w-]+", self.code))

    def calls(self, name):
        return bool(re.search(rf"\b{name}\(", self.code))

    def names_parameter(self, function, parameter):
        """As a keyword anywhere, in a call of this function, or by itself, as in a list of arguments."""
        return bool(re.search(rf"\b{parameter}=|`{parameter}`|\b{function}\([^)]*\b{parameter}\b", self.code))


def public_names():
    """Each name that a package exports, and each member of such a class, with its value."""
    names = {f"{m.__name__}.{name}": getattr(m, name) for m in (asc_dump, asc_dump.simt) for name in m.__all__}
    for name, kind in list(names.items()):
        if inspect.isclass(kind) and _is_ours(kind):
            members = {member for base in kind.__mro__ if _is_ours(base) for member in vars(base)}
            members |= {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
            names |= {f"{name}.{member}": getattr(kind, member, None) for member in sorted(members) if member[0] != "_"}
    return names


def _is_ours(thing):
    return getattr(thing, "__module__", "").startswith("asc_dump")


def shown_default(parameter):
    is_plain = isinstance(parameter.default, str | int | float | tuple | None)
    return repr(parameter.default) if is_plain else "..."


def parameters(function, is_named=lambda name: True):
    """What a caller may rely on for each: its position, its name if the manual has it, and its default."""
    promised = []
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        promise = {}
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            promise["position"] = position
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY) and is_named(parameter.name):
            promise["name"] = parameter.name
        if promise:
            promised.append(
                promise if parameter.default is parameter.empty else promise | {"default": shown_default(parameter)}
            )
    return promised


def options():
    """Each spelling of each option, with its choices, or whether it takes a value."""
    context, found = click.Context(cli, **cli.context_settings), {}
    commands = {name: cli.get_command(context, name) for name in cli.list_commands(context)}
    for name, command in {"asc-dump": cli, **commands}.items():
        for option in command.get_params(context):
            if isinstance(option, click.Option) and not option.hidden:
                takes = ["no value"] if option.is_flag else list(getattr(option.type, "choices", ["a value"]))
                found |= {f"{name} {flag}": takes + ["repeats"] * option.multiple for flag in option.opts}
    return found


def describe(manual):
    exported = {*asc_dump.__all__, *asc_dump.simt.__all__}
    names, bases = {}, {}
    for name, thing in public_names().items():
        owner, word = name.split(".")[-2:]
        is_exported = owner in ("asc_dump", "simt")  # the manual promises every exported name
        if not (is_exported or (manual.calls(word) if inspect.isfunction(thing) else word in manual.words)):
            continue
        is_called = _is_ours(thing) and (manual.calls(word) if inspect.isclass(thing) else inspect.isfunction(thing))
        names[name] = (
            parameters(thing, lambda each, word=word: manual.names_parameter(word, each)) if is_called else None
        )
        if inspect.isclass(thing) and _is_ours(thing):
            bases[name] = [
                base.__name__
                for base in thing.__mro__[1:]
                if base.__name__ in exported or base.__module__ == "builtins"
            ]
    shown = {name: takes for name, takes in options().items() if name.split()[1] in manual.words}
    fields = sorted(set(re.findall(r'(?<=[`"])[a-z][a-z_]*(?=`|":)', manual.code)))
    return {"names": names, "bases": bases, "options": shown, "json": {"fields": fields}}


if __name__ == "__main__":
    print(json.dumps(describe(Manual(Path(sys.argv[1])))))
