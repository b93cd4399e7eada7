// Comes before every source file: all that the device's compiler knows without a header.
#pragma once

#include "asc_sim/array_ends.h"
#include "asc_sim/atomics.h"
#include "asc_sim/calls/vector_functions.h"
#include "asc_sim/debug.h"
#include "asc_sim/indices.h"
#include "asc_sim/keywords.h"
#include "asc_sim/launch.h"
#include "asc_sim/loops.h"
#include "asc_sim/memory.h"
#include "asc_sim/numeric.h"
#include "asc_sim/sizes.h"
#include "asc_sim/warp.h"
