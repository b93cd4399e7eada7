// The vendor's library of vector functions, which it calls its high-level API.
#pragma once

#include "asc_sim/library/filling.h"
#include "asc_sim/library/functions.h"
#include "asc_sim/library/norms.h"
#include "asc_sim/library/reductions.h"
#include "asc_sim/library/softmax.h"
#include "asc_sim/library/sorting.h"
