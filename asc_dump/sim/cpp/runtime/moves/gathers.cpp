// The calls that move the elements which a tensor of offsets, or a pattern of bits, picks out.
#include "asc_sim/calls/moves.h"
#include "moves/blocks.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

// A tensor of offsets, and the places that they pick out in another tensor.
class Places {
public:
    // Each place has `size` bytes. An offset may be no larger than `most`.
    Places(Call& call, const Local& offsets, const View& tensor, uint32_t base, size_t size, uint32_t most = UINT32_MAX)
        : call_(call),
          offsets_(call.view(offsets, sizeof(uint32_t))),
          tensor_(tensor),
          base_(base),
          size_(size),
          most_(most) {}

    // Reads so many more offsets. One that is undefined picks no place.
    void add(size_t first, size_t count, Access access) {
        auto offsets = reinterpret_cast<const uint32_t*>(call_.read(offsets_, first * word, count * word));
        bool are_all_defined = offsets_.is_defined(first * word, count * word);
        for (size_t i = 0; i < count; ++i) {
            if (!are_all_defined && !offsets_.is_defined((first + i) * word, word)) {
                report_offset("undefined offset", first + i, access);
                places_.push_back(nowhere);
                continue;
            }
            if (offsets[i] > most_) {
                call_.require("an offset for this type", offsets[i], 0, most_);
            }
            // The sum wraps, so that an offset can step back from the base.
            int64_t place = int32_t(base_ + offsets[i]);
            if (place & (size_ - 1)) {
                report_offset("misaligned offset", first + i, access);
                place &= -size_;
            }
            if (place < lowest_ || place + size_ > end_) {
                tensor_.check_bounds(access, place, size_);
                lowest_ = std::min(lowest_, place);
                end_ = std::max(end_, place + size_);
            }
            places_.push_back(place);
        }
    }

    // What the places hold, in the order of their offsets.
    Cargo read() const {
        int64_t start = std::min(lowest_, end_);
        std::vector<char> is_used((end_ - start) / size_);
        Cargo::Indices indices;
        for (int64_t place : places_) {
            indices.push_back(place == nowhere ? is_used.size() : (place - start) / size_);
            if (place != nowhere) {
                is_used[indices.back()] = true;
            }
        }
        for (auto from = is_used.begin(), to = from; from != is_used.end(); from = to) {
            to = std::find(from, is_used.end(), !*from);
            if (*from) {
                call_.read(tensor_, start + (from - is_used.begin()) * size_, (to - from) * size_);
            }
        }
        Cargo span;
        span.load_unchecked(tensor_, is_used.empty() ? 0 : start, end_ - start);
        if (std::count(places_.begin(), places_.end(), nowhere)) {
            span.append_undefined(size_);
        }
        return span.picked(indices, size_);
    }

    // The vendor does not say which of two values for one place wins, so that place is undefined.
    void write(const Cargo& values) const {
        std::vector<char> is_written(std::max<int64_t>(0, end_ - lowest_) / size_);
        Cargo rest = values;
        for (size_t i = 0; i < places_.size(); ++i) {
            int64_t place = places_[i];
            if (place == nowhere) {
                rest.skip(size_);
                continue;
            }
            bool was_written = std::exchange(is_written[(place - lowest_) / size_], true);
            if (was_written && (!tensor_.is_defined(place, size_) ||
                                std::memcmp(tensor_.data() + place, values.data() + i * size_, size_) != 0)) {
                rest.undefine(i * size_, size_);
            }
            rest.unload(call_, tensor_, place, size_);
        }
    }

private:
    static constexpr size_t word = sizeof(uint32_t);
    static constexpr int64_t nowhere = INT64_MIN;

    void report_offset(const char* kind, size_t index, Access access) {
        if (process.settings.checks && std::exchange(reported_, kind) != kind) {
            Event event = report(kind, call_.origin());
            event.number("index", index).number("size", size_).number("is_write", access == Access::write);
            event.number("offset", base_ + reinterpret_cast<const uint32_t*>(offsets_.data())[index]);
        }
    }

    Call& call_;
    View offsets_;
    const View& tensor_;
    uint32_t base_;
    int64_t size_;
    uint32_t most_;
    std::vector<int64_t> places_;
    int64_t lowest_ = INT32_MAX, end_ = INT32_MIN;
    const char* reported_ = nullptr;
};

// The 950 turns the offsets of narrow elements into indices of 16 bits.
uint32_t largest_offset(size_t element_size) {
    return !Unit::is_910b() && element_size <= 2 ? (element_size << 16) - 1 : UINT32_MAX;
}

// A mask has no bits for the 256 lanes of an 8-bit type.
Types types_on_950(const Lanes& lanes) {
    return lanes.kind == Lanes::count ? types::of_whole_bytes : types::of_whole_bytes & ~types::of_8_bits;
}

// Each byte is the same: the even elements, the odd ones, one of each four, or all.
constexpr uint8_t built_in_patterns[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};

}  // namespace

void gather(const Operand& target, const Local& source, const Local& offsets, uint32_t base, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, types::movable_on_910b, types_on_950(lanes));
    size_t size = size_of(1, target.type);
    View to = call.view(target), from = call.view(source, size);
    Walk walk(call, lanes, {&target});
    if (lanes.kind == Lanes::count && Unit::is_910b()) {  // its code counts the repeats in a byte
        call.require("count", lanes.low, 0, 256 * walk.lanes_per_repeat() - 1);
    }
    Places places(call, offsets, from, base, size, largest_offset(size));
    for (const Run& run : walk) {
        places.add(run.repeat * walk.lanes_per_repeat() + run.lane, run.count, Access::read);
    }
    Cargo elements = places.read();
    for (const Run& run : walk) {
        elements.unload(call, to, run.offset[0], run.count * size);
    }
}

void scatter(const Local& target, const Operand& source, const Local& offsets, uint32_t base, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(source.type, types::none, types_on_950(lanes));
    size_t size = size_of(1, source.type);
    View to = call.view(target, size), from = call.view(source);
    Places places(call, offsets, to, base, size, largest_offset(size));
    Cargo elements;
    Walk walk(call, lanes, {&source});
    for (const Run& run : walk) {
        places.add(run.repeat * walk.lanes_per_repeat() + run.lane, run.count, Access::write);
        elements.load(call, from, run.offset[0], run.count * size);
    }
    places.write(elements);
}

void gather_blocks(const Operand& target, const Local& source, const Local& offsets, int64_t repeats) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, types::u16 | types::u32, types::of_whole_bytes);
    call.require("repeatTimes", repeats, 0, 255);
    reset_mask(call.unit);
    View from = call.view(source, size_of(1, target.type));
    Places places(call, offsets, from, 0, block_size);
    places.add(0, blocks_per_repeat * repeats, Access::read);
    unload_repeats(call, places.read(), target);
}

uint64_t gather_by_pattern(const Local& target, const Operand& source, const Pattern& pattern, bool has_count,
                           uint32_t count, int64_t repeats) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(source.type, movable_on_910b, of_8_bits | of_16_bits | of_32_bits);
    if (!pattern.bits) {
        call.require("src1Pattern", pattern.number, 1, std::size(built_in_patterns));
    }
    if (Unit::is_910b()) {
        call.unit.modes.is_counter_mode = false;
        call.unit.modes.mask[0] = count;
        call.unit.modes.mask[1] = 0;
    }
    size_t size = size_of(1, source.type), lanes = has_count ? count : repeat_size / size;
    size_t row_size = source.block_stride == 1 ? lanes * size : block_size;
    call.require("mask", lanes, 0, process.settings.chip.unified_buffer);
    View to = call.view(target, size), from = call.view(source);

    uint64_t total = 0;
    bool is_place_known = true;  // an undefined bit leaves open where all later elements go
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
        Cargo elements, bits;
        for (size_t done = 0; done < lanes * size; done += row_size) {
            int64_t offset = repeat * source.repeat_stride * block_size + done * source.block_stride;
            elements.load(call, from, offset, std::min(row_size, lanes * size - done));
        }
        if (pattern.bits) {
            bits.load(call, call.view(*pattern.bits), repeat * pattern.bits->repeat_stride * block_size,
                      (lanes + 7) / 8);
        }
        Cargo::Indices kept;
        size_t placed = 0;
        for (size_t lane = 0; lane < lanes; ++lane) {
            uint8_t byte = pattern.bits ? bits.data()[lane / 8] : built_in_patterns[pattern.number - 1];
            is_place_known = is_place_known && (lane % 8 || bits.is_defined(lane / 8, 1));
            if (byte >> lane % 8 & 1) {
                kept.push_back(lane);
                placed += is_place_known;
            }
        }
        Cargo packed = elements.picked(kept, size);
        if (placed < kept.size()) {
            packed.undefine(placed * size, (kept.size() - placed) * size);
        }
        packed.unload(call, to, total * size, packed.size());
        total += kept.size();
    }
    return call.unit.special.gathered_count = total;
}

uint64_t last_gathered_count() { return Unit::calling_from(ASC_SIM_CALLER).special.gathered_count; }

}  // namespace asc_sim::vector
