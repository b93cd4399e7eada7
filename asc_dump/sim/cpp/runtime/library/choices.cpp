// Select with a mask of bytes, and Where. An element is defined if its flag is, and the source that it comes from.
#include "asc_sim/calls/arrangements.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

Cargo chosen(Routine& routine, const Input& if_zero, const Input& otherwise, const Values<Integer>& flags) {
    size_t size = size_of(1, if_zero.operand.type);
    Cargo candidates;
    auto add = [&](const Input& input) {
        size_t first = candidates.size() / size;
        input.kind == Input::number ? candidates.append(&input.value, size)
                                    : candidates.load(routine, routine.view(input.operand), 0, flags.size() * size);
        return [first, step = input.kind != Input::number](size_t i) { return first + i * step; };
    };
    auto index_if_zero = add(if_zero), other_index = add(otherwise);
    size_t unknown = candidates.size() / size;
    if (std::any_of(flags.begin(), flags.end(), [](auto flag) { return !flag.is_defined; })) {
        candidates.append_undefined(size);
    }
    Cargo::Indices indices(flags.size());
    for (size_t i = 0; i < flags.size(); ++i) {
        indices[i] = !flags[i].is_defined ? unknown : flags[i].number ? other_index(i) : index_if_zero(i);
    }
    return candidates.picked(indices, size);
}

}  // namespace

// The 910B's code first packs the mask's rows together, if they are longer than the source's.
void choose_by_bytes(const Operand& target, const Input& if_zero, const Input& otherwise, const Operand& mask,
                     const Grid& grid, bool reuses_mask, const Scratch& scratch) {
    using namespace types;
    Routine routine(Unit::calling_from(ASC_SIM_CALLER), Barriers::also_first);
    routine.require_type(target.type, floats, floats);
    routine.require_type(mask.type, ints | boolean, ints | boolean);
    routine.require_grid(grid, mask.type);
    Cargo elements = chosen(routine, if_zero, otherwise, routine.load_rows<Integer>(mask, grid));
    if (Unit::is_910b()) {
        routine.unit.use_top_of_buffer();
        routine.use_scratch(scratch, block_size);
        if (reuses_mask && grid.rows > 1 && grid.pitch != grid.columns) {
            routine.spoil(mask, 0, grid.rows * grid.columns);
        }
    }
    routine.store_bytes(target, 0, std::move(elements));
}

void choose_by_flags(const Operand& target, const Input& if_set, const Input& otherwise, const Operand& flags,
                     int64_t count) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    routine.require_type(target.type, types::none, types::any);
    routine.require("count", count, 0, process.settings.chip.unified_buffer);
    routine.store_bytes(target, 0, chosen(routine, otherwise, if_set, routine.load<Integer>(flags, 0, count)));
}

}  // namespace asc_sim::library
