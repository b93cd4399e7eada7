// The chip's sizes that the device's compiler knows without a header. The build defines the macros, from chips.py.
#pragma once

#include <cstdint>

constexpr uint64_t ASC_UB_SIZE = ASC_SIM_USABLE_BUFFER;
