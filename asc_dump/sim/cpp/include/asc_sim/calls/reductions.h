// The runtime's side of the vector calls that reduce elements to their sum, their largest or their smallest.
#pragma once

#include "asc_sim/calls/arithmetic.h"

namespace AscendC {

enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

#pragma GCC visibility push(default)
namespace asc_sim::vector {

using AscendC::ReduceOrder, AscendC::ReduceType;

// Of all the lanes, into the target's first element. With `gives_index`, the next one says where it was found.
void reduce_all(ReduceType kind, const Local& target, const Operand& source, const Local& work, const Lanes& lanes,
                bool gives_index);

// The lanes that give one result.
enum class Group : uint8_t { pair, block, repeat };

// The target's repeat stride counts the results of one repeat.
void reduce_groups(Group group, ReduceType kind, const Operand& target, const Operand& source, const Lanes& lanes,
                   ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE);

// The bits of the last sum of a count of elements.
uint64_t last_sum();

// The last largest or smallest element in the low half, and its index in the high half.
uint64_t last_extreme();

}  // namespace asc_sim::vector
#pragma GCC visibility pop
