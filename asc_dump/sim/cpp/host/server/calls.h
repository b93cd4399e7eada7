// The requests that run an operator's inference or tiling. sim/operators/host/calls.py writes them, as words with
// spaces between. Each runs in a process of its own, so nothing is freed.
#pragma once

#include "describe.h"

namespace asc_sim::host {

class Request {
public:
    explicit Request(const std::string& line) : words_(line) {}

    std::string word() {
        std::string word;
        words_ >> word;
        return word;
    }

    int64_t number() { return std::stoll(word()); }

    // `-` for none, else `x` and the bytes in hexadecimal. Zeros follow them, which end a string or widen a number.
    void* bytes() {
        const std::string digits = word();
        if (digits == "-") {
            return nullptr;
        }
        auto value_of = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
        auto data = new uint8_t[digits.size() / 2 + sizeof(int64_t)]();
        for (size_t i = 0; i < digits.size() / 2; ++i) {
            data[i] = value_of(digits[2 * i + 1]) << 4 | value_of(digits[2 * i + 2]);
        }
        return data;
    }

private:
    std::istringstream words_;
};

inline void read_platform(Request& request) {
    platform().arch = NpuArch(request.number());
    platform().vector_cores = request.number();
    platform().cube_cores = request.number();
    platform().usable_buffer = request.number();
}

inline gert::Tensor read_tensor(Request& request) {
    const auto type = ge::DataType(request.number());
    const auto format = ge::TypeUtils::SerialStringToFormat(request.word());
    gert::Shape shape;
    for (int64_t rank = request.number(); rank > 0; --rank) {
        shape.AppendDim(request.number());
    }
    return {type, format, shape, request.bytes()};
}

inline void read_parameters(Request& request, std::vector<gert::AnchorInstanceInfo>& parameters,
                            std::vector<gert::Tensor>& tensors) {
    parameters.resize(request.number());
    for (gert::AnchorInstanceInfo& parameter : parameters) {
        parameter = {tensors.size(), size_t(request.number())};
        std::generate_n(std::back_inserter(tensors), parameter.count, [&] { return read_tensor(request); });
    }
}

// `depth` is 1 for a list of numbers, and 2 for a list of those.
inline gert::ContinuousVector read_list(Request& request, int64_t depth) {
    const size_t size = request.number();
    if (depth == 1) {
        return {request.bytes(), size};
    }
    auto lists = new std::vector<gert::ContinuousVector>;
    std::generate_n(std::back_inserter(*lists), size, [&] { return read_list(request, depth - 1); });
    return {lists->data(), size};
}

inline gert::ComputeNodeInfo read_node(Request& request) {
    gert::ComputeNodeInfo node;
    node.type = request.word();
    read_parameters(request, node.input_parameters, node.inputs);
    read_parameters(request, node.output_parameters, node.outputs);
    node.attributes.values.resize(request.number());
    for (const void*& value : node.attributes.values) {
        const int64_t depth = request.number();
        value = depth ? new gert::ContinuousVector(read_list(request, depth)) : request.bytes();
    }
    return node;
}

inline Json refusal() { return Json::object({{"refused", true}}); }

inline Json infer_types(const Functions& functions, gert::ComputeNodeInfo& node) {
    gert::InferDataTypeContext context(node);
    if (functions.infer_type(&context) != ge::GRAPH_SUCCESS) {
        return refusal();
    }
    return Json::object({{"types", Json::array(node.outputs, std::mem_fn(&gert::Tensor::GetDataType))}});
}

inline Json infer_shapes(const Functions& functions, gert::ComputeNodeInfo& node) {
    for (gert::Tensor& output : node.outputs) {
        output.MutableOriginShape() = gert::Shape::open();
    }
    gert::InferShapeContext context(node);
    if (functions.infer_shape(&context) != ge::GRAPH_SUCCESS) {
        return refusal();
    }
    auto shape_of = [](const gert::Tensor& output) {
        const gert::Shape& shape = output.GetOriginShape();
        const size_t rank = std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum);
        return shape.is_open() ? Json() : Json(std::vector(&shape[0], &shape[0] + rank));
    };
    return Json::object({{"shapes", Json::array(node.outputs, shape_of)}});
}

inline Json describe_line(const Line& line) {
    return line.number ? Json::object({{"file", line.file}, {"line", line.number}}) : Json();
}

inline Json tile(const Functions& functions, gert::ComputeNodeInfo& node) {
    void* compile_info = functions.parse ? functions.new_compile_info() : nullptr;
    gert::TilingParseContext parse_context(node, compile_info);
    gert::TilingContext context(node, compile_info);
    if (functions.parse && functions.parse(&parse_context) != ge::GRAPH_SUCCESS) {
        return refusal();
    }
    if (functions.tile(&context) != ge::GRAPH_SUCCESS) {
        return refusal();
    }
    const auto& result = context.result;
    const std::string_view buffer(static_cast<const char*>(result.data.GetData()), result.data.GetCapacity());
    static const std::vector<char> zeros(buffer.size());
    return Json::object({
        {"key", result.key},
        {"blocks", result.blocks},
        {"dynamic_buffer", result.dynamic_buffer},
        {"workspace", result.workspaces.empty() ? 0 : result.workspaces[0]},
        {"data", std::string(buffer.substr(0, result.data.GetDataSize()))},
        {"has_written_data", std::memcmp(buffer.data(), zeros.data(), buffer.size()) != 0},
        {"struct_name", result.struct_name},
        {"key_line", describe_line(result.key_line)},
        {"blocks_line", describe_line(result.blocks_line)},
        {"workspace_line", describe_line(result.workspace_line)},
        {"data_line", describe_line(result.data_line)},
    });
}

inline Json answer(const std::string& line) {
    Request request(line);
    const std::string job = request.word();
    if (job == "describe") {
        return describe_all();
    }
    read_platform(request);
    gert::ComputeNodeInfo node = read_node(request);
    const Functions functions = all_functions(node.type, definitions().at(node.type)().declared);
    const auto call = job == "tile" ? tile : job == "shapes" ? infer_shapes : infer_types;
    return call(functions, node);
}

}  // namespace asc_sim::host
