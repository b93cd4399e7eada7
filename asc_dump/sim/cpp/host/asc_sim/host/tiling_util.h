// Two helpers that ops-nn also has under the same names, so they come only when their own header is asked for.
#pragma once

#include "asc_sim/host/registry.h"

namespace Ops::Base {

// Whether the chip's vector cores compute in registers.
inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext*) { return asc_sim::platform().is_950(); }

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape one_element = {1};
    return shape.IsScalar() ? one_element : shape;
}

}  // namespace Ops::Base
