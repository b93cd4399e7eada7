// All of AscendC::Std is in one header here.
#pragma once

#include "asc_sim/ascendc/std.h"
