// Some of the vendor's calls start with GetValue and SetValue. Those run on pipe S, with its rules.
#pragma once

#include "vector/call.h"

namespace asc_sim::vector {

inline void check_scalar_access(Unit& unit, Use use, const View& view, int64_t offset, size_t size) {
    view.check_bounds(access_of(use), offset, size, true);
    if (process.settings.checks) {
        unit.note_tensor_element(view.data() + offset);
        unit.access(use, view.buffer(), view.start() + offset, size);
    }
}

inline void get_value(Unit& unit, const View& view, int64_t offset, void* value, size_t size) {
    check_scalar_access(unit, Use::load, view, offset, size);
    std::memcpy(value, view.data() + offset, size);
}

inline void set_value(Unit& unit, const View& view, int64_t offset, const void* value, size_t size) {
    check_scalar_access(unit, Use::store, view, offset, size);
    std::memcpy(view.data() + offset, value, size);
    view.set_defined(offset, size, true);
    device.resources.checker.settle();
}

}  // namespace asc_sim::vector
