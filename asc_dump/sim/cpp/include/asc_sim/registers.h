// Vector functions, and the register API that they use. Only the 950 has registers, so the 910B is spared their
// headers.
#pragma once

#include "asc_sim/registers/functions.h"

#if __NPU_ARCH__ != 2201
#include "asc_sim/registers/arithmetic.h"
#include "asc_sim/registers/casts.h"
#include "asc_sim/registers/intrinsics.h"
#include "asc_sim/registers/masks.h"
#include "asc_sim/registers/reductions.h"
#include "asc_sim/registers/shuffles.h"
#include "asc_sim/registers/transfers.h"
#endif
