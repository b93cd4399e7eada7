#include <numeric>

#include "asc_sim/calls/arrangements.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

constexpr int64_t most_axes = 9;

// Too many are an overrun, so there is no need to count beyond the size of UB.
size_t count_elements(const uint32_t* shape, size_t rank) {
    size_t most = process.settings.chip.unified_buffer + 1;
    return std::accumulate(shape, shape + rank, size_t(1), [&](size_t a, size_t b) { return std::min(most, a * b); });
}

// For each element of the target, the index of its source. It grows from the last axis to the first.
Cargo::Indices stretching(const uint32_t* target_shape, const uint32_t* source_shape, size_t rank) {
    Cargo::Indices indices{0};
    for (size_t axis = rank, stride = 1; axis--; stride *= source_shape[axis]) {
        size_t inner = indices.size(), step = source_shape[axis] == 1 ? 0 : stride;
        indices.resize(inner * target_shape[axis]);
        for (size_t place = 1; place < target_shape[axis]; ++place) {
            std::transform(&indices[0], &indices[inner], &indices[place * inner],
                           [&](uint32_t index) { return index + place * step; });
        }
    }
    return indices;
}

// The 910B stretches one axis of two, and never looks at the source's length along the other.
std::vector<uint32_t> shape_on_910b(const Routine& routine, Type type, const uint32_t* target_shape,
                                    const uint32_t* source_shape, int64_t rank, int axis) {
    routine.require("the rank", rank, 2, 2);
    routine.require("the source's length along `axis`", source_shape[axis], 1, 1);
    if (axis == 1) {
        return {target_shape[0], 1};
    }
    routine.require_multiple("the length of a row", target_shape[1], std::min<size_t>(per_block(type), 16));
    return {1, target_shape[1]};
}

// To repeat a row, it adds a block of zeros to it. To repeat a column, it spreads each element to a block, and that to
// a padded row if the target's rows are not whole blocks. It does so for as many rows at once as a block has elements.
void use_scratch_on_910b(Routine& routine, const Scratch& scratch, Type type, size_t columns, int axis) {
    size_t element_size = std::max<size_t>(2, size_of(1, type)), row_size = columns * element_size;
    size_t for_each_row = block_size + (row_size % block_size ? round_up(row_size, block_size) : 0);
    axis == 0 ? routine.use_scratch(scratch, block_size)
              : routine.use_scratch(scratch, 8 * block_size, block_size / element_size * for_each_row);
}

}  // namespace

void broadcast(const Operand& target, const Operand& source, const uint32_t* target_shape, const uint32_t* source_shape,
               int64_t rank, int axis, const Scratch& scratch) {
    using namespace types;
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    bool is_910b = Unit::is_910b();
    if (is_910b && axis == any_axis) {
        unit.refuse("Broadcast with a BroadcastTiling", Pipe::V);
    }
    unit.require("the rank", rank, 1, axis == any_axis ? most_axes : 2, Pipe::V);
    unit.require("axis", axis, any_axis, 1, Pipe::V);
    size_t given = count_elements(source_shape, rank), wanted = count_elements(target_shape, rank);
    if (is_910b && given == 1 && wanted != 1) {
        unit.wait_inside_call({Pipe::V, Pipe::S});
        touch_from_scalar_code(unit, Access::read, source, 1);
        unit.wait_inside_call({Pipe::S, Pipe::V});
    }

    Routine routine(unit, Barriers::also_first);
    routine.require_type(source.type, of_8_bits | of_16_bits | of_32_bits, of_whole_bytes);
    routine.require("the size of the target", wanted, 0, process.settings.chip.unified_buffer);
    bool is_stretched = given != wanted && wanted, has_one_axis = is_stretched && is_910b && given != 1;
    std::vector<uint32_t> shape = has_one_axis
                                      ? shape_on_910b(routine, source.type, target_shape, source_shape, rank, axis)
                                      : std::vector(source_shape, source_shape + rank);
    Cargo elements =
        routine.load_bytes({source, !is_910b || given == 1}, 0, wanted ? count_elements(shape.data(), rank) : 0);
    if (is_stretched) {
        for (int64_t i = 0; i < rank; ++i) {
            uint32_t length = shape[i] == 1 ? target_shape[i] : shape[i];
            routine.require("the target's length along an axis that is not stretched", target_shape[i], length, length);
        }
        elements = elements.picked(stretching(target_shape, shape.data(), rank), size_of(1, source.type));
    }
    if (has_one_axis) {
        use_scratch_on_910b(routine, scratch, source.type, target_shape[1], axis);
    }
    routine.store_bytes(target, 0, std::move(elements));
}

}  // namespace asc_sim::library
