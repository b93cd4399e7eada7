// Axes, and the marks for shapes that a graph does not know yet.
#pragma once

#include "asc_sim/host/tensors.h"

namespace Ops::Base {

template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
    return axis == 0 || (-int64_t(rank) <= int64_t(axis) && int64_t(axis) < int64_t(rank));
}

inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

inline bool IsUnknownShape(const gert::Shape& shape) {
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}

inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    shape.SetDimNum(rank);
    std::fill_n(&shape[0], rank, ge::UNKNOWN_DIM);
}

}  // namespace Ops::Base
