#include "library/values.h"

namespace asc_sim::library {

using vector::chunk_size;

template <typename Number>
Values<Number> decode(const void* elements, Type type, size_t count) {
    Values<Number> values(count);
    for (size_t done = 0; done < count; done += chunk_size) {
        size_t size = std::min(chunk_size, count - done);
        const char* from = static_cast<const char*>(elements) + size_of(done, type);
        if (is_float(type)) {
            float wide[chunk_size];
            widen(wide, from, type, size);
            std::copy_n(wide, size, &values[done]);
        } else {
            int64_t wide[chunk_size];
            widen(wide, from, type, size);
            std::transform(wide, wide + size, &values[done],
                           [&](int64_t bits) { return type == Type::uint64 ? Number(uint64_t(bits)) : Number(bits); });
        }
    }
    return values;
}

template <typename Number>
void encode(void* elements, Type type, const Values<Number>& values) {
    for (size_t done = 0; done < values.size(); done += chunk_size) {
        size_t size = std::min(chunk_size, values.size() - done);
        char* to = static_cast<char*>(elements) + size_of(done, type);
        auto narrow_through = [&](auto* wide) {
            std::transform(&values[done], &values[done] + size, wide, [](auto value) { return value.number; });
            vector::narrow(to, type, wide, size);
        };
        float floats[chunk_size];
        int64_t integers[chunk_size];
        is_float(type) ? narrow_through(floats) : narrow_through(integers);
    }
}

template Values<double> decode(const void*, Type, size_t);
template Values<Integer> decode(const void*, Type, size_t);
template void encode(void*, Type, const Values<double>&);
template void encode(void*, Type, const Values<Integer>&);

}  // namespace asc_sim::library
