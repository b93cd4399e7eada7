// What the control register says that an overflow gives, for a result of some type.
#pragma once

#include "vector/conversions.h"
#include "vector/unit.h"

namespace asc_sim::vector {

Saturation saturation_of_cast(const Unit& unit, Type target);
bool saturates_arithmetic(const Unit& unit, Type type);

}  // namespace asc_sim::vector
