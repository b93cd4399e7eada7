// The functions of asc_sim/calls/order.h that order the pipes of one core.
#include "vector/unit.h"

namespace asc_sim::vector {
namespace {

Unit& unit_with_mutex(Address caller, int64_t id) {
    Unit& unit = Unit::calling_from(caller);
    if (Unit::is_910b()) {
        unit.refuse("Mutex");
    }
    unit.require("the mutex id", id, 0, Mutexes::user_ids - 1);
    return unit;
}

}  // namespace

void set_flag(Direction direction, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("the event id", id, 0, Flags::device_ids - 1);
    unit.flags.set(direction, id);
}

void wait_flag(Direction direction, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("the event id", id, 0, Flags::device_ids - 1);
    unit.flags.wait(direction, id);
}

void pipe_barrier(Pipes pipes) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (pipes == bit_of(Pipe::S) && process.settings.checks) {
        report("scalar barrier", unit.scalar.origin());
    }
    unit.barrier(pipes);
}

void wait_inside_call(Direction direction) { Unit::calling_from(ASC_SIM_CALLER).wait_inside_call(direction); }

int32_t find_event_id(Direction direction, bool takes_it) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    int id = unit.flags.free_id(direction);
    if (takes_it && direction.from != direction.to) {
        unit.flags.take(direction, id);
    }
    return id;
}

void release_event_id(Direction direction, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("the event id", id, 0, Flags::device_ids - 1);
    unit.flags.release(direction, id);
}

void lock_mutex(Pipe pipe, int64_t id) { unit_with_mutex(ASC_SIM_CALLER, id).mutexes.lock(pipe, id); }
void unlock_mutex(Pipe pipe, int64_t id) { unit_with_mutex(ASC_SIM_CALLER, id).mutexes.unlock(pipe, id); }
uint8_t allocate_mutex() { return unit_with_mutex(ASC_SIM_CALLER, 0).mutexes.allocate(); }
void release_mutex(int64_t id) { unit_with_mutex(ASC_SIM_CALLER, id).mutexes.release(id); }

}  // namespace asc_sim::vector
