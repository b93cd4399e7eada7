"""The public names, signatures and options of whichever asc_dump is imported. As a script, it prints them as JSON."""

import dataclasses
import inspect
import json

import click

import asc_dump
import asc_dump.simt
from asc_dump.cli import cli
from asc_dump.exits import Exit


def parameters(function):
    """Each as `name kind`, then ` = default` if it has one."""
    return [
        f"{p.name} {p.kind.name}" + ("" if p.default is p.empty else f" = {shown(p.default)}")
        for p in inspect.signature(function).parameters.values()
    ]


def shown(default):
    return repr(default) if isinstance(default, str | int | float | tuple | None) else "..."


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("asc_dump")


def members(kind):
    names = {name for base in kind.__mro__ if is_ours(base) for name in vars(base) if not name.startswith("_")}
    return names | {field.name for field in (dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ())}


def python_names():
    """Each public name and member, with its parameters if it can be called; and the public base classes."""
    names, bases = {}, {}
    public = {f"{m.__name__}.{name}": getattr(m, name) for m in (asc_dump, asc_dump.simt) for name in m.__all__}
    for name, thing in public.items():
        names[name] = parameters(thing) if inspect.isfunction(thing) else None
        if inspect.isclass(thing) and is_ours(thing):
            bases[name] = [base.__name__ for base in thing.__mro__[1:] if not is_ours(base) or base in public.values()]
            for member in sorted(members(thing) | {"__init__"}):
                value = getattr(thing, member, None)
                names[f"{name}.{member}"] = parameters(value) if inspect.isroutine(value) and is_ours(value) else None
    return names, bases


def options():
    """Each spelling of each option, with its choices, or whether it takes a value."""
    context, found = click.Context(cli, **cli.context_settings), {}
    commands = {name: cli.get_command(context, name) for name in cli.list_commands(context)}
    for name, command in {"asc-dump": cli, **commands}.items():
        for option in command.get_params(context):
            if isinstance(option, click.Option):
                takes = ["no value"] if option.is_flag else list(getattr(option.type, "choices", ["a value"]))
                found |= {f"{name} {flag}": takes + ["repeats"] * option.multiple for flag in option.opts}
    return found


def describe():
    names, bases = python_names()
    return {"names": names, "bases": bases, "options": options(), "exit codes": {c.name: c.value for c in Exit}}


if __name__ == "__main__":
    print(json.dumps(describe()))
