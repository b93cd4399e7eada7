"""Marks the body of each `__simd_vf__` function, which is one call on pipe V however it is started."""

from __future__ import annotations

from asc_dump.sim.cpp.building.rewrite.tokens import Tokens

_SCOPE = " ::asc_sim::registers::FunctionScope asc_sim_whole_function;"


def rewrite_vector_functions(tokens: Tokens) -> None:
    for statement in tokens.statements():
        if tokens[statement.end] == "{" and any(tokens[position] == "__simd_vf__" for position in statement.parts):
            tokens.output[statement.end] += _SCOPE
