// The list of tensors that an operator with a dynamic input receives.
#pragma once

#include "asc_sim/vector/tensors.h"

namespace AscendC {

template <class T>
class TensorDesc {
public:
    // Where ListTensorDesc::GetDesc is to put the extents.
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
    T* GetDataPtr() const { return data_; }

    // As on the device, the tensor's size is here in bytes.
    GlobalTensor<T> GetDataObj() const {
        uint64_t size = sizeof(T);
        for (uint32_t axis = 0; axis < rank_; ++axis)
            size *= shape_[axis];
        return {data_, size};
    }

private:
    friend class ListTensorDesc;
    uint64_t* shape_ = nullptr;
    T* data_ = nullptr;
    uint32_t rank_ = 0, index_ = 0;
};

// A list is made of 64-bit words: the offset in bytes of its pointers; then for each tensor a head and its extents;
// then the pointers. A head has the rank in its low half. In its high half, the first has the count of tensors, or
// else each has its own index. With a rank of 0 there is only one head, and one word after it.
class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* data, uint32_t /*length*/ = ~0u, uint32_t /*count*/ = ~0u)
        : words_(static_cast<const uint64_t*>(data)) {}
    void Init(void* data, uint32_t length = ~0u, uint32_t count = ~0u) { *this = {data, length, count}; }

    uint32_t GetSize() const {
        const uint32_t count = words_[1] >> 32;
        return count ? count : (*(pointers() - (rank() ? rank() + 1 : 2)) >> 32) + 1;
    }

    template <class T>
    T* GetDataPtr(uint32_t index) const {
        return reinterpret_cast<T*>(pointers()[index]);
    }

    template <class T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
        desc.data_ = GetDataPtr<T>(index);
        desc.rank_ = rank();
        desc.index_ = index;
        const uint64_t* extents = words_ + 2 + index * (rank() + 1);
        for (uint32_t axis = 0; desc.shape_ && axis < rank(); ++axis)
            desc.shape_[axis] = extents[axis];
    }

private:
    uint32_t rank() const { return static_cast<uint32_t>(words_[1]); }
    const uint64_t* pointers() const { return words_ + words_[0] / sizeof(uint64_t); }

    const uint64_t* words_ = nullptr;
};

}  // namespace AscendC
