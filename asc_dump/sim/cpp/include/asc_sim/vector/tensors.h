// LocalTensor and GlobalTensor: views of UB and of global memory.
#pragma once

#include <initializer_list>

#include "asc_sim/vector/names.h"

namespace AscendC {

using TTagType = int32_t;

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

struct ShapeInfo {
    static constexpr uint8_t most_dimensions = 8;

    ASC_SIM_PURE ShapeInfo() {}
    ShapeInfo(uint8_t rank, const uint32_t extents[], DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, extents, rank, extents, format) {}
    ShapeInfo(uint8_t rank, const uint32_t extents[], uint8_t original_rank, const uint32_t original[],
              DataFormat format)
        : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
        for (int axis = 0; axis < most_dimensions; ++axis) {
            shape[axis] = axis < rank ? extents[axis] : 0;
            originalShape[axis] = axis < original_rank ? original[axis] : 0;
        }
    }

    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[most_dimensions], originalShape[most_dimensions];
    DataFormat dataFormat = DataFormat::ND;
};

#define ASCENDC_SHAPE(rank, ...) rank, std::initializer_list<uint32_t>{__VA_ARGS__}.begin()

inline uint64_t GetShapeSize(const ShapeInfo& info) {
    uint64_t size = 1;
    for (int axis = 0; axis < info.shapeDim; ++axis) {
        size *= info.shape[axis];
    }
    return size;
}

// The vendor's tensors can wrap their element type in a trait. Here PrimT is the type itself.
template <typename T>
using PrimT = T;

template <typename T>
class LocalTensor {
public:
    using PrimType = T;

    ASC_SIM_PURE LocalTensor() {}
    ASC_SIM_PURE_COPIES(LocalTensor);
    LocalTensor(TPosition position, uint32_t address, uint32_t count)
        : LocalTensor(asc_sim::vector::tensor_at(address, bytes_of(count), is_in_ub(position)), bytes_of(count),
                      position) {}
    ASC_SIM_PURE LocalTensor(const asc_sim::vector::Local& place, uint32_t bytes, TPosition position)
        : local(place), bytes_(bytes), position_(position) {}

    // For `sum = a + b`, as vector/operators.h makes it.
    template <typename Expression, typename = typename Expression::Pending>
    void operator=(const Expression& expression) const {
        expression.store_in(*this);
    }

    // It is a pointer here, and on a device an offset into UB. That offset is its low 32 bits.
    uint64_t GetPhyAddr() const { return reinterpret_cast<uint64_t>(local.data); }
    uint64_t GetPhyAddr(uint32_t index) const { return GetPhyAddr() + bytes_of(index); }

    T& operator()(uint32_t index) const {
        asc_sim::vector::note_local_element(local, bytes_of(index), sizeof(T));
        return *reinterpret_cast<T*>(local.data + bytes_of(index));
    }

    T GetValue(uint32_t index) const {
        if constexpr (std::is_same_v<T, int4b_t>) {
            return (*this)(index).storage >> index % 2 * 4;
        }
        return (*this)(index);
    }

    template <typename Value>
    void SetValue(uint32_t index, Value value) const {
        if constexpr (std::is_same_v<T, int4b_t>) {
            asc_sim::vector::set_half_byte(local, index, T(value).storage);
        } else {
            (*this)(index) = static_cast<T>(value);
        }
    }

    ASC_SIM_PURE LocalTensor operator[](uint32_t index) const {
        // An offset wraps at 32 bits, as on a device, so an index of -1 steps back.
        int32_t offset = bytes_of(index);
        asc_sim::vector::Local start = local;
        start.data += offset;
        return {start, bytes_ - offset, position_};
    }

    template <typename U>
    ASC_SIM_PURE LocalTensor<U> ReinterpretCast() const {
        return {local, bytes_, position_};
    }

    uint32_t GetSize() const { return uint64_t(bytes_) * 8 / asc_sim::vector::element_bits<T>; }
    uint32_t GetLength() const { return bytes_; }
    void SetSize(uint32_t count) { bytes_ = bytes_of(count); }
    void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
    int32_t GetPosition() const { return int32_t(position_); }
    void SetShapeInfo(const ShapeInfo& info) { shape_ = info; }
    ShapeInfo GetShapeInfo() const { return shape_; }
    void SetUserTag(TTagType tag) { asc_sim::vector::set_tag(local, tag); }
    TTagType GetUserTag() const { return asc_sim::vector::get_tag(local); }

    template <typename U>
    void SetAddrWithOffset(const LocalTensor<U>& other, uint32_t index) {
        *this = other[index].template ReinterpretCast<T>();
    }

    asc_sim::vector::Local local;

private:
    ASC_SIM_PURE static uint64_t bytes_of(uint64_t count) { return count * asc_sim::vector::element_bits<T> / 8; }

    uint32_t bytes_ = 0;
    TPosition position_ = TPosition::VECCALC;
    ShapeInfo shape_;
};

template <typename T>
class GlobalTensor {
public:
    using PrimType = T;

    ASC_SIM_PURE GlobalTensor() {}
    ASC_SIM_PURE_COPIES(GlobalTensor);
    ASC_SIM_PURE GlobalTensor(T* data, uint64_t size) : data_(data), size_(size) {}

    void SetGlobalBuffer(T* buffer, uint64_t size = 0) { data_ = buffer, size_ = size; }
    uint64_t GetSize() const { return size_; }
    ASC_SIM_PURE const T* GetPhyAddr() const { return data_; }
    ASC_SIM_PURE T* GetPhyAddr(uint64_t index) const { return data_ + index / per_object; }

    T& operator()(uint64_t index) const {
        asc_sim::vector::note_global_element(data_ + index);
        return data_[index];
    }

    T GetValue(uint64_t index) const { return (*this)(index); }

    // Unlike the other accesses to an element, the compiler does not synchronise this one.
    void SetValue(uint64_t index, T value) const { data_[index] = value; }

    ASC_SIM_PURE GlobalTensor operator[](uint64_t index) const {
        return {GetPhyAddr(index), size_ > index ? size_ - index : 0};
    }

    template <typename U>
    GlobalTensor<U> ReinterpretCast() const {
        return {reinterpret_cast<U*>(data_), size_ * sizeof(T) / sizeof(U)};
    }

    void SetShapeInfo(const ShapeInfo& info) { shape_ = info; }
    ShapeInfo GetShapeInfo() const { return shape_; }

    // The L2 cache changes no result.
    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode) {}

private:
    static constexpr uint64_t per_object = asc_sim::vector::element_bits<T> == 4 ? 2 : 1;

    T* data_ = nullptr;
    uint64_t size_ = 0;
    ShapeInfo shape_;
};

// Hands out UB from its start. Unlike InitBuffer, it does not round a size up.
template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
public:
    static_assert(memory == Hardware::UB, "asc-dump: this needs the cube unit");

    uint32_t GetCurAddr() const { return next_; }

    template <TPosition position, typename T>
    LocalTensor<T> Alloc(uint32_t count) {
        LocalTensor<T> tensor(position, next_, count);
        next_ += tensor.GetLength();
        return tensor;
    }

    template <TPosition position, typename T, uint32_t count>
    LocalTensor<T> Alloc() {
        return Alloc<position, T>(count);
    }

    template <typename T>
    LocalTensor<T> Alloc(uint32_t count) {
        return Alloc<TPosition::VECCALC, T>(count);
    }

    template <typename T, uint32_t count>
    LocalTensor<T> Alloc() {
        return Alloc<TPosition::VECCALC, T>(count);
    }

private:
    uint32_t next_ = 0;
};

}  // namespace AscendC
