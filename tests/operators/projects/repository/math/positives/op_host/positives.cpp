// The positive values of x, and their sum. Only the kernel knows how many there are, and there is no InferShape.
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
    context->GetRawTilingData()->Append(uint32_t(context->GetInputTensor(0)->GetShapeSize()));
    return context->SetBlockDim(1);
}

namespace ops {
struct ECAPositives2D : OpDef {
    explicit ECAPositives2D(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_BF16});
        Output("values").Follow("x").OutputShapeDependOnCompute();
        Output("sum").DataType({ge::DT_FLOAT});
        Output("unused").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
        AICore().SetTiling(Tile).AddConfig("ascend950");
    }
};
OP_ADD(ECAPositives2D);
}  // namespace ops
