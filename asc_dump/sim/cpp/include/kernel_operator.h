// The vendor's main header: the API of the vector cores, and the older names for SIMT.
#pragma once

#include "asc_sim/ascendc/builtins.h"
#include "asc_sim/ascendc/entry_point.h"
#include "asc_sim/ascendc/scalar.h"
#include "asc_sim/ascendc/simt_math.h"
#include "asc_sim/ascendc/simt_threads.h"
#include "asc_sim/ascendc/tensor_lists.h"
#include "asc_sim/library.h"
#include "asc_sim/vector/casts.h"
#include "asc_sim/vector/copies.h"
#include "asc_sim/vector/core.h"
#include "asc_sim/vector/dumps.h"
#include "asc_sim/vector/elementwise.h"
#include "asc_sim/vector/gathers.h"
#include "asc_sim/vector/hints.h"
#include "asc_sim/vector/intrinsics.h"
#include "asc_sim/vector/moves.h"
#include "asc_sim/vector/order.h"
#include "asc_sim/vector/queues.h"
#include "asc_sim/vector/reductions.h"
#include "asc_sim/vector/scalar_atomics.h"
#include "asc_sim/vector/shaped_copies.h"
#include "asc_sim/vector/sorting.h"
#include "asc_sim/vector/transposes.h"

#define GM_ADDR __gm__ uint8_t*
