// DataCopy and DataCopyPad.
#include "vector/numbers.h"
#include "vector/transfer.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

constexpr int64_t most_rows = 4095, longest_padded_row = (1 << 21) - 1;

int64_t whole_blocks(int64_t size) { return (size + block_size - 1) / block_size * block_size; }
bool is_padded(const Rows& rows) { return rows.form == Rows::padded || rows.form == Rows::compact; }

// Returns the rows that a device would move. Those with no gap between them become one.
Rows checked(const Call& call, Rows rows) {
    int64_t element_size = size_of(1, rows.type);
    if (rows.form == Rows::counted && rows.length % block_size) {
        if (process.settings.checks) {
            report("count rounded down", call.origin()).number("size", rows.length).number("unit", element_size);
        }
        rows.length -= rows.length % block_size;
    }
    if (rows.form == Rows::compact && Unit::is_910b()) {
        call.unit.refuse("PaddingMode::Compact", call.pipe);
    }
    call.require("blockCount", rows.count, 0, most_rows);
    if (is_padded(rows)) {
        call.require("blockLen", rows.length, 0, longest_padded_row);
        if (rows.length % element_size && process.settings.checks) {
            report("part of an element", call.origin()).number("size", rows.length).number("unit", element_size);
        }
    }
    rows.count = rows.length ? rows.count : 0;
    if (!is_padded(rows) && rows.count && !rows.source_gap && !rows.target_gap) {
        rows.length *= std::exchange(rows.count, 1);
    }
    return rows;
}

// A loop with no count of its own may be waiting for what it copies.
bool may_poll(Unit& unit, const Rows& rows) {
    constexpr int64_t most_flag_bytes = 4096;
    const Frame* loop = unit.scalar.calls.innermost_loop();
    return loop && loop->is_open_ended && rows.count == 1 && rows.length <= most_flag_bytes &&
           unit.modes.inward_loops.inner.count * unit.modes.inward_loops.outer.count == 1;
}

// `copy` gets the offsets in the source and the target of each turn of the loops.
template <typename Copy>
void for_each_turn(const CopyLoops& loops, Copy copy) {
    for (int64_t outer = 0; outer < loops.outer.count; ++outer) {
        for (int64_t inner = 0; inner < loops.inner.count; ++inner) {
            copy(outer * loops.outer.source_stride + inner * loops.inner.source_stride,
                 outer * loops.outer.target_stride + inner * loops.inner.target_stride);
        }
    }
}

// What fills a padded row's pads, and the rest of its last block.
class Filler {
public:
    Filler(Call& call, const View& target, const Rows& rows, const Padding& padding)
        : call_(call), target_(target), element_size_(std::min(widest, size_of(1, rows.type))) {
        std::optional<Scalar>& kept = call.unit.modes.pad_value;
        if (kept && padding.has_value) {  // a device has one register for both
            kept = padding.value;
        }
        bool has_pad = padding.left || padding.right;
        value_ = padding.has_value && (has_pad || !Unit::is_910b()) ? padding.value : kept;
        repeats_first_ = !value_ && !has_pad;
    }

    // `first` is the offset of the row's first element.
    void fill(int64_t offset, int64_t size, int64_t first) const {
        if (size <= 0) {
            return;
        }
        Scalar value = value_.value_or(Scalar{~uint64_t(0) / 0xFF * poison});
        if (repeats_first_) {
            std::memcpy(&value.bits, target_.data() + first, element_size_);
        }
        char bytes[3 * block_size];
        for (int64_t i = 0; i < size; ++i) {
            bytes[i] = value.bits >> 8 * ((offset + i) % element_size_);
        }
        std::memcpy(call_.write(target_, offset, size, bytes), bytes, size);
        target_.set_defined(offset, size, repeats_first_ ? target_.is_defined(first, element_size_) : bool(value_));
    }

private:
    static constexpr size_t widest = 4;  // a device copies an element of 64 bits as two of 32

    Call& call_;
    const View& target_;
    int64_t element_size_;
    std::optional<Scalar> value_;
    bool repeats_first_;
};

}  // namespace

void copy_in(const Local& tensor, const void* source, const Rows& asked, const Padding& padding) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    bool could_be_poll = may_poll(unit, asked);
    if (const Buffer* buffer = could_be_poll ? device.arena.near(reinterpret_cast<uintptr_t>(source)) : nullptr) {
        unit.check_as_plain_read();
        unit.core.note_poll(unit.scalar, *buffer, reinterpret_cast<uintptr_t>(source));
    }
    Call call(unit, Pipe::MTE2);
    Rows rows = checked(call, asked);
    bool is_compact = rows.form == Rows::compact;
    int64_t element_size = size_of(1, rows.type);
    int64_t left = is_compact ? 0 : padding.left * element_size, right = is_compact ? 0 : padding.right * element_size;
    call.require("leftPadding, in bytes,", left, 0, block_size);
    call.require("rightPadding, in bytes,", right, 0, block_size);
    View target = call.view(tensor, element_size);
    Transfer transfer(call, source, rows.type);
    Filler filler(call, target, rows, padding);

    int64_t filled_length = is_compact ? rows.length : whole_blocks(left + rows.length + right);
    int64_t pitch = filled_length + (is_compact ? 0 : rows.target_gap);
    for_each_turn(unit.modes.inward_loops, [&](int64_t from, int64_t to) {
        for (int64_t row = 0; row < rows.count; ++row) {
            int64_t start = to + row * pitch, first = start + left, end = first + rows.length;
            transfer.load(target, first, from + row * (rows.length + rows.source_gap), rows.length, could_be_poll);
            filler.fill(start, left, first);
            bool is_last = row == rows.count - 1;
            filler.fill(end, (is_compact && is_last ? whole_blocks(end) : start + filled_length) - end, first);
        }
    });
}

void copy_out(void* target, const Local& tensor, const Rows& asked) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::MTE3);
    Rows rows = checked(call, asked);
    View source = call.view(tensor, size_of(1, rows.type));
    Transfer transfer(call, target, rows.type);
    int64_t pitch = rows.form == Rows::compact ? rows.length : whole_blocks(rows.length) + rows.source_gap;
    for_each_turn(call.unit.modes.outward_loops, [&](int64_t from, int64_t to) {
        for (int64_t row = 0; row < rows.count; ++row) {
            transfer.store(to + row * (rows.length + rows.target_gap), source, from + row * pitch, rows.length,
                           is_padded(rows));
        }
    });
}

void copy_within(const Local& target, const Local& source, const Rows& asked) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    Rows rows = checked(call, asked);
    View to = call.view(target, size_of(1, rows.type)), from = call.view(source, size_of(1, rows.type));
    for (int64_t row = 0; row < rows.count; ++row) {
        int64_t to_offset = row * (rows.length + rows.target_gap), from_offset = row * (rows.length + rows.source_gap);
        const char* bytes = call.read(from, from_offset, rows.length);
        std::memmove(call.write(to, to_offset, rows.length), bytes, rows.length);
        to.copy_defined(to_offset, from, from_offset, rows.length);
    }
}

void fill_global(void* target, Type type, Scalar value, uint64_t count) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.wait_inside_call({Pipe::V, Pipe::MTE3});
    Call call(unit, Pipe::MTE3);
    Transfer transfer(call, target, type);
    alignas(uint64_t) char bytes[16 << 10];
    size_t element_size = size_of(1, type), size = size_of(count, type);
    fill(bytes, value, element_size, std::min(size, sizeof bytes) / element_size);
    for (size_t done = 0; done < size; done += sizeof bytes) {
        transfer.store(done, bytes, std::min(sizeof bytes, size - done));
    }
}

void set_copy_loops(bool is_inward, const CopyLoops& loops) {
    constexpr int64_t most = (1 << 21) - 1, most_in_global = (int64_t(1) << 40) - 1;
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (Unit::is_910b()) {
        unit.refuse("loop mode for copies");
    }
    for (const CopyLoop& loop : {loops.inner, loops.outer}) {
        unit.require("a loop's size", loop.count, 0, most);
        if (loop.count > 1) {
            int64_t in_ub = is_inward ? loop.target_stride : loop.source_stride;
            unit.require("a loop's stride in UB", in_ub, 0, most);
            unit.require_multiple("a loop's stride in UB", in_ub, block_size);
            unit.require("a loop's stride in GM", is_inward ? loop.source_stride : loop.target_stride, 0,
                         most_in_global);
        }
    }
    (is_inward ? unit.modes.inward_loops : unit.modes.outward_loops) = loops;
}

void set_pad_value(Scalar value) { Unit::calling_from(ASC_SIM_CALLER).modes.pad_value = value; }
void set_accumulation(Accumulation kind) { Unit::calling_from(ASC_SIM_CALLER).modes.accumulation = kind; }
void set_accumulation_type(Type type) { Unit::calling_from(ASC_SIM_CALLER).modes.accumulation_type = type; }

}  // namespace asc_sim::vector
