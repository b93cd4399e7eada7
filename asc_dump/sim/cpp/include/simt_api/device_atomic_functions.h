// The prelude declares all that this header does on the device.
#pragma once

#include "asc_sim/prelude.h"
