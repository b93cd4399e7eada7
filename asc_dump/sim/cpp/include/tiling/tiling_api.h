// What host code asks about the vendor's library of vector functions: their temporary UB, and their tiling structs.
// The simulated functions need neither. The sizes are the vendor's all the same, since tiling divides up UB by them.
#pragma once

#include "tiling/library/element_wise.h"
#include "tiling/library/normalization.h"
#include "tiling/library/reductions.h"
#include "tiling/library/softmax.h"

// Projects use this namespace without using anything in it. The cube unit is not simulated.
namespace matmul_tiling {}
