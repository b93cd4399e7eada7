#include "moves/cargo.h"

namespace asc_sim::vector {
namespace {

template <size_t size>
void pick_each(char* to, const char* from, const Cargo::Indices& indices) {
    for (uint32_t index : indices) {
        std::memcpy(to, from + index * size, size);
        to += size;
    }
}

std::vector<char> pick(const std::vector<char>& from, const Cargo::Indices& indices, size_t size) {
    std::vector<char> to(from.empty() ? 0 : indices.size() * size);
    if (!to.empty()) {
        auto loop = size == 1   ? pick_each<1>
                    : size == 2 ? pick_each<2>
                    : size == 4 ? pick_each<4>
                    : size == 8 ? pick_each<8>
                                : pick_each<block_size>;
        loop(to.data(), from.data(), indices);
    }
    return to;
}

}  // namespace

void Cargo::load(Call& call, const View& source, int64_t offset, size_t size) {
    call.read(source, offset, size);
    load_unchecked(source, offset, size);
}

void Cargo::load(const Transfer& transfer, int64_t global_offset, size_t size) {
    std::optional<Range> source = transfer.check_read(global_offset, size);
    if (!source) {
        return append(transfer.address_of(global_offset), size);
    }
    append_from(source->buffer, source->offset, source->size);
    if (source->size < size) {
        append_undefined(size - source->size);
    }
}

void Cargo::load_unchecked(const View& source, int64_t offset, size_t size) {
    append_from(source.buffer(), source.start() + offset, size);
}

void Cargo::append_from(const Buffer& buffer, size_t start, size_t size) {
    size_t own_start = bytes_.size(), end = start + size;
    append(buffer.data() + start, size);
    const DefinedBytes& defined = buffer.defined;
    for (size_t from = defined.find(false, start, size); from < end;) {
        size_t to = defined.find(true, from, end - from);
        undefine(own_start + from - start, to - from);
        from = defined.find(false, to, end - to);
    }
}

void Cargo::append(const void* bytes, size_t size) {
    bytes_.insert(bytes_.end(), static_cast<const char*>(bytes), static_cast<const char*>(bytes) + size);
    if (!is_undefined_.empty()) {
        is_undefined_.resize(bytes_.size());
    }
}

void Cargo::append_undefined(size_t size) {
    bytes_.insert(bytes_.end(), size, poison);
    undefine(bytes_.size() - size, size);
}

Cargo Cargo::picked(const Indices& indices, size_t element_size) const {
    Cargo result;
    result.bytes_ = pick(bytes_, indices, element_size);
    result.is_undefined_ = pick(is_undefined_, indices, element_size);
    return result;
}

void Cargo::unload(Call& call, const View& target, int64_t offset, size_t size) {
    if (!size) {
        return;
    }
    size_t start = std::exchange(unloaded_, unloaded_ + size);
    std::memcpy(call.write(target, offset, size), data() + start, size);
    if (is_undefined_.empty()) {
        return target.set_defined(offset, size, true);
    }
    const char *first = is_undefined_.data() + start, *end = first + size;
    for (const char *from = first, *to; from < end; from = to) {
        to = std::find(from, end, !*from);
        target.set_defined(offset + (from - first), to - from, !*from);
    }
}

bool Cargo::is_defined(size_t offset, size_t size) const {
    return is_undefined_.empty() || !std::memchr(is_undefined_.data() + offset, true, size);
}

void Cargo::undefine(size_t offset, size_t size) {
    is_undefined_.resize(bytes_.size());
    std::fill_n(is_undefined_.begin() + offset, size, true);
}

Cargo::Indices transposing(size_t rows, size_t columns) {
    Cargo::Indices indices(rows * columns);
    for (size_t column = 0; column < columns; ++column) {
        for (size_t row = 0; row < rows; ++row) {
            indices[column * rows + row] = row * columns + column;
        }
    }
    return indices;
}

}  // namespace asc_sim::vector
