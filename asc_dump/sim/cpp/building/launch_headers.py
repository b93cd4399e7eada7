"""The header aclrtlaunch_NAME.h that the vendor's build writes for each kernel, for `ACLRT_LAUNCH_KERNEL`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from asc_dump.errors import BuildError
from asc_dump.sim.cpp.building.build import preprocess
from asc_dump.sim.cpp.building.generated import generated_folder
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.building.own_text import OwnText
from asc_dump.sim.cpp.building.rewrite.kernels import Function, functions
from asc_dump.sim.cpp.building.rewrite.tokens import Statement, Tokens

_NAME = re.compile(r"aclrtlaunch_(\w+)\.h")
_HEADER = """#pragma once
#pragma GCC system_header
#include "asc_sim/ascendc/acl_launch.h"
{structs}
{declaration}
template <{template_parameters}typename... Given>
uint32_t aclrtlaunch_{name}(uint32_t blocks, aclrtStream stream, Given... given) {{
    return asc_sim::launch_by_acl(static_cast<void (*)({parameters})>({kernel}), blocks, stream, given...);
}}
"""


def with_launch_headers(sources: Sequence[str], options: BuildOptions) -> BuildOptions:
    """Writes the launch headers that the program includes, and adds their folder to the options."""
    texts = {source: OwnText([source], options.include) for source in sources}
    wanted = {source: _kernels_launched(text) for source, text in texts.items()}
    if not any(wanted.values()):
        return options
    headers: dict[str, str] = {}
    for source in sources:
        if not wanted[source]:
            headers |= _headers(Tokens(preprocess(source, options)))
    for source, names in wanted.items():
        if missing := sorted(names - headers.keys()):
            raise BuildError(
                f"{source} includes aclrtlaunch_{missing[0]}.h, and no other source defines a kernel of that name;"
                " name the kernel's source too"
            )

    def write(folder: Path) -> None:
        for name, text in headers.items():
            (folder / f"aclrtlaunch_{name}.h").write_bytes(os.fsencode(text))

    # It comes first, since the vendor's build may have left its own headers, whose functions nothing defines here.
    return options._replace(include=[str(generated_folder("launch", headers.values(), write)), *options.include])


def _kernels_launched(text: OwnText) -> set[str]:
    return {match[1] for name in text.included if (match := _NAME.fullmatch(name))}


def _headers(tokens: Tokens) -> Iterator[tuple[str, str]]:
    scopes = {statement.end: statement for statement in tokens.statements()}
    for function, statement in functions(tokens):
        if "__global__" in function.markers and tokens[function.end] == "{":
            yield function.name, _header(tokens, function, statement, scopes)


def _header(tokens: Tokens, function: Function, statement: Statement, scopes: dict[int, Statement]) -> str:
    """One kernel's launch header. It declares the kernel as its source does, so that the two link."""
    namespaces, has_c_linkage = _surroundings(tokens, statement, scopes)
    lists = (range(items[0], tokens.span(items[-1]).stop) for items in function.parameters)
    parameters = ", ".join(map(tokens.text, lists))
    template = _template_parameters(tokens, statement)
    declaration = f"void {function.name}({parameters});"
    kernel = function.name
    if template:
        declaration = f"template <{', '.join(template.values())}> {declaration}"
        kernel += f"<{', '.join(template)}>"
    elif has_c_linkage:  # any namespace will do, and ours keeps it apart from the host's own names
        declaration, namespaces = f'extern "C" {declaration}', ["asc_sim_kernels"]
    for namespace in namespaces:
        declaration, kernel = f"namespace {namespace} {{ {declaration} }}", f"{namespace}::{kernel}"
    structs = {tokens[at + 1] for at, word in enumerate(tokens.words) if word == "struct" and tokens[at + 2] == "{"}
    return _HEADER.format(
        structs="".join(f"struct {word};" for word in re.findall(r"\w+", parameters) if word in structs),
        declaration=declaration,
        template_parameters="".join(f"{parameter}, " for parameter in template.values()),
        name=function.name,
        parameters=parameters,
        kernel=f"::{kernel}",
    )


def _surroundings(tokens: Tokens, statement: Statement, scopes: dict[int, Statement]) -> tuple[list[str], bool]:
    """The namespaces around a statement, innermost first, and whether it is `extern "C"`."""
    heads = [statement.parts]
    while statement.scope in scopes:
        statement = scopes[statement.scope]
        heads.append(statement.parts)
    namespaces = [tokens.text(head[1:]).strip() for head in heads if head and tokens[head[0]] == "namespace"]
    return namespaces, any(tokens[position] == '"C"' for head in heads for position in head)


def _template_parameters(tokens: Tokens, statement: Statement) -> dict[str, str]:
    """The declaration of each template parameter, by its name."""
    if tokens[statement.parts[0]] != "template":
        return {}
    inside, depth = [], 1
    for position in statement.parts[2:]:
        if not (depth := depth + tokens.angle(position)):
            break
        inside.append(position)
    declarations = (tokens.text(item).partition("=")[0].strip() for item in tokens.split_at_commas(inside))
    return {re.findall(r"\w+", declaration)[-1]: declaration for declaration in declarations if declaration}
