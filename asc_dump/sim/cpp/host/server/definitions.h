// The functions that op_def.h, parameters.h and registry.h only declare.
#pragma once

#include "asc_sim/host/op_def.h"
#include "json.h"

namespace asc_sim::host {

inline auto& definitions() {
    static std::map<std::string, ops::OpDef (*)()> registered;
    return registered;
}

bool add_definition(const char* op, ops::OpDef (*make)()) { return definitions().emplace(op, make).second; }

Functions& functions_of(const char* op) {
    static std::map<std::string, Functions> registered;
    return registered[op];
}

// Naming a parameter again continues its declaration. A list keeps earlier references valid.
template <class Parameter>
Parameter& find_or_add(std::list<Parameter>& parameters, const char* name) {
    for (Parameter& parameter : parameters) {
        if (parameter.declared.name == name) {
            return parameter;
        }
    }
    parameters.emplace_back().declared.name = name;
    return parameters.back();
}

inline ops::OpAttrDef& with_default(ops::OpAttrDef& attribute, const Json& value) {
    attribute.declared.default_value = value.text;
    return attribute;
}

}  // namespace asc_sim::host

namespace ops {

using asc_sim::host::find_or_add, asc_sim::host::with_default;

OpParamDef& OpParamDef::ParamType(Option presence) {
    declared.presence = presence;
    return *this;
}

OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& types) {
    declared.types = types;
    return *this;
}

OpParamDef& OpParamDef::DataTypeList(const std::vector<ge::DataType>& types) {
    declared.combine_freely = true;
    return DataType(types);
}

OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) {
    declared.formats = formats;
    return *this;
}

OpParamDef& OpParamDef::FormatList(const std::vector<ge::Format>& formats) {
    declared.formats_combine_freely = true;
    return Format(formats);
}

OpParamDef& OpParamDef::ValueDepend(Option, DependScope) {
    declared.is_read_by_host = true;
    return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
    declared.has_computed_shape = true;
    return *this;
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) {
        declared.type_follows = input;
    }
    if (what == FollowType::ALL || what == FollowType::SHAPE) {
        declared.shape_follows = input;
    }
    return *this;
}

// The vendor's build fills with zeros, whatever this number is.
OpParamDef& OpParamDef::InitValue(uint64_t) { return InitValue(ScalarVar(ScalarType::UINT64, 0)); }
OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return InitValue(std::vector{value}); }

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
    declared.initial_values.clear();
    for (const ScalarVar& scalar : values) {
        declared.initial_values.push_back(scalar.value);
    }
    return *this;
}

OpAttrDef& OpAttrDef::Bool(bool value) { return with_default(Bool(), value); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return with_default(Int(), value); }
OpAttrDef& OpAttrDef::Float(float value) { return with_default(Float(), value); }
OpAttrDef& OpAttrDef::String(const char* value) { return with_default(String(), value); }
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& value) { return with_default(ListBool(), value); }
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& value) { return with_default(ListInt(), value); }
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& value) { return with_default(ListFloat(), value); }
OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& value) {
    return with_default(ListListInt(), value);
}

OpAICoreConfig::OpAICoreConfig(const char*) {}
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig&) = default;
OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig&) = default;
OpAICoreConfig::~OpAICoreConfig() = default;
OpParamDef& OpAICoreConfig::Input(const char* name) { return find_or_add(inputs, name); }
OpParamDef& OpAICoreConfig::Output(const char* name) { return find_or_add(outputs, name); }

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
    settings[key] = value;
    return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config) {
    configs.emplace_back(chip, config);
    return *this;
}

OpDef::OpDef(const char*) {}
OpDef::OpDef(const OpDef&) = default;
OpDef::~OpDef() = default;
OpParamDef& OpDef::Input(const char* name) { return find_or_add(declared.inputs, name); }
OpParamDef& OpDef::Output(const char* name) { return find_or_add(declared.outputs, name); }
OpAttrDef& OpDef::Attr(const char* name) { return find_or_add(declared.attributes, name); }

}  // namespace ops
