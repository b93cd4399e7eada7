// y = alpha * x + bias. The attribute `fault` picks a mistake, so that one build serves many tests.
#include "affine_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
    const std::string fault = context->GetAttrs()->GetStr(1);
    const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    if (length > 700) {
        printf("at most 700 elements\n");
        return ge::GRAPH_FAILED;
    }
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    int64_t blocks = std::min<int64_t>(platform.GetCoreNumAiv(), fault == "division" ? length / 4 : 4);
    int64_t per_block = (length + blocks - 1) / blocks;  // the division
    while (fault == "host_loop" && length > 9) {
    }

    optiling::AffineTiling tiling;
    int16_t marks[] = {-7, 9};
    tiling.set_fault(fault == "tail" ? 1 : fault == "late" ? 2 : fault == "loop" ? 3 : fault == "assert" ? 4 : 0);
    tiling.set_marks(marks);
    tiling.share.set_per_block(fault == "unwritten" ? length / blocks : per_block);
    tiling.set_alpha(fault == "values" ? *context->GetInputTensor(0)->GetData<float>() : *context->GetAttrs()->GetFloat(0));
    tiling.set_length(length);
    gert::TilingData* raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    if (fault != "no_size") {
        raw->SetDataSize(tiling.GetDataSize());
    }
    const size_t system = fault == "no_system" ? 0 : platform.GetLibApiWorkSpaceSize();
    context->GetWorkspaceSizes(1)[0] = system + (fault == "no_workspace" ? 0 : blocks * sizeof(float));
    context->SetTilingKey(context->GetOptionalInputShape(1) ? 2 : 1);
    return context->SetBlockDim(fault == "no_blocks" ? 0 : blocks);
}

static ge::graphStatus SameShape(gert::InferShapeContext* context) {
    gert::Shape* shape = context->GetOutputShape(0);
    if (std::string(context->GetAttrs()->GetStr(1)) != "no_shape") {
        *shape = *context->GetInputShape(0);
    }
    return ge::GRAPH_SUCCESS;
}

namespace ops {
struct Affine : OpDef {
    explicit Affine(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).Follow("x", FollowType::DTYPE);
        Attr("alpha").AttrType(OPTIONAL).Float(0.1f);
        Attr("fault").AttrType(OPTIONAL).String("");
        SetInferShape(SameShape);
        AICore().SetTiling(Tile).AddConfig("ascend310p").AddConfig("ascend950");
    }
};
OP_ADD(Affine);
}  // namespace ops
