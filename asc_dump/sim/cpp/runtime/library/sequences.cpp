// Arange and PhiloxRandom.
#include <array>
#include <cstring>

#include "asc_sim/calls/arrangements.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

template <typename Number>
Values<Number> progression(Type type, Scalar first, Scalar step, size_t count) {
    Value<Number> start = decode<Number>(&first, type, 1)[0], difference = decode<Number>(&step, type, 1)[0];
    Values<Number> values(count);
    for (size_t i = 0; i < count; ++i) {
        values[i] = start + difference * Number(i);
    }
    return values;
}

// The lanes of the last instruction, for a count of whole blocks. The 910B's Arange leaves its mask at these.
size_t last_lanes(size_t count, Type type) {
    size_t per_repeat = 8 * per_block(type);
    return count <= per_repeat ? per_block(type) : count % per_repeat ? count % per_repeat : 128;
}

// Philox4x32, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
std::array<uint32_t, 4> philox(__uint128_t counter, uint32_t low_key, uint32_t high_key, int rounds) {
    auto words = __builtin_bit_cast(std::array<uint32_t, 4>, counter);
    for (int round = 0; round < rounds; ++round, low_key += 0x9E3779B9, high_key += 0xBB67AE85) {
        uint64_t first = words[0] * uint64_t(0xD2511F53), second = words[2] * uint64_t(0xCD9E8D57);
        words = {uint32_t(second >> 32) ^ words[1] ^ low_key, uint32_t(second),
                 uint32_t(first >> 32) ^ words[3] ^ high_key, uint32_t(first)};
    }
    return words;
}

}  // namespace

// On the 910B, scalar code writes the first block. Vector calls then add to it, and write whole blocks.
void write_progression(const Operand& target, Scalar first, Scalar step, int64_t count) {
    using namespace types;
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("count", count, 0, process.settings.chip.unified_buffer, Pipe::V);
    bool is_910b = Unit::is_910b(), is_all_scalar = is_910b && size_t(count) <= per_block(target.type);
    if (is_all_scalar) {
        unit.wait_inside_call({Pipe::V, Pipe::S});
    }
    if (is_910b) {
        touch_from_scalar_code(unit, Access::write, target, std::min<size_t>(count, per_block(target.type)));
        unit.wait_inside_call({Pipe::S, Pipe::V});
    }
    size_t written = is_910b && !is_all_scalar ? round_up(count, per_block(target.type)) : count;
    Routine routine(unit);
    routine.require_type(target.type, numbers, numbers | i64);
    auto write = [&](auto zero) {
        routine.store({target, is_all_scalar}, 0, progression<decltype(zero)>(target.type, first, step, written));
    };
    is_float(target.type) ? write(0.0) : write(Integer(0));
    if (is_all_scalar) {
        unit.block.clocks.wait_for(Pipe::S, Pipe::V);
        routine.final_mask.reset();
    } else if (is_910b) {
        *routine.final_mask >>= 128 - last_lanes(written, target.type);
    }
}

void write_random(const Operand& target, const uint32_t* key, const uint32_t* counter, int rounds, const Grid& grid) {
    using namespace types;
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    routine.require_type(target.type, none, f32 | i32 | u32);
    routine.require("row * column", grid.rows * grid.columns, 0, process.settings.chip.unified_buffer);
    if (grid.rows > 1) {
        routine.require_multiple("column", grid.columns, 4);
        routine.require_multiple("stride", grid.pitch, 4);
    }
    __uint128_t start;
    std::memcpy(&start, counter, sizeof start);
    Cargo numbers;
    for (int64_t row = 0; row < grid.rows; ++row) {
        for (int64_t column = 0; column < grid.columns; column += 4) {
            auto words = philox(start + (row * grid.pitch + column) / 4, key[0], key[1], rounds);
            for (uint32_t& word : words) {
                float fraction = (word & 0x7FFFFF) * 0x1p-23f;
                word = target.type == Type::float32 ? __builtin_bit_cast(uint32_t, fraction) : word;
            }
            numbers.append(words.data(), std::min<size_t>(4, grid.columns - column) * sizeof(uint32_t));
        }
    }
    routine.store_bytes(target, 0, std::move(numbers));
}

}  // namespace asc_sim::library
