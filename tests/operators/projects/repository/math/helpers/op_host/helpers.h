#pragma once
#include "exe_graph/runtime/tiling_context.h"

int64_t FirstLength(const gert::TilingContext& context);
