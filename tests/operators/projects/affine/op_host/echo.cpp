// A second operator of the project. It prints what its tiling function is given, and refuses.
#include "register/device_op_impl_registry.h"
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"
#include "util/fp16.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
    const gert::RuntimeAttrs& attrs = *context->GetAttrs();
    const gert::ContinuousVectorVector& rows = *attrs.GetListListInt(4);
    printf("attributes %d %d %g %zu %ld\n", *attrs.GetAttrPointer<int32_t>(0), *attrs.GetBool(1),
           attrs.GetListFloat(2)->GetData()[1], attrs.GetListInt(3)->GetSize(),
           static_cast<const int64_t*>(rows.Get(1)->GetData())[0]);

    const gert::Tensor& last = *context->GetRequiredInputTensor(2);
    printf("last is tensor %zu, holds %g, and first has %s\n", context->GetIrInputInstanceInfo(2)->GetInstanceStart(),
           float(last.GetData<Ops::Base::fp16_t>()[1]), context->GetInputTensor(0)->GetAddr() ? "values" : "none");
    printf("result %s %ld\n", ge::TypeUtils::DataTypeToSerialString(context->GetOutputDesc(0)->GetDataType()).c_str(),
           context->GetOutputShape(0)->GetOriginShape().GetShapeSize());

    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t buffer;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, buffer);
    printf("chip %u %u %lu\n", platform.GetCoreNumAiv(), platform.GetCoreNumAic(), buffer);

    uint32_t most, least;
    const ge::Shape shape({16, 100});
    AscendC::GetTanhMaxMinTmpSize(shape, 2, false, most, least);
    optiling::SoftMaxTiling softmax;
    AscendC::SoftMaxTilingFunc(shape, 4, 4000, softmax);
    printf("library %u %u %u %u\n", most, least, AscendC::GetSoftMaxMinTmpSize(shape, 4, false), softmax.get_splitM());
    return ge::GRAPH_FAILED;
}

DEVICE_IMPL_OP_OPTILING(Echo).Tiling([](gert::TilingContext*) { return ge::GRAPH_SUCCESS; });

static ge::graphStatus TypeByFlag(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, *context->GetAttrs()->GetBool(1) ? ge::DT_INT64 : ge::DT_INT8);
}

namespace ops {
struct Echo : OpDef {
    explicit Echo(const char* name) : OpDef(name) {
        Input("first").DataType({ge::DT_FLOAT, ge::DT_FLOAT});
        Input("middle").ParamType(OPTIONAL).DataTypeList({ge::DT_BOOL, ge::DT_INT4});
        Input("last").DataTypeList({ge::DT_FLOAT16}).ValueDepend(REQUIRED);
        Output("result").DataType({ge::DT_INT8, ge::DT_INT64});
        Attr("count").AttrType(REQUIRED).Int();
        Attr("flag").AttrType(OPTIONAL).Bool(false);
        Attr("weights").AttrType(OPTIONAL).ListFloat({1, 2.5});
        Attr("axes").AttrType(OPTIONAL).ListInt();
        Attr("pads").AttrType(OPTIONAL).ListListInt({{1}, {-2, 3}});
        SetInferDataType(TypeByFlag);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Echo);
}  // namespace ops
