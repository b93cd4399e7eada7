// The macros with which host code defines tiling data. Each field notes its name and place as it is constructed,
// and the build generates the kernel's struct from those notes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "securec.h"

namespace optiling {

// Each field is aligned to its own size. A nested struct and the total are aligned to 8 bytes.
class TilingDef {
public:
    struct Field {
        const char* name;
        std::string type;  // as a kernel spells it
        size_t offset;
        size_t item_size;
        size_t count;      // 0 unless it is an array
        ptrdiff_t member;  // 0 unless it is a struct: from this object to that one, which stays true in a copy
    };

    size_t GetDataSize() const { return aligned(own_bytes_.size(), 8); }
    const char* GetTilingClassName() const { return class_name_; }

    void SaveToBuffer(void* buffer, size_t capacity) const {
        if (capacity < GetDataSize()) {
            std::fprintf(stderr, "SaveToBuffer: %s has %zu bytes, and the buffer %zu\n", class_name_, GetDataSize(),
                         capacity);
            return;
        }
        if (outer_bytes_) {  // as in the vendor's class, the fields are where they belong already
            return;
        }
        std::memset(buffer, 0, GetDataSize());
        std::memcpy(buffer, own_bytes_.data(), own_bytes_.size());
        for (const Field& field : fields_) {
            if (field.member) {
                struct_of(field).SaveToBuffer(static_cast<uint8_t*>(buffer) + field.offset, field.item_size);
            }
        }
    }

    // From now on the fields lie in `buffer`.
    void SetDataPtr(void* buffer) {
        outer_bytes_ = static_cast<uint8_t*>(buffer);
        for (const Field& field : fields_) {
            if (field.member && buffer) {
                struct_of(field).SetDataPtr(outer_bytes_ + field.offset);
            }
        }
    }

    const std::vector<Field>& fields() const { return fields_; }
    TilingDef& struct_of(const Field& field) const { return *(TilingDef*)((const char*)this + field.member); }

protected:
    explicit TilingDef(const char* class_name) : class_name_(class_name) {}

    template <class T>
    size_t add_field(const char* name, const char* spelling, size_t count) {
        return append({name, kernel_type<T>(spelling), aligned(own_bytes_.size(), sizeof(T)), sizeof(T), count, 0});
    }

    size_t add_struct(const char* name, const TilingDef& member) {
        const ptrdiff_t distance = (const char*)&member - (const char*)this;
        return append({name, member.class_name_, GetDataSize(), member.GetDataSize(), 0, distance});
    }

    template <class T>
    T* field_at(size_t offset) const {
        return (T*)((outer_bytes_ ? outer_bytes_ : own_bytes_.data()) + offset);
    }

private:
    static size_t aligned(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

    // Host code may use an alias that the kernel lacks.
    template <class T>
    static std::string kernel_type(const char* spelling) {
        if constexpr (std::is_enum_v<T>) {
            return kernel_type<std::underlying_type_t<T>>(spelling);
        } else if constexpr (std::is_same_v<T, bool>) {
            return "bool";
        } else if constexpr (std::is_integral_v<T>) {
            return (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T)) + "_t";
        } else if constexpr (std::is_floating_point_v<T>) {
            return sizeof(T) == 4 ? "float" : "double";
        } else {
            return spelling;
        }
    }

    size_t append(const Field& field) {
        fields_.push_back(field);
        own_bytes_.resize(field.offset + field.item_size * (field.count ? field.count : 1));
        return field.offset;
    }

    const char* class_name_;
    std::vector<Field> fields_;
    std::vector<uint8_t> own_bytes_;
    uint8_t* outer_bytes_ = nullptr;
};

}  // namespace optiling

namespace asc_sim {

// The registered classes, as a chain. A name is an operator's type, or that with `_` and a tiling key.
struct TilingClass {
    static inline const TilingClass* last = nullptr;

    const char* name;
    const optiling::TilingDef& (*example)();
    const TilingClass* previous = std::exchange(last, this);
};

template <class Tiling>
const optiling::TilingDef& example_of() {
    static const Tiling tiling;
    return tiling;
}

}  // namespace asc_sim

#define ASC_SIM_PASTE(a, b) a##b
#define ASC_SIM_NUMBERED(name, number) ASC_SIM_PASTE(name, number)
#define ASC_SIM_UNIQUE(name) ASC_SIM_NUMBERED(name, __COUNTER__)

// clang-format off
#define BEGIN_TILING_DATA_DEF(Name) \
    class Name : public ::optiling::TilingDef { \
    public: \
        Name() : TilingDef(#Name) {} \
        explicit Name(void* buffer) : Name() { SetDataPtr(buffer); }

#define TILING_DATA_FIELD_DEF(Type, name) \
    void set_##name(Type value) { *TilingDef::field_at<Type>(name##_offset_) = value; } \
    Type get_##name() const { return *TilingDef::field_at<Type>(name##_offset_); } \
    size_t name##_offset_ = TilingDef::add_field<Type>(#name, #Type, 0);

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name) \
    void set_##name(const Type* values) { std::memmove(get_##name(), values, (count) * sizeof(Type)); } \
    Type* get_##name() const { return TilingDef::field_at<Type>(name##_offset_); } \
    size_t name##_offset_ = TilingDef::add_field<Type>(#name, #Type, count);

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
    Type name; \
    size_t name##_offset_ = TilingDef::add_struct(#name, name);

#define END_TILING_DATA_DEF };

#define REGISTER_TILING_DATA_CLASS(op, Name) \
    static const ::asc_sim::TilingClass ASC_SIM_UNIQUE(asc_sim_class_){#op, ::asc_sim::example_of<Name>};
// clang-format on
