// The vendor's library of vector functions, which it calls its high-level API.
#pragma once

#include "asc_sim/library/functions.h"
