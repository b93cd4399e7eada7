// What host code asks about the vendor's library of vector functions: their temporary UB, and their tiling structs.
// The sizes are the vendor's, since tiling divides up UB by them.
#pragma once

#include "tiling/library/element_wise.h"
#include "tiling/library/normalization.h"
#include "tiling/library/reductions.h"
#include "tiling/library/softmax.h"
#include "tiling/library/sorting.h"

// Projects use this namespace without using anything in it. The cube unit is not simulated.
namespace matmul_tiling {}
