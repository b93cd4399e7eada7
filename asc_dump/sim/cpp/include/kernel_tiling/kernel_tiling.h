// The tiling structs of the vendor's library. Host code and kernels both include this header.
#pragma once

#include "kernel_tiling/library_tilings.h"

#ifndef ASC_SIM_HOST_CODE
#include "kernel_operator.h"
#endif
