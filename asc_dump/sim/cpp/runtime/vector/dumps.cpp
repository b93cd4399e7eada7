// DumpTensor and time stamps. Python writes their records to the core's ring.
#include "vector/walk.h"

namespace asc_sim::vector {

// On a device a dump waits for all pipes, and so hides any race across it until it is removed. Here it orders nothing
// and is not checked itself, so that such a race is reported.
void dump_tensor(const void* data, const Local* local, Type type, uint32_t desc, uint64_t count, const uint32_t* shape,
                 uint32_t rank) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    size_t size = size_of(count, type);
    auto address = reinterpret_cast<uintptr_t>(data);
    if (local) {
        View view(unit, Pipe::S, *local, size_of(1, type));
        view.check_bounds(Access::read, 0, size);
        address = view.start();
    } else if (size) {
        device.find_buffer(unit.scalar, Access::read, address, size, 0);
    }
    unit.block.last_dump = unit.scalar.calls.site();
    for (Pipe pipe : all_pipes) {
        unit.block.ticks_at_last_dump.set(pipe, unit.block.clocks.tick(pipe));
    }
    unit.shared.caches.flush_all(unit.block.serial);

    Event event = unit.core.record("tensor");
    event.number("type", int(type))
        .number("desc", desc)
        .number("address", uint32_t(address))
        .text("position", local ? "UB" : "GM");
    event.bytes("data", data, size).open("shape", '[');
    for (uint32_t axis = 0; axis < std::min(rank, 8u); ++axis) {
        event.number(nullptr, shape[axis]);
    }
    event.close(']');
}

void time_stamp(uint32_t desc) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.core.record("time stamp")
        .number("desc", desc)
        .number("cycle", ++process.cycle)
        .number("entry", unit.entry_cycle)
        .number("is_first", !std::exchange(unit.has_stamped, true));
}

}  // namespace asc_sim::vector
