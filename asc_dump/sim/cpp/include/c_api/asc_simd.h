// The part of the vendor's C API that hybrid kernels use. Each call is another spelling of one in kernel_operator.h.
#pragma once

#include "asc_sim/c_api/pipes.h"

#if __NPU_ARCH__ != 2201
#include "asc_sim/c_api/registers.h"
#endif
