// The inputs, outputs and attributes of an operator's definition. Each keeps what it is told, for the server to send.
#pragma once

#include "asc_sim/host/types.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <class Number>
    ScalarVar(ScalarType, Number number) : value(number) {}

    long double value;  // which holds any 64-bit integer
};

class OpParamDef {
public:
    struct Declared {
        std::string name;
        Option presence = IGNORE;         // until it is declared
        std::vector<ge::DataType> types;  // one for each build of the kernel, unless they `combine_freely`
        bool combine_freely = false;
        std::vector<ge::Format> formats;
        bool formats_combine_freely = false;
        std::string type_follows, shape_follows;  // the name of an input
        std::vector<long double> initial_values;  // one for all builds, or one for each
        bool is_read_by_host = false;
        bool has_computed_shape = false;
    } declared;

    OpParamDef& ParamType(Option presence);
    OpParamDef& DataType(const std::vector<ge::DataType>& types);
    OpParamDef& DataTypeList(const std::vector<ge::DataType>& types);
    OpParamDef& Format(const std::vector<ge::Format>& formats);
    OpParamDef& FormatList(const std::vector<ge::Format>& formats);
    OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL);
    OpParamDef& OutputShapeDependOnCompute();
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
    OpParamDef& InitValue(uint64_t);
    OpParamDef& InitValue(const ScalarVar& value);
    OpParamDef& InitValue(const std::vector<ScalarVar>& values);

    // These shape the generated calling function, which is not used here.
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& IgnoreContiguous() { return *this; }
    OpParamDef& Scalar() { return *this; }
    OpParamDef& ScalarList() { return *this; }
    OpParamDef& To(ge::DataType) { return *this; }
    OpParamDef& To(const char*) { return *this; }
    OpParamDef& Version(uint32_t) { return *this; }
    OpParamDef& Comment(const char*) { return *this; }
};

class OpAttrDef {
public:
    struct Declared {
        std::string name;
        const char* kind = "";
        bool is_required = true;
        std::string default_value = "null";  // as JSON
    } declared;

    OpAttrDef& AttrType(Option presence) {
        declared.is_required = presence == REQUIRED;
        return *this;
    }

    OpAttrDef& Bool() { return is("bool"); }
    OpAttrDef& Int() { return is("int"); }
    OpAttrDef& Float() { return is("float"); }
    OpAttrDef& String() { return is("string"); }
    OpAttrDef& ListBool() { return is("list of bool"); }
    OpAttrDef& ListInt() { return is("list of int"); }
    OpAttrDef& ListFloat() { return is("list of float"); }
    OpAttrDef& ListListInt() { return is("list of list of int"); }

    // The same with a default.
    OpAttrDef& Bool(bool value);
    OpAttrDef& Int(int64_t value);
    OpAttrDef& Float(float value);
    OpAttrDef& String(const char* value);
    OpAttrDef& ListBool(const std::vector<bool>& value);
    OpAttrDef& ListInt(const std::vector<int64_t>& value);
    OpAttrDef& ListFloat(const std::vector<float>& value);
    OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& value);

    OpAttrDef& Version(uint32_t) { return *this; }
    OpAttrDef& Comment(const char*) { return *this; }

private:
    OpAttrDef& is(const char* kind) {
        declared.kind = kind;
        return *this;
    }
};

}  // namespace ops
