#include "library/routine.h"

#include <cstring>

namespace asc_sim::library {

// The 910B's functions set the mask for themselves, and then put the defaults back. The 950's never use it.
Routine::~Routine() {
    if (Unit::is_910b()) {
        unit.modes.mask[0] = unit.modes.mask[1] = ~uint64_t(0);
        unit.modes.is_counter_mode = false;
    }
}

template <typename Number>
Values<Number> Routine::load(const Operand& source, size_t first, size_t count) {
    View from = view(source);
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
    size_t size = size_of(1, type);
    View from = view(source.operand, size);
    Number element = decode<Number>(read(from, 0, size), type, 1)[0].number;
    return Values<Number>(count, {element, from.is_defined(0, size)});
}

template <typename Number>
void Routine::store(const Operand& target, size_t first, const Values<Number>& values) {
    View to = view(target);
    size_t element_size = size_of(1, target.type), offset = first * element_size;
    encode(write_late(to, offset, values.size() * element_size), target.type, values);
    for (auto start = values.begin(); start != values.end();) {
        auto end = std::find_if(start, values.end(), [&](auto value) { return value.is_defined != start->is_defined; });
        to.set_defined(offset + (start - values.begin()) * element_size, (end - start) * element_size,
                       start->is_defined);
        start = end;
    }
}

void Routine::spoil(const Operand& tensor, size_t first, size_t count) {
    View to = view(tensor);
    size_t offset = size_of(first, tensor.type), size = size_of(count, tensor.type);
    std::memset(write_late(to, offset, size), poison, size);
    to.set_defined(offset, size, false);
}

// The first step of a function reads its sources. A barrier follows each step, so its writes race with no vector call.
char* Routine::write_late(const View& view, size_t offset, size_t size) {
    if (!std::exchange(has_written_, true)) {
        unit.block.clocks.note_finished(Pipe::V);
    }
    return write(view, offset, size);
}

void Routine::use_scratch(const Scratch& scratch, Slices slices, size_t elements) {
    if (!slices.count || !elements) {
        return;
    }
    size_t granule = slices.are_packed ? block_size : 32 * slices.element_size;
    Scratch space = find_scratch(scratch, slices.count * granule);
    size_t room = space.size / slices.count / granule * granule, used = std::min(room, elements * slices.element_size);
    size_t stride = slices.are_packed ? (used + granule - 1) / granule * granule : room;
    for (size_t slice = 0; used && slice < slices.count; ++slice) {
        spoil({space.local, Type::uint8}, slice * stride, used);
    }
}

void Routine::use_scratch(const Scratch& scratch, size_t size) {
    if (Scratch space = size ? find_scratch(scratch, size) : Scratch{}; space.size) {
        spoil({space.local, Type::uint8}, 0, size);
    }
}

// Its size is 0 if there is no telling where it lies.
Scratch Routine::find_scratch(const Scratch& scratch, size_t least) {
    Scratch space = scratch;
    if (scratch.is_given) {
        view(scratch.local, 1);
    } else if (unit.pools.open_pipe) {
        space.local = unit.spare_space();
        space.size = space.local.part.size;
    } else {
        if (process.settings.checks) {
            report("scratch without TPipe", origin());
        }
        return {};
    }
    if (space.size < least) {
        report("scratch too small", origin())
            .number("size", space.size)
            .number("least", least)
            .number("is_given", scratch.is_given);
        stop_here();
    }
    return space;
}

template Values<double> Routine::load(const Operand&, size_t, size_t);
template Values<Integer> Routine::load(const Operand&, size_t, size_t);
template Values<double> Routine::load(const Input&, size_t);
template Values<Integer> Routine::load(const Input&, size_t);
template void Routine::store(const Operand&, size_t, const Values<double>&);
template void Routine::store(const Operand&, size_t, const Values<Integer>&);

}  // namespace asc_sim::library
