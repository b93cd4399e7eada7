// What Cast has in common with the calls that compute and then cast.
#pragma once

#include "vector/call.h"
#include "vector/conversions.h"

namespace asc_sim::vector {

// What SetDeqScale has set for casts from int32_t to half.
float scale_for(const Call& call);

// From int32_t to half. With `drops_negatives`, those results are 0.
void convert_scaled(void* target, const void* source, float scale, Saturation saturation, size_t count,
                    bool drops_negatives = false);

}  // namespace asc_sim::vector
