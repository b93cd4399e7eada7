// What tiling and inference functions are given.
//
// A tensor has two indices. GetInputShape and its like count the tensors that are present. The Required, Optional and
// Dynamic functions count the parameters of the definition, each of which has any number of tensors.
#pragma once

#include "asc_sim/host/attributes.h"
#include "asc_sim/host/tensors.h"
#include "tiling/platform/platform_ascendc.h"

namespace asc_sim::host {

// As a default argument, `Line::here()` is the line of the call. Findings about a tiling point to such lines.
struct Line {
    const char* file = "";
    int number = 0;

    static Line here(const char* file = __builtin_FILE(), int number = __builtin_LINE()) { return {file, number}; }
};

template <class Items>
auto item_or_null(Items& items, size_t index) {
    return index < items.size() ? &items[index] : nullptr;
}

}  // namespace asc_sim::host

namespace gert {

// Which tensors belong to one parameter.
struct AnchorInstanceInfo {
    size_t first, count;

    size_t GetInstanceStart() const { return first; }
    size_t GetInstanceNum() const { return count; }
};

struct ComputeNodeInfo {
    std::string type;
    std::vector<Tensor> inputs, outputs;
    std::vector<AnchorInstanceInfo> input_parameters, output_parameters;
    RuntimeAttrs attributes;

    const char* GetNodeType() const { return type.c_str(); }
    const char* GetNodeName() const { return type.c_str(); }
    size_t GetInputsNum() const { return inputs.size(); }
    size_t GetOutputsNum() const { return outputs.size(); }
    size_t GetIrInputsNum() const { return input_parameters.size(); }
    size_t GetIrOutputsNum() const { return output_parameters.size(); }
    const RuntimeAttrs* GetAttrs() const { return &attributes; }

    const AnchorInstanceInfo* GetInputInstanceInfo(size_t parameter) const {
        return asc_sim::host::item_or_null(input_parameters, parameter);
    }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t parameter) const {
        return asc_sim::host::item_or_null(output_parameters, parameter);
    }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const {
        return asc_sim::host::item_or_null(inputs, index);
    }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const {
        return asc_sim::host::item_or_null(outputs, index);
    }
};

class KernelContext {};

class ExtendedKernelContext : public KernelContext {
public:
    explicit ExtendedKernelContext(ComputeNodeInfo& node) : node_(node) {}

    const ComputeNodeInfo* GetComputeNodeInfo() const { return &node_; }
    const char* GetNodeType() const { return node_.GetNodeType(); }
    const char* GetNodeName() const { return node_.GetNodeName(); }
    size_t GetComputeNodeInputNum() const { return node_.GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node_.GetOutputsNum(); }
    const RuntimeAttrs* GetAttrs() const { return node_.GetAttrs(); }
    auto GetIrInputInstanceInfo(size_t parameter) const { return node_.GetInputInstanceInfo(parameter); }
    auto GetIrOutputInstanceInfo(size_t parameter) const { return node_.GetOutputInstanceInfo(parameter); }

    const Tensor* GetInputTensor(size_t index) const { return asc_sim::host::item_or_null(node_.inputs, index); }
    const Tensor* GetRequiredInputTensor(size_t parameter) const { return GetDynamicInputTensor(parameter, 0); }
    const Tensor* GetOptionalInputTensor(size_t parameter) const { return GetDynamicInputTensor(parameter, 0); }
    const Tensor* GetDynamicInputTensor(size_t parameter, size_t item) const {
        const AnchorInstanceInfo* tensors = GetIrInputInstanceInfo(parameter);
        return tensors && item < tensors->count ? GetInputTensor(tensors->first + item) : nullptr;
    }

    const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return output(index); }
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t parameter) const {
        return GetDynamicInputDesc(parameter, 0);
    }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t parameter) const {
        return GetDynamicInputDesc(parameter, 0);
    }
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t parameter, size_t item) const {
        return GetDynamicInputTensor(parameter, item);
    }

protected:
    Tensor* output(size_t index) const { return asc_sim::host::item_or_null(node_.outputs, index); }

private:
    ComputeNodeInfo& node_;
};

class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape* GetInputShape(size_t index) const { return shape_of(GetInputTensor(index)); }
    const Shape* GetRequiredInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    const Shape* GetOptionalInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    const Shape* GetDynamicInputShape(size_t parameter, size_t item) const {
        return shape_of(GetDynamicInputTensor(parameter, item));
    }

    Shape* GetOutputShape(size_t index) { return output(index) ? &output(index)->MutableOriginShape() : nullptr; }

private:
    static const Shape* shape_of(const Tensor* tensor) { return tensor ? &tensor->GetOriginShape() : nullptr; }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const { return type_of(GetInputTensor(index)); }
    ge::DataType GetOutputDataType(size_t index) const { return type_of(output(index)); }
    ge::DataType GetRequiredInputDataType(size_t parameter) const { return GetDynamicInputDataType(parameter, 0); }
    ge::DataType GetOptionalInputDataType(size_t parameter) const { return GetDynamicInputDataType(parameter, 0); }
    ge::DataType GetDynamicInputDataType(size_t parameter, size_t item) const {
        return type_of(GetDynamicInputTensor(parameter, item));
    }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
        if (!output(index)) {
            return ge::GRAPH_FAILED;
        }
        output(index)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

private:
    static ge::DataType type_of(const Tensor* tensor) { return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED; }
};

// Only a graph with unknown shapes needs their ranges. Functions that take this context compile, and are never called.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    const Range<Shape>* GetInputShapeRange(size_t) const { return nullptr; }
    const Range<Shape>* GetRequiredInputShapeRange(size_t) const { return nullptr; }
    const Range<Shape>* GetOptionalInputShapeRange(size_t) const { return nullptr; }
    const Range<Shape>* GetDynamicInputShapeRange(size_t, size_t) const { return nullptr; }
    const TensorRange* GetInputTensorRange(size_t) const { return nullptr; }
    Range<Shape>* GetOutputShapeRange(size_t) { return nullptr; }
};

class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(ComputeNodeInfo& node, void* compile_info)
        : ExtendedKernelContext(node), compile_info_(compile_info) {}

    fe::PlatFormInfos* GetPlatformInfo() const { return &asc_sim::platform(); }
    const char* GetCompiledJson() const { return "{}"; }

    template <class T>
    T* GetCompiledInfo() {
        return static_cast<T*>(compile_info_);
    }

private:
    void* compile_info_;
};

class TilingData {
public:
    size_t GetCapacity() const { return bytes_.size(); }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    void* GetData() { return bytes_.data(); }
    const void* GetData() const { return bytes_.data(); }

    void* Expand(size_t size) {
        if (size_ + size > GetCapacity()) {
            return nullptr;
        }
        size_ += size;
        return &bytes_[size_ - size];
    }

    template <class T>
    ge::graphStatus Append(const T* items, size_t count) {
        void* room = Expand(count * sizeof(T));
        if (!room) {
            return ge::GRAPH_FAILED;
        }
        std::memcpy(room, items, count * sizeof(T));
        return ge::GRAPH_SUCCESS;
    }

    template <class T>
    ge::graphStatus Append(const T& item) {
        return Append(&item, 1);
    }

private:
    std::vector<uint8_t> bytes_ = std::vector<uint8_t>(256 << 10);
    size_t size_ = 0;
};

class TilingContext : public ExtendedKernelContext {
    using Line = asc_sim::host::Line;

public:
    // What the tiling function has decided, and where.
    struct Result {
        uint64_t key = 0;
        uint32_t blocks = 0;
        uint32_t dynamic_buffer = 0;  // bytes of UB for a kernel with SIMT threads
        std::vector<size_t> workspaces;
        TilingData data;
        const char* struct_name = "";  // mangled; only if GetTilingData has told it
        Line key_line, blocks_line, workspace_line, data_line;
    } result;

    TilingContext(ComputeNodeInfo& node, const void* compile_info)
        : ExtendedKernelContext(node), compile_info_(compile_info) {
        result.workspaces.reserve(most_workspaces);  // callers keep pointers into it
    }

    fe::PlatFormInfos* GetPlatformInfo() const { return &asc_sim::platform(); }
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }
    const void* GetCompileInfo() const { return compile_info_; }

    template <class T>
    const T* GetCompileInfo() const {
        return static_cast<const T*>(compile_info_);
    }

    const StorageShape* GetInputShape(size_t index) const { return shape_of(GetInputTensor(index)); }
    const StorageShape* GetOutputShape(size_t index) const { return shape_of(output(index)); }
    const StorageShape* GetRequiredInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    const StorageShape* GetOptionalInputShape(size_t parameter) const { return GetDynamicInputShape(parameter, 0); }
    const StorageShape* GetDynamicInputShape(size_t parameter, size_t item) const {
        return shape_of(GetDynamicInputTensor(parameter, item));
    }

    // No tensor is a strided view here.
    bool InputIsView(size_t) const { return false; }
    bool OutputIsView(size_t) const { return false; }
    bool DynamicInputIsView(size_t, size_t) const { return false; }
    const Stride* GetInputStride(size_t) const { return nullptr; }
    const Stride* GetOutputStride(size_t) const { return nullptr; }
    const Stride* GetRequiredInputStride(size_t) const { return nullptr; }
    const Stride* GetOptionalInputStride(size_t) const { return nullptr; }
    const Stride* GetDynamicInputStride(size_t, size_t) const { return nullptr; }

    uint64_t GetTilingKey() const { return result.key; }
    ge::graphStatus SetTilingKey(uint64_t key, Line line = Line::here()) {
        result.key = key;
        result.key_line = line;
        return ge::GRAPH_SUCCESS;
    }

    uint32_t GetBlockDim() const { return result.blocks; }
    uint32_t GetSimdNumBlocks() const { return result.blocks; }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks, Line line = Line::here()) { return SetBlockDim(blocks, line); }
    ge::graphStatus SetBlockDim(uint32_t blocks, Line line = Line::here()) {
        result.blocks = blocks;
        result.blocks_line = line;
        return ge::GRAPH_SUCCESS;
    }

    uint32_t GetLocalMemorySize() const { return result.dynamic_buffer; }
    uint32_t GetDynUBufSize() const { return result.dynamic_buffer; }
    ge::graphStatus SetLocalMemorySize(uint32_t size) { return SetDynUBufSize(size); }
    ge::graphStatus SetDynUBufSize(uint32_t size) {
        result.dynamic_buffer = size;
        return ge::GRAPH_SUCCESS;
    }

    size_t GetWorkspaceNum() const { return result.workspaces.size(); }
    size_t* GetWorkspaceSizes(size_t count, Line line = Line::here()) {
        if (count > most_workspaces) {
            return nullptr;
        }
        result.workspaces.resize(count);
        result.workspace_line = line;
        return result.workspaces.data();
    }

    TilingData* GetRawTilingData(Line line = Line::here()) {
        result.data_line = line;
        return &result.data;
    }

    template <class T>
    T* GetTilingData() {
        if (sizeof(T) > result.data.GetCapacity()) {
            return nullptr;
        }
        result.data.SetDataSize(sizeof(T));
        result.struct_name = typeid(T).name();
        return static_cast<T*>(result.data.GetData());
    }

    // These tell the device's scheduler things that change no result.
    ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetNeedAtomic(bool) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetTilingCond(int32_t) { return ge::GRAPH_SUCCESS; }

private:
    static constexpr size_t most_workspaces = 16;
    static const StorageShape* shape_of(const Tensor* tensor) { return tensor ? &tensor->GetShape() : nullptr; }

    const void* compile_info_;
};

}  // namespace gert
