// The cube unit is not simulated. Many vector kernels include this all the same, and use nothing of it.
#pragma once

#include "kernel_operator.h"

namespace matmul {}
