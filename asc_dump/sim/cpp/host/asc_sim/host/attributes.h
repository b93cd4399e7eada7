// The values of an operator's attributes, by their position in its definition.
#pragma once

#include "asc_sim/host/types.h"

namespace gert {

class ContinuousVector {
public:
    ContinuousVector(const void* items, size_t size) : items_(items), size_(size) {}
    size_t GetSize() const { return size_; }
    size_t GetCapacity() const { return size_; }
    const void* GetData() const { return items_; }

private:
    const void* items_;
    size_t size_;
};

template <class T>
struct TypedContinuousVector : ContinuousVector {
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

struct ContinuousVectorVector : ContinuousVector {
    const ContinuousVector* Get(size_t index) const {
        return index < GetSize() ? static_cast<const ContinuousVector*>(GetData()) + index : nullptr;
    }
};

class RuntimeAttrs {
public:
    std::vector<const void*> values;

    size_t GetAttrNum() const { return values.size(); }

    // As on a device, nothing checks that T is the attribute's type.
    template <class T>
    const T* GetAttrPointer(size_t index) const {
        return index < values.size() ? static_cast<const T*>(values[index]) : nullptr;
    }

    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    auto GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
    auto GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
    auto GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }
};

}  // namespace gert
