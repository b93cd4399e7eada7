// OpDef, which an operator's definition derives from, and OP_ADD, which registers it.
// What is only declared here is in server/definitions.h. That is compiled once, which halves a project's build.
#pragma once

#include <list>

#include "asc_sim/host/parameters.h"
#include "asc_sim/host/registry.h"

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
}

namespace ops {

enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

// What differs on one chip.
class OpAICoreConfig {
public:
    std::list<OpParamDef> inputs, outputs;
    std::map<std::string, std::string> settings;

    OpAICoreConfig(const char* chip = nullptr);
    OpAICoreConfig(const OpAICoreConfig&);
    OpAICoreConfig& operator=(const OpAICoreConfig&);
    ~OpAICoreConfig();

    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);

    // These serve graphs.
    OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }
};

class OpAICoreDef {
public:
    gert::OpImplRegisterV2::TilingKernelFunc tile = nullptr;
    std::vector<std::pair<std::string, OpAICoreConfig>> configs;
    bool launches_for_empty_outputs = false;

    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
        tile = function;
        return *this;
    }

    OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {});

    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) {
        launches_for_empty_outputs = launches;
        return *this;
    }

    // These serve graphs.
    OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC) { return *this; }
};

class OpDef {
public:
    struct Declared {
        std::list<OpParamDef> inputs, outputs;
        std::list<OpAttrDef> attributes;
        gert::OpImplRegisterV2::InferShapeKernelFunc infer_shape = nullptr;
        gert::OpImplRegisterV2::InferDataTypeKernelFunc infer_type = nullptr;
        OpAICoreDef core;
    } declared;

    explicit OpDef(const char* name);
    OpDef(const OpDef&);
    ~OpDef();

    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAttrDef& Attr(const char* name);
    OpAICoreDef& AICore() { return declared.core; }

    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
        declared.infer_shape = function;
        return *this;
    }

    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
        declared.infer_type = function;
        return *this;
    }

    // These serve graphs and generated documents.
    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc) { return *this; }
    OpDef& FormatMatchMode(FormatCheckOption) { return *this; }
    OpDef& EnableFallBack() { return *this; }
    OpDef& Comment(CommentSection, const char*) { return *this; }
};

}  // namespace ops

namespace asc_sim::host {

// A definition's constructor runs only when the server asks, so that a crash in it can be reported.
bool add_definition(const char* op, ops::OpDef (*make)());

}  // namespace asc_sim::host

#define OP_ADD(Op, ...)                                                      \
    [[maybe_unused]] static const auto ASC_SIM_UNIQUE(asc_sim_definition_) = \
        ::asc_sim::host::add_definition(#Op, []() -> ::ops::OpDef { return Op(#Op); })
