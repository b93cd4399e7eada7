// z = x + y. The blocks take tiles in turn.
#include <algorithm>

#include "add_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
constexpr uint32_t TILE = 512;

static ge::graphStatus Tile(gert::TilingContext* context) {
    const uint32_t length = context->GetInputTensor(0)->GetShapeSize();
    if (context->GetInputTensor(1)->GetShapeSize() != length) {
        printf("x and y must have the same size\n");
        return ge::GRAPH_FAILED;
    }
    AddTiling tiling;
    tiling.set_length(length);
    tiling.set_tile(TILE);
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());

    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    return context->SetBlockDim(std::min(platform.GetCoreNumAiv(), (length + TILE - 1) / TILE));
}
}  // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class AddCustom : public OpDef {
public:
    explicit AddCustom(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Input("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(AddCustom);
}  // namespace ops
