"""Makes each loop count its iterations, with the functions of include/asc_sim/loops.h.

`for (...) body` becomes `if (mark; false) {} else for (...) if (mark; false) {} else body`. Each mark lives just as
long as the statement after it, so the end of that statement never has to be found.
"""

from __future__ import annotations

from asc_dump.sim.cpp.building.rewrite.tokens import Tokens

_MARK = (
    " if (asc_sim_mark asc_sim_{0} __attribute__((cleanup(asc_sim_leave_{0}))) = asc_sim_enter_{0}({1}); false)"
    " {{}} else "
)


def rewrite_loops(tokens: Tokens) -> None:
    for position, word in enumerate(tokens.words):
        if word == "do":
            head_end = position
        elif word in ("for", "while") and tokens[position + 1] == "(" and position + 1 in tokens.partner:
            head_end = tokens.partner[position + 1]
            if word == "while" and tokens[head_end + 1] == ";":  # the end of a `do`, or a loop with no body
                continue
        else:
            continue
        is_open_ended = word != "for" or not _has_condition(tokens, position + 1)
        tokens.output[position] = _MARK.format("loop", int(is_open_ended)) + word
        tokens.output[head_end] += _MARK.format("body", "")


def _has_condition(tokens: Tokens, opener: int) -> bool:
    return not any(tokens[position] == tokens[position + 1] == ";" for position in tokens.span(opener))
