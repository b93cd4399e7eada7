#include "helpers.h"

int64_t FirstLength(const gert::TilingContext& context) { return context.GetInputTensor(0)->GetShapeSize(); }
