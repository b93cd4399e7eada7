// What the element-wise calls have in common, for the calls that are element-wise but no row of the table.
#pragma once

#include "vector/walk.h"

namespace asc_sim::vector {

// An operand's elements in one run.
struct Stretch {
    const View& view;
    Type type;
    int64_t offset;
};

// Each element of the target is defined if it is in all the sources. A source may be the target itself.
void pass_on_definedness(const Stretch& target, std::initializer_list<Stretch> sources, size_t count);

// Reports a run in which one repeat's results overwrite elements that a later repeat has yet to read.
void expect_source_to_last(const Call& call, const Stretch& target, const Stretch& source, size_t count,
                           size_t lanes_per_repeat);

// The device keeps intermediate values there, so the bytes are undefined afterwards.
void use_as_scratch(Call& call, const Local& work, size_t element_size, size_t count);

}  // namespace asc_sim::vector
