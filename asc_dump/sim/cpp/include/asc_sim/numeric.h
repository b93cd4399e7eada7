// The types and functions of the SIMT API that only compute. None of them needs the runtime.
#pragma once

#include "numeric/constants.h"
#include "numeric/conversions.h"
#include "numeric/float_functions.h"
#include "numeric/fp8.h"
#include "numeric/half_functions.h"
#include "numeric/integer_functions.h"
#include "numeric/libm.h"
#include "numeric/small_float.h"
#include "numeric/vectors.h"
