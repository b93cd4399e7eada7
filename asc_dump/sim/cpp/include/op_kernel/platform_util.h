// The sizes in bytes that the vendor's operator library aligns to.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }
constexpr uint32_t GetVRegSize() { return AscendC::VECTOR_REG_WIDTH; }

}  // namespace Ops::Base
