// No operator here needs this file, so it does not matter that it cannot be compiled.
#include "atvoss/elewise/elewise_tiling.h"
