// Reading integers from an input whose values the host code depends on.
#pragma once

#include "asc_sim/host/contexts.h"
#include "asc_sim/host/log.h"

namespace asc_sim::host {

// False unless the tensor has values, of an integer type of 32 or 64 bits.
inline bool read_integers(const gert::Tensor* tensor, std::vector<int64_t>& integers) {
    if (!tensor || !tensor->GetAddr()) {
        return false;
    }
    auto take = [&](auto* values) {
        integers.assign(values, values + tensor->GetShapeSize());
        return true;
    };
    switch (tensor->GetDataType()) {
        case ge::DT_INT32: return take(tensor->GetData<int32_t>());
        case ge::DT_UINT32: return take(tensor->GetData<uint32_t>());
        case ge::DT_INT64:
        case ge::DT_UINT64: return take(tensor->GetData<int64_t>());
        default: return false;
    }
}

}  // namespace asc_sim::host

namespace Ops::Base {

using namespace ge;  // operators rely on it

template <class Context, class T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
    std::vector<int64_t> integers;
    if (!asc_sim::host::read_integers(context->GetInputTensor(input), integers) || integers.empty()) {
        return false;
    }
    value = T(integers[0]);
    return true;
}

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
    std::vector<int64_t> integers;
    if (!asc_sim::host::read_integers(context->GetInputTensor(input), integers)) {
        return false;
    }
    shape.SetScalar();
    for (int64_t length : integers) {
        shape.AppendDim(length);
    }
    return true;
}

template <class T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
    const T* values = tensor->GetData<T>();
    shape.SetScalar();
    for (int64_t i = 0; values && i < tensor->GetShapeSize(); ++i) {
        shape.AppendDim(values[i]);
    }
    return values != nullptr;
}

}  // namespace Ops::Base
