#pragma once
#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

namespace shapes {
struct Base {
    int64_t length;
};

struct AccumulateTiling : Base {
    struct {
        uint32_t cores[2];
        float share;
    } chip;
};
}  // namespace shapes

#define LARGEST_FACTOR 8U

ASCENDC_TPL_ARGS_DECL(Accumulate, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_UINT_DECL(factor, 4, ASCENDC_TPL_UI_MIX, 1, 2, 4, LARGEST_FACTOR),
                      ASCENDC_TPL_BOOL_DECL(adds, 0, 1));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT32),
                                     ASCENDC_TPL_UINT_SEL(factor, ASCENDC_TPL_UI_LIST, 3, LARGEST_FACTOR),
                                     ASCENDC_TPL_BOOL_SEL(adds, true),
                                     ASCENDC_TPL_TILING_STRUCT_SEL(shapes::AccumulateTiling)), );
