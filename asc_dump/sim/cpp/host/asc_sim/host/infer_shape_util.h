// Ready-made shape inference for element-wise, broadcasting and reducing operators. Every shape is known here.
#pragma once

#include "asc_sim/host/const_util.h"
#include "asc_sim/host/shape_util.h"

namespace Ops::Base {

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
        *context->GetOutputShape(output) = *context->GetInputShape(0);
    }
    return ge::GRAPH_SUCCESS;
}

inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
    std::vector<int64_t> from_last;
    for (const gert::Shape* shape : shapes) {
        from_last.resize(std::max(from_last.size(), shape->GetDimNum()), 1);
        for (size_t back = 0; back < shape->GetDimNum(); ++back) {
            const int64_t length = shape->GetDim(shape->GetDimNum() - 1 - back);
            if (from_last[back] == 1) {
                from_last[back] = length;
            } else if (length != 1 && length != from_last[back]) {
                ASC_SIM_LOG("the shapes ", ToString(shapes), " cannot be broadcast");
                return false;
            }
        }
    }
    result->SetDimNum(from_last.size());
    std::copy(from_last.rbegin(), from_last.rend(), &(*result)[0]);
    return true;
}

inline bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result) {
    return BroadcastShape({first, second}, result);
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
    std::vector<const gert::Shape*> shapes;
    for (size_t input = 0; input < inputs; ++input) {
        OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(input));
        shapes.push_back(context->GetInputShape(input));
    }
    return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
    return InferShape4Broadcast(context, 2);
}

template <class T>
ge::graphStatus reduce_axes(gert::Shape shape, const T* axes, int32_t count, bool keeps_axes, gert::Shape& result) {
    const int64_t rank = shape.GetDimNum();
    std::set<int64_t> reduced;
    for (int32_t i = 0; i < count; ++i) {
        if (!CheckAxisBounds(std::max<int64_t>(rank, 1), axes[i])) {
            ASC_SIM_LOG("the shape ", ToString(shape), " has no axis ", axes[i]);
            return ge::GRAPH_FAILED;
        }
        reduced.insert(axes[i] < 0 ? axes[i] + rank : axes[i]);
    }
    result.SetScalar();
    for (int64_t axis = 0; axis < rank; ++axis) {
        if (keeps_axes || !reduced.count(axis)) {
            result.AppendDim(reduced.count(axis) ? 1 : shape[axis]);
        }
    }
    return ge::GRAPH_SUCCESS;
}

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    return reduce_axes(*shape, axes, count, true, *result);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    return reduce_axes(*shape, axes, count, false, *result);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keeps_axes,
                           gert::Shape* result) {
    return reduce_axes(*shape, axes->GetData<T>(), count, keeps_axes, *result);
}

// The second input has the axes, and the first attribute says whether they are kept.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    std::vector<int64_t> axes;
    const bool* keeps_axes = context->GetAttrs()->GetBool(0);
    if (!keeps_axes || !asc_sim::host::read_integers(context->GetInputTensor(1), axes)) {
        return ge::GRAPH_FAILED;
    }
    return reduce_axes(*context->GetInputShape(0), axes.data(), axes.size(), *keeps_axes, *context->GetOutputShape(0));
}

}  // namespace Ops::Base
