// The reply to `describe`: every operator's definition, and the tiling classes. sim/operators/definition.py reads it.
#pragma once

#include "definitions.h"
#include "json.h"

namespace asc_sim::host {

// An operator gives its functions in its definition, with IMPL_OP, or some in each way.
inline Functions all_functions(const std::string& op, const ops::OpDef::Declared& definition) {
    Functions functions = functions_of(op.c_str());
    functions.tile = definition.core.tile ? definition.core.tile : functions.tile;
    functions.infer_shape = definition.infer_shape ? definition.infer_shape : functions.infer_shape;
    functions.infer_type = definition.infer_type ? definition.infer_type : functions.infer_type;
    return functions;
}

inline Json describe_parameter(const ops::OpParamDef& parameter) {
    const auto& declared = parameter.declared;
    auto name_of = [](auto value) { return ge::name_of(value); };
    return Json::object({
        {"name", declared.name},
        {"presence", declared.presence},
        {"types", declared.types},
        {"combine_freely", declared.combine_freely},
        {"formats", Json::array(declared.formats, name_of)},
        {"formats_combine_freely", declared.formats_combine_freely},
        {"type_follows", declared.type_follows},
        {"shape_follows", declared.shape_follows},
        {"initial_values", declared.initial_values},
        {"is_read_by_host", declared.is_read_by_host},
        {"has_computed_shape", declared.has_computed_shape},
    });
}

inline Json describe_attribute(const ops::OpAttrDef& attribute) {
    const auto& declared = attribute.declared;
    return Json::object({
        {"name", declared.name},
        {"kind", declared.kind},
        {"is_required", declared.is_required},
        {"default", Json::verbatim(declared.default_value)},
    });
}

inline Json describe_config(const std::pair<std::string, ops::OpAICoreConfig>& entry) {
    const auto& [chip, config] = entry;
    auto as_pair = [](const auto& setting) { return std::vector{setting.first, setting.second}; };
    return Json::object({
        {"chip", chip},
        {"inputs", Json::array(config.inputs, describe_parameter)},
        {"outputs", Json::array(config.outputs, describe_parameter)},
        {"settings", Json::array(config.settings, as_pair)},
    });
}

inline Json describe_operator(const std::string& name, const ops::OpDef::Declared& definition) {
    const Functions functions = all_functions(name, definition);
    auto same = [](int32_t number) { return number; };
    return Json::object({
        {"name", name},
        {"inputs", Json::array(definition.inputs, describe_parameter)},
        {"outputs", Json::array(definition.outputs, describe_parameter)},
        {"attributes", Json::array(definition.attributes, describe_attribute)},
        {"configs", Json::array(definition.core.configs, describe_config)},
        {"inputs_read", Json::array(functions.inputs_read, same)},
        {"outputs_computed", Json::array(functions.outputs_computed, same)},
        {"launches_for_empty_outputs", definition.core.launches_for_empty_outputs},
        {"has_tiling", functions.tile != nullptr},
        {"infers_shapes", functions.infer_shape != nullptr},
        {"infers_types", functions.infer_type != nullptr},
    });
}

inline Json describe_struct(const optiling::TilingDef& tiling) {
    auto describe_field = [&](const optiling::TilingDef::Field& field) {
        return Json::object({
            {"name", field.name},
            {"type", field.member ? describe_struct(tiling.struct_of(field)) : Json(field.type)},
            {"offset", field.offset},
            {"item_size", field.item_size},
            {"count", field.count},
        });
    };
    return Json::object({
        {"name", tiling.GetTilingClassName()},
        {"size", tiling.GetDataSize()},
        {"fields", Json::array(tiling.fields(), describe_field)},
    });
}

inline Json describe_all() {
    auto each_operator = [](const auto& entry) { return describe_operator(entry.first, entry.second().declared); };
    std::vector<Json> classes;
    for (const TilingClass* each = TilingClass::last; each; each = each->previous) {
        classes.push_back(Json::object({{"registered_as", each->name}, {"struct", describe_struct(each->example())}}));
    }
    return Json::object({
        {"operators", Json::array(definitions(), each_operator)},
        {"tiling_classes", classes},
    });
}

}  // namespace asc_sim::host
