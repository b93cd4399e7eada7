// IMPL_OP and its like, which attach tiling and inference functions to an operator by its name.
#pragma once

#include "asc_sim/host/contexts.h"
#include "register/tilingdata_base.h"

namespace asc_sim::host {

struct Functions {
    ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*infer_type)(gert::InferDataTypeContext*) = nullptr;
    ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
    void* (*new_compile_info)() = nullptr;
    std::set<int32_t> inputs_read;       // the parameters whose values the host code needs
    std::set<int32_t> outputs_computed;  // those whose shape only the kernel knows
};

Functions& functions_of(const char* op);

}  // namespace asc_sim::host

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);
    using TilingKernelFunc = UINT32 (*)(TilingContext*);
    using TilingParseFunc = UINT32 (*)(TilingParseContext*);
    using Parameters = std::initializer_list<int32_t>;

    explicit OpImplRegisterV2(const char* op) : functions_(asc_sim::host::functions_of(op)) {}

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function) {
        functions_.infer_shape = function;
        return *this;
    }

    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
        functions_.infer_type = function;
        return *this;
    }

    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
        return InferDataType([](InferDataTypeContext* context) {
            for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
                context->SetOutputDataType(output, context->GetInputDataType(0));
            }
            return ge::GRAPH_SUCCESS;
        });
    }

    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*most_bytes*/ = 0) {
        functions_.tile = function;
        return *this;
    }

    template <class CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function) {
        functions_.parse = function;
        functions_.new_compile_info = []() -> void* { return new CompileInfo(); };
        return *this;
    }

    OpImplRegisterV2& InputsDataDependency(Parameters inputs) {
        functions_.inputs_read.insert(inputs);
        return *this;
    }

    OpImplRegisterV2& TilingInputsDataDependency(Parameters inputs, std::initializer_list<TilingPlacement> = {}) {
        return InputsDataDependency(inputs);
    }

    OpImplRegisterV2& OutputShapeDependOnCompute(Parameters outputs) {
        functions_.outputs_computed.insert(outputs);
        return *this;
    }

    // These serve graphs and the choice of a binary.
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
    OpImplRegisterV2& GenSimplifiedKey(UINT32 (*)(TilingContext*, char*)) { return *this; }
    OpImplRegisterV2& NullableOutputs(Parameters) { return *this; }

    template <class... Default>
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, const Default&...) {
        return *this;
    }

private:
    asc_sim::host::Functions& functions_;
};

}  // namespace gert

#define IMPL_OP(op) \
    [[maybe_unused]] static ::gert::OpImplRegisterV2 ASC_SIM_UNIQUE(asc_sim_functions_) = ::gert::OpImplRegisterV2(#op)
#define IMPL_OP_INFERSHAPE IMPL_OP
#define IMPL_OP_OPTILING IMPL_OP
// A device may run the tiling function in the host's place. Here only the host's runs, so this one gets another name.
#define DEVICE_IMPL_OP_OPTILING(op) IMPL_OP(op##OnDevice)
