// The element types, formats, status codes and shape of the namespace `ge`, as host code uses them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// In a program that has kernels too, the kernels' macros of these names give way to the enumerators below.
#ifndef ASC_SIM_HOST_CODE
#include "asc_sim/ascendc/type_codes.h"
#undef DT_FLOAT
#undef DT_FLOAT16
#undef DT_INT8
#undef DT_INT32
#undef DT_UINT8
#undef DT_INT16
#undef DT_UINT16
#undef DT_UINT32
#undef DT_INT64
#undef DT_UINT64
#undef DT_DOUBLE
#undef DT_BOOL
#undef DT_COMPLEX64
#undef DT_COMPLEX128
#undef DT_BF16
#undef DT_INT4
#undef DT_COMPLEX32
#undef DT_HIFLOAT8
#undef DT_FLOAT8_E5M2
#undef DT_FLOAT8_E4M3FN
#undef DT_FLOAT8_E8M0
#undef DT_FLOAT4_E2M1
#undef DT_FLOAT4_E1M2
#undef FORMAT_NCHW
#undef FORMAT_NHWC
#undef FORMAT_ND
#undef FORMAT_NC1HWC0
#undef FORMAT_FRACTAL_Z
#undef FORMAT_HWCN
#undef FORMAT_NDHWC
#undef FORMAT_FRACTAL_NZ
#undef FORMAT_NCDHW
#undef FORMAT_DHWCN
#undef FORMAT_NDC1HWC0
#undef FORMAT_FRACTAL_Z_3D
#endif

// clang-format off
// Each element type's name, number and bits. A type without a fixed size has 0 bits.
#define ASC_SIM_DATA_TYPES(ROW) \
    ROW(DT_FLOAT, 0, 32) ROW(DT_FLOAT16, 1, 16) ROW(DT_INT8, 2, 8) ROW(DT_INT32, 3, 32) ROW(DT_UINT8, 4, 8) \
    ROW(DT_INT16, 6, 16) ROW(DT_UINT16, 7, 16) ROW(DT_UINT32, 8, 32) ROW(DT_INT64, 9, 64) ROW(DT_UINT64, 10, 64) \
    ROW(DT_DOUBLE, 11, 64) ROW(DT_BOOL, 12, 8) ROW(DT_STRING, 13, 0) ROW(DT_DUAL_SUB_INT8, 14, 8) \
    ROW(DT_DUAL_SUB_UINT8, 15, 8) ROW(DT_COMPLEX64, 16, 64) ROW(DT_COMPLEX128, 17, 128) ROW(DT_QINT8, 18, 8) \
    ROW(DT_QINT16, 19, 16) ROW(DT_QINT32, 20, 32) ROW(DT_QUINT8, 21, 8) ROW(DT_QUINT16, 22, 16) \
    ROW(DT_RESOURCE, 23, 64) ROW(DT_STRING_REF, 24, 0) ROW(DT_DUAL, 25, 40) ROW(DT_VARIANT, 26, 64) \
    ROW(DT_BF16, 27, 16) ROW(DT_UNDEFINED, 28, 0) ROW(DT_INT4, 29, 4) ROW(DT_UINT1, 30, 1) ROW(DT_INT2, 31, 2) \
    ROW(DT_UINT2, 32, 2) ROW(DT_COMPLEX32, 33, 32) ROW(DT_HIFLOAT8, 34, 8) ROW(DT_FLOAT8_E5M2, 35, 8) \
    ROW(DT_FLOAT8_E4M3FN, 36, 8) ROW(DT_FLOAT8_E8M0, 37, 8) ROW(DT_FLOAT6_E3M2, 38, 6) ROW(DT_FLOAT6_E2M3, 39, 6) \
    ROW(DT_FLOAT4_E2M1, 40, 4) ROW(DT_FLOAT4_E1M2, 41, 4) ROW(DT_HIFLOAT4, 42, 4) ROW(DT_MAX, 43, 0)

#define ASC_SIM_FORMATS(ROW) \
    ROW(FORMAT_NCHW, 0) ROW(FORMAT_NHWC, 1) ROW(FORMAT_ND, 2) ROW(FORMAT_NC1HWC0, 3) ROW(FORMAT_FRACTAL_Z, 4) \
    ROW(FORMAT_NC1HWC0_C04, 12) ROW(FORMAT_FRACTAL_Z_C04, 13) ROW(FORMAT_CHWN, 14) ROW(FORMAT_HWCN, 16) \
    ROW(FORMAT_C1HWNCoC0, 25) ROW(FORMAT_NDHWC, 27) ROW(FORMAT_FRACTAL_ZZ, 28) ROW(FORMAT_FRACTAL_NZ, 29) \
    ROW(FORMAT_NCDHW, 30) ROW(FORMAT_DHWCN, 31) ROW(FORMAT_NDC1HWC0, 32) ROW(FORMAT_FRACTAL_Z_3D, 33) \
    ROW(FORMAT_CN, 34) ROW(FORMAT_NC, 35) ROW(FORMAT_DHWNC, 36) ROW(FORMAT_RESERVED, 40) ROW(FORMAT_ALL, 41) \
    ROW(FORMAT_NULL, 42) ROW(FORMAT_NCL, 47) ROW(FORMAT_FRACTAL_NZ_C0_16, 50) ROW(FORMAT_FRACTAL_NZ_C0_32, 51) \
    ROW(FORMAT_FRACTAL_NZ_C0_2, 52) ROW(FORMAT_FRACTAL_NZ_C0_4, 53) ROW(FORMAT_FRACTAL_NZ_C0_8, 54) \
    ROW(FORMAT_END, 55) ROW(FORMAT_MAX, 255)
// clang-format on

namespace ge {

#define ASC_SIM_TYPE_ENUMERATOR(name, number, bits) name = number,
#define ASC_SIM_FORMAT_ENUMERATOR(name, number) name = number,
enum DataType { ASC_SIM_DATA_TYPES(ASC_SIM_TYPE_ENUMERATOR) };
enum Format { ASC_SIM_FORMATS(ASC_SIM_FORMAT_ENUMERATOR) };

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;

inline constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649;
inline constexpr graphStatus GRAPH_NULL_PTR = 50331538, GRAPH_PARAM_OUT_OF_RANGE = 50331644;
inline constexpr Status SUCCESS = GRAPH_SUCCESS, FAILED = GRAPH_FAILED;
inline constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
inline constexpr int32_t kDataTypeSizeBitOffset = 1000;

constexpr int bits_of(DataType type) {
#define ASC_SIM_BITS_CASE(name, number, bits) \
    case name: return bits;
    switch (type) { ASC_SIM_DATA_TYPES(ASC_SIM_BITS_CASE) }
    return 0;
}

// In bytes. A type of less than a byte gives its bits plus kDataTypeSizeBitOffset, and one without a size gives -1.
constexpr int GetSizeByDataType(DataType type) {
    const int bits = bits_of(type);
    return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

constexpr int64_t GetSizeInBytes(int64_t count, DataType type) {
    return count < 0 || bits_of(type) == 0 ? -1 : (count * bits_of(type) + 7) / 8;
}

constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
constexpr int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xFFFF; }

// The shape that the library's tiling functions take. A tiling context has gert::Shape instead.
class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

    size_t GetDimNum() const { return dims_.size(); }
    int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
    std::vector<int64_t> GetDims() const { return dims_; }

    graphStatus SetDim(size_t axis, int64_t length) {
        if (axis >= dims_.size()) {
            return GRAPH_FAILED;
        }
        dims_[axis] = length;
        return GRAPH_SUCCESS;
    }

    // Unlike gert::Shape, it gives 0 if there are no axes.
    int64_t GetShapeSize() const {
        int64_t size = !dims_.empty();
        for (int64_t length : dims_) {
            size *= length;
        }
        return size;
    }

private:
    std::vector<int64_t> dims_;
};

}  // namespace ge

#ifndef ASC_SIM_HOST_CODE
#define ASC_SIM_USING(name, ...) using ge::name;
ASC_SIM_DATA_TYPES(ASC_SIM_USING)
ASC_SIM_FORMATS(ASC_SIM_USING)
#endif
