// As much of the vendor's main header as a kernel needs whose scalar part only starts SIMT threads.
#pragma once

#include "asc_sim/ascendc/builtins.h"
#include "asc_sim/ascendc/entry_point.h"
#include "asc_sim/ascendc/scalar.h"
#include "asc_sim/ascendc/simt_math.h"
#include "asc_sim/ascendc/simt_threads.h"
#include "asc_sim/ascendc/tensors.h"

#define GM_ADDR __gm__ uint8_t*
