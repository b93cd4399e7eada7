// total += factor * each of parts, in place. Twice each part is added to its `doubled`, which starts at 100.
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"

namespace ops {
struct Accumulate : OpDef {
    explicit Accumulate(const char* name) : OpDef(name) {
        Input("total").DataType({ge::DT_FLOAT});
        Input("parts").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        Input("factor").DataTypeList({ge::DT_INT64});
        Output("total").DataType({ge::DT_FLOAT});
        Output("doubled").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        OpAICoreConfig config;
        config.Input("total").DataType({ge::DT_INT32});
        config.Input("parts").DataType({ge::DT_INT32});
        config.Output("total").DataType({ge::DT_INT32});
        config.Output("doubled").DataType({ge::DT_INT32}).InitValue(ScalarVar(ScalarType::INT32, 100));
        AICore().AddConfig("ascend950", config);
    }
};
OP_ADD(Accumulate);

static ge::graphStatus LikeTheParts(gert::InferShapeContext* context) {
    for (size_t part = 0; part < context->GetIrInputInstanceInfo(1)->GetInstanceNum(); ++part) {
        *context->GetOutputShape(1 + part) = *context->GetDynamicInputShape(1, part);
    }
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(Accumulate).InferShape(LikeTheParts);
}  // namespace ops
