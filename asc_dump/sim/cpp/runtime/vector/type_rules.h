// The checks that a chip has a call for the element types that it is given. Each ends the block with a finding.
#pragma once

#include "vector/call.h"

namespace asc_sim::vector {

// `targets` are the types that this call makes of the source's, on this chip.
void require_pair(const Call& call, Type target, Type source, Types targets);

// The 950 takes some types only in a call's form with a count. For most calls, they are all but those of 16 and 32
// bits.
void require_count_for(const Call& call, Type type, const Lanes& lanes,
                       Types types = ~(types::floats | types::bf16 | types::words));

}  // namespace asc_sim::vector
