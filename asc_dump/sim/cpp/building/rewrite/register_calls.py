"""Lets a register call be found through its arguments, as `LoadAlign<T, mode>(values, p)` is without a `using`.

The device's compiler allows that. In C++17, g++ takes the `<` for a comparison unless it has seen some template of
that name. So one is declared, which no call can match.
"""

from __future__ import annotations

from asc_dump.sim.cpp.building.rewrite.tokens import Tokens

# The templates of `Reg` that share no name with a tensor call.
_NAMES = """
    LoadAlign LoadUnAlign LoadUnAlignPre Load StoreAlign StoreUnAlign StoreUnAlignPost Store GatherB
    DataCopyUnAlign DataCopyUnAlignPre DataCopyUnAlignPost DataCopyGather DataCopyGatherB DataCopyScatter
    ShiftLefts ShiftRights MulDstAdd FusedMulDstAdd Mula AddC SubC AddCarryOut AddCarryOuts SubCarryOut SubCarryOuts
    Reduce ReduceDataBlock PairReduceElem ReduceSumWithDataBlock ReduceMaxWithDataBlock ReduceMinWithDataBlock
    Histograms Move Pack UnPack Squeeze Unsqueeze PrefixSum MaskGenWithRegTensor
"""


def rewrite_register_calls(tokens: Tokens) -> None:
    names, called, put_to_other_use = set(_NAMES.split()), set(), set()
    for position, word in enumerate(tokens.words):
        if word in names and tokens[position - 1] not in ("::", ".", "->"):
            if tokens[position + 1] == "<":
                called.add(word)
            elif tokens[position + 1] != "(":
                put_to_other_use.add(word)  # such as a class, with which the declaration would clash
    for name in sorted(called - put_to_other_use):
        tokens.output[0] = f"template <class> void {name}(struct asc_sim_nothing&); {tokens.output[0]}"
