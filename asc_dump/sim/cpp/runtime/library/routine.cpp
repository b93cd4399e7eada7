#include "library/routine.h"

#include <cstring>

namespace asc_sim::library {

Routine::Routine(Unit& unit, Barriers barriers) : Call(unit, Pipe::V), barriers_(barriers) {
    if (barriers == Barriers::also_first) {
        end_first_step();
    }
}

// The 910B's functions set the mask for themselves. The 950's never use it.
Routine::~Routine() {
    if (Unit::is_910b() && final_mask) {
        std::memcpy(unit.modes.mask, &*final_mask, sizeof unit.modes.mask);
        unit.modes.is_counter_mode = false;
    }
}

template <typename Number>
Values<Number> Routine::load(const Tensor& source, size_t first, size_t count) {
    View from = view(source, source.alignment);
    size_t offset = size_of(first, source.type), size = size_of(count, source.type);
    Values<Number> values = decode<Number>(read(from, offset, size), source.type, count);
    if (!from.is_defined(offset, size)) {
        size_t element_size = size_of(1, source.type);
        for (size_t i = 0; i < count; ++i) {
            values[i].is_defined = from.is_defined(offset + i * element_size, element_size);
        }
    }
    return values;
}

template <typename Number>
Values<Number> Routine::load(const Input& source, size_t count) {
    Type type = source.operand.type;
    if (source.kind == Input::tensor) {
        return load<Number>(source.operand, 0, count);
    }
    if (source.kind == Input::number) {
        return Values<Number>(count, decode<Number>(&source.value, type, 1)[0]);
    }
    return Values<Number>(count, load<Number>({source.operand, true}, 0, 1)[0]);
}

template <typename Number>
void Routine::store(const Tensor& target, size_t first, const Values<Number>& values) {
    View to = view(target, target.alignment);
    size_t element_size = size_of(1, target.type), offset = first * element_size;
    end_first_step();
    encode(write(to, offset, values.size() * element_size), target.type, values);
    for (auto start = values.begin(); start != values.end();) {
        auto end = std::find_if(start, values.end(), [&](auto value) { return value.is_defined != start->is_defined; });
        to.set_defined(offset + (start - values.begin()) * element_size, (end - start) * element_size,
                       start->is_defined);
        start = end;
    }
}

template <typename Number>
Values<Number> Routine::load_rows(const Tensor& source, const Grid& grid) {
    if (grid.pitch == grid.columns) {
        return load<Number>(source, 0, grid.rows * grid.columns);
    }
    Values<Number> values;
    for (int64_t row = 0; row < grid.rows; ++row) {
        Values<Number> more = load<Number>(source, row * grid.pitch, grid.columns);
        values.insert(values.end(), more.begin(), more.end());
    }
    return values;
}

void Routine::store_rows(const Tensor& target, const Grid& grid, const Reals& values) {
    if (grid.pitch == grid.columns) {
        return store(target, 0, values);
    }
    for (int64_t row = 0; row < grid.rows; ++row) {
        auto start = values.begin() + row * grid.columns;
        store(target, row * grid.pitch, Reals(start, start + grid.columns));
    }
}

Cargo Routine::load_bytes(const Tensor& source, size_t first, size_t count) {
    return {*this, view(source, source.alignment), int64_t(size_of(first, source.type)), size_of(count, source.type)};
}

void Routine::store_bytes(const Tensor& target, size_t first, Cargo elements) {
    end_first_step();
    elements.unload(*this, view(target, target.alignment), size_of(first, target.type), elements.size());
}

void Routine::spoil(const Tensor& tensor, size_t first, size_t count) {
    View to = view(tensor, tensor.alignment);
    size_t offset = size_of(first, tensor.type), size = size_of(count, tensor.type);
    end_first_step();
    std::memset(write(to, offset, size), poison, size);
    to.set_defined(offset, size, false);
}

// The first step of a function reads its sources. A barrier follows each step, so its writes race with no vector call.
void Routine::end_first_step() {
    if (barriers_ != Barriers::none) {
        unit.block.clocks.note_finished(Pipe::V);
    }
}

void Routine::use_scratch(const Scratch& scratch, Slices slices, size_t elements) {
    Scratch space = slices.count && elements ? find_scratch(scratch) : Scratch{};
    if (!space.local.data) {
        return;
    }
    size_t granule = slices.layout == Slices::packed ? block_size : 32 * slices.element_size;
    require_room(space, slices.count * granule);
    size_t room = space.size / slices.count / granule * granule, used = std::min(room, elements * slices.element_size);
    if (slices.layout == Slices::uneven) {
        return spoil(Operand{space.local, Type::uint8}, 0, std::min<size_t>(used, block_size));
    }
    size_t stride = slices.layout == Slices::packed ? round_up(used, granule) : room;
    for (size_t slice = 0; slice < slices.count; ++slice) {
        spoil(Operand{space.local, Type::uint8}, slice * stride, used);
    }
}

void Routine::use_scratch(const Scratch& scratch, size_t size, size_t least) {
    Scratch space = size ? find_scratch(scratch) : Scratch{};
    if (space.local.data) {
        // A tensor that is shorter than `size` is an overrun like any other.
        require_room(space, scratch.is_given ? least : std::max(size, least));
        spoil(Operand{space.local, Type::uint8}, 0, size);
    }
}

// It has no address if there is no telling where it lies.
Scratch Routine::find_scratch(const Scratch& scratch) {
    if (scratch.is_given) {
        view(scratch.local, 1);
        return scratch;
    }
    if (unit.pools.open_pipe) {
        Local rest = unit.spare_space();
        return {false, rest, rest.part.size};
    }
    if (process.settings.checks) {
        report("scratch without TPipe", origin());
    }
    return {};
}

void Routine::require_room(const Scratch& space, size_t least) const {
    if (space.size < least) {
        report("scratch too small", origin())
            .number("size", space.size)
            .number("least", least)
            .number("is_given", space.is_given);
        stop_here();
    }
}

void Routine::require_grid(const Grid& grid, Type type, const char* pitch_name) const {
    int64_t most = process.settings.chip.unified_buffer / size_of(1, type);
    require("the length of a row", grid.columns, 1, most);
    require("the length of a padded row", grid.pitch, grid.columns, most);
    require("the number of rows", grid.rows, 0, most / grid.pitch + 1);
    if (pitch_name && grid.rows > 1) {
        require_multiple(pitch_name, grid.pitch, per_block(type));
    }
}

void touch_from_scalar_code(Unit& unit, Access access, const Operand& tensor, size_t count) {
    size_t size = size_of(1, tensor.type);
    Range range = View(unit, Pipe::S, tensor.local, size, size).check_bounds(access, 0, count * size);
    if (process.settings.checks && range.size) {
        unit.note_tensor_element(tensor.local.data);
        unit.access(access == Access::write ? Use::fill : Use::copy, range.buffer, range.offset, range.size);
        device.resources.checker.settle();
    }
}

template Values<double> Routine::load(const Tensor&, size_t, size_t);
template Values<Integer> Routine::load(const Tensor&, size_t, size_t);
template Values<double> Routine::load(const Input&, size_t);
template Values<Integer> Routine::load(const Input&, size_t);
template Values<double> Routine::load_rows(const Tensor&, const Grid&);
template Values<Integer> Routine::load_rows(const Tensor&, const Grid&);
template void Routine::store(const Tensor&, size_t, const Values<double>&);
template void Routine::store(const Tensor&, size_t, const Values<Integer>&);

}  // namespace asc_sim::library
