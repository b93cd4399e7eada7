// The standard headers that the vendor's bring along, and the names of element types and formats.
#pragma once

#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "securec.h"
#include "tiling/graph_types.h"

// Projects rely on the vendor's headers to do this.
using std::map, std::string, std::vector;

using UINT32 = uint32_t;

#define OPBASE_API

#define ASC_SIM_C_ENUMERATOR(name, number, ...) C_##name = number,
enum C_DataType { ASC_SIM_DATA_TYPES(ASC_SIM_C_ENUMERATOR) };
enum C_Format { ASC_SIM_FORMATS(ASC_SIM_C_ENUMERATOR) };

namespace ge {

class Operator;

inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM}, UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

class AscendString {
public:
    AscendString(const char* text = "") : text_(text ? text : "") {}
    const char* GetString() const { return text_.c_str(); }
    size_t GetLength() const { return text_.size(); }
    bool operator==(const AscendString& other) const { return text_ == other.text_; }
    bool operator!=(const AscendString& other) const { return text_ != other.text_; }
    bool operator<(const AscendString& other) const { return text_ < other.text_; }

private:
    std::string text_;
};

#define ASC_SIM_NAME_CASE(name, ...) \
    case name: return #name;

inline const char* name_of(DataType type) {
    switch (type) { ASC_SIM_DATA_TYPES(ASC_SIM_NAME_CASE) }
    return "DT_UNDEFINED";
}

inline const char* name_of(Format format) {
    switch (format) { ASC_SIM_FORMATS(ASC_SIM_NAME_CASE) }
    return "FORMAT_RESERVED";
}

inline const char* GetFormatName(Format format) { return name_of(format) + std::strlen("FORMAT_"); }

struct TypeUtils {
    static std::string DataTypeToSerialString(DataType type) { return name_of(type); }
    static AscendString DataTypeToAscendString(DataType type) { return name_of(type); }
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }

    static DataType SerialStringToDataType(const std::string& name) {
        for (int type = 0; type < DT_MAX; ++type) {
            if (name == name_of(DataType(type))) {
                return DataType(type);
            }
        }
        return DT_UNDEFINED;
    }

    static Format SerialStringToFormat(const std::string& name) {
        for (int format = 0; format < FORMAT_END; ++format) {
            if (name == GetFormatName(Format(format))) {
                return Format(format);
            }
        }
        return FORMAT_RESERVED;
    }

    static bool GetDataTypeLength(DataType type, uint32_t& length) {
        const int size = GetSizeByDataType(type);
        if (size > 0) {
            length = size;
        }
        return size > 0;
    }
};

}  // namespace ge
