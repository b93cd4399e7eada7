#include "../../op_kernel/accumulate_key.h"
#include "log/log.h"
#include "math/helpers/op_host/helpers.h"
#include "op_host/tiling_base_class.h"
#include "register/op_impl_registry.h"
#include "util/const_util.h"
#include "util/platform_util.h"

struct CompileInfo {
    uint32_t cores;
};

class Steps : public Ops::Base::TilingBaseClass {
    using TilingBaseClass::TilingBaseClass;
    int64_t factor_ = 0;

    ge::graphStatus GetShapeAttrsInfo() override {
        Ops::Base::GetConstInt(context_, context_->GetComputeNodeInputNum() - 1, factor_);
        OP_CHECK_IF(factor_ < 0, OP_LOGE(context_, "the factor %ld is negative", factor_), return ge::GRAPH_FAILED);
        return ge::GRAPH_SUCCESS;
    }

    ge::graphStatus DoOpTiling() override {
        auto* tiling = context_->GetTilingData<shapes::AccumulateTiling>();
        tiling->length = FirstLength(*context_) + (factor_ == 8);
        tiling->chip = {{context_->GetCompileInfo<CompileInfo>()->cores, 0}, 0.1f};
        return context_->SetBlockDim(1);
    }

    uint64_t GetTilingKey() const override { return GET_TPL_TILING_KEY(C_DT_INT32, factor_, true); }
    bool IsCapable() override { return true; }
    ge::graphStatus GetPlatformInfo() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus DoLibApiTiling() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus GetWorkspaceSize() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus PostTiling() override { return ge::GRAPH_SUCCESS; }
};

static ge::graphStatus Tile(gert::TilingContext* context) { return Steps(context).DoTiling(); }

static ge::graphStatus Prepare(gert::TilingParseContext* context) {
    context->GetCompiledInfo<CompileInfo>()->cores = Ops::Base::GetAivCoreNum(context);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Accumulate).Tiling(Tile).TilingParse<CompileInfo>(Prepare).TilingInputsDataDependency({2});
