// Shapes and tensors, as the contexts of tiling and inference give them.
#pragma once

#include "asc_sim/host/types.h"

namespace gert {

struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

    Shape() = default;
    Shape(const std::initializer_list<int64_t>& lengths) {
        for (int64_t length : lengths) {
            AppendDim(length);
        }
    }

    // What InferShape finds in an output. It looks like a scalar, but is none until the function has made it one.
    static Shape open() {
        Shape shape;
        shape.was_given_rank_ = false;
        return shape;
    }
    bool is_open() const { return rank_ == 0 && !was_given_rank_; }

    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) {
        rank_ = rank;
        was_given_rank_ = true;
    }
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { SetDimNum(0); }

    // As in the vendor's class, an axis past the rank is no error.
    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? lengths_[axis] : kInvalidDimValue; }
    const int64_t& operator[](size_t axis) const { return lengths_[axis]; }
    int64_t& operator[](size_t axis) { return lengths_[axis]; }

    // The vendor's class also raises the rank only to `axis`, which is one short of covering it.
    void SetDim(size_t axis, int64_t length) {
        if (axis < kMaxDimNum) {
            lengths_[axis] = length;
            rank_ = std::max(rank_, axis);
        }
    }

    Shape& AppendDim(int64_t length) {
        if (rank_ < kMaxDimNum) {
            lengths_[rank_++] = length;
        }
        return *this;
    }

    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (size_t axis = 0; axis < rank_; ++axis) {
            if (__builtin_mul_overflow(size, lengths_[axis], &size)) {
                return kInvalidDimValue;
            }
        }
        return size;
    }

    bool operator==(const Shape& other) const {
        return std::equal(lengths_, lengths_ + rank_, other.lengths_, other.lengths_ + other.rank_);
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    size_t rank_ = 0;
    int64_t lengths_[kMaxDimNum] = {};
    bool was_given_rank_ = true;
};

// Tensors are contiguous here, so none has strides.
struct Stride : Shape {
    int64_t GetStride(size_t axis) const { return GetDim(axis); }
    void SetStride(size_t axis, int64_t stride) { SetDim(axis, stride); }
    void AppendStride(int64_t stride) { AppendDim(stride); }
};

struct StorageShape {
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin_(origin), storage_(storage) {}

    const Shape& GetShape() const { return origin_; }
    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }

    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_, storage_;
};

// No tensor is converted before a launch here, so it is stored in the format that it came in.
struct StorageFormat {
    ge::Format format = ge::FORMAT_ND;

    ge::Format GetOriginFormat() const { return format; }
    ge::Format GetStorageFormat() const { return format; }
    bool operator==(const StorageFormat& other) const { return format == other.format; }
    bool operator!=(const StorageFormat& other) const { return format != other.format; }
};

class CompileTimeTensorDesc {
public:
    CompileTimeTensorDesc(ge::DataType type = ge::DT_UNDEFINED, ge::Format format = ge::FORMAT_ND)
        : type_(type), format_{format} {}

    ge::DataType GetDataType() const { return type_; }
    void SetDataType(ge::DataType type) { type_ = type; }
    const StorageFormat& GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.format; }
    ge::Format GetStorageFormat() const { return format_.format; }

private:
    ge::DataType type_;
    StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
public:
    Tensor() = default;

    // `values` is null unless the operator has declared that its host code reads them.
    Tensor(ge::DataType type, ge::Format format, const Shape& shape, void* values)
        : CompileTimeTensorDesc(type, format), values_(values) {
        shape_.MutableOriginShape() = shape_.MutableStorageShape() = shape;
    }

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }

    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }

    const void* GetAddr() const {
        has_given_null |= !values_;
        return values_;
    }

    template <class T>
    const T* GetData() const {
        return static_cast<const T*>(GetAddr());
    }

    template <class T>
    T* GetData() {
        return (T*)GetAddr();
    }

    static inline bool has_given_null = false;  // for any tensor; it is then the likely cause of a crash

private:
    StorageShape shape_;
    void* values_ = nullptr;
};

template <class T>
class Range {
public:
    Range(T* least = nullptr, T* most = nullptr) : least_(least), most_(most) {}
    const T* GetMin() const { return least_; }
    const T* GetMax() const { return most_; }
    T* GetMin() { return least_; }
    T* GetMax() { return most_; }
    void SetMin(T* least) { least_ = least; }
    void SetMax(T* most) { most_ = most; }

private:
    T *least_, *most_;
};

using TensorRange = Range<Tensor>;

}  // namespace gert
