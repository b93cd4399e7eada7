#include "vector/unit.h"

namespace asc_sim::vector {

void Unit::run(Core& core, Shared& shared, Closure body) {
    Unit unit(core, shared);
    core.unit = &unit;
    call_own_copy(body);
    unit.finish();
}

Unit& Unit::calling_from(Address caller) {
    if (current) {
        current->calls.address = caller;
    }
    if (!current || !current->is_scalar()) {
        fail("this call works only in the scalar code of a kernel that is launched as k<<<blocks, bytes, stream>>>");
    }
    device.resources.checker.settle();
    Unit& unit = *current->core->unit;
    unit.lookahead.advance();
    return unit;
}

Buffer& Unit::unified_buffer() {
    if (!device.unified_buffer->is_claimed) {
        core.memory().claim(*device.unified_buffer);
    }
    return *device.unified_buffer;
}

void Unit::barrier(Pipes pipes) {
    Clock finished;
    for (Pipe pipe : all_pipes) {
        if (pipes & bit_of(pipe)) {
            flags.expect_running(pipe);
            finished.join(block.clocks.finished(pipe));
        }
    }
    for (Pipe pipe : all_pipes) {
        if (pipes & bit_of(pipe)) {
            block.clocks.wait(pipe, finished);
        }
    }
}

void Unit::wait_inside_call(Direction direction) {
    if (!pools.open_pipe && is_910b() && process.settings.checks) {
        report("call without TPipe", scalar.origin());
    }
    flags.expect_running(direction.from);
    block.clocks.wait_for(direction.to, direction.from);
}

void Unit::wait_until(const char* call, std::function<bool()> is_over) {
    check_as_plain_read();
    core.wait_until(call, std::move(is_over));
}

void Unit::require(const char* parameter, int64_t value, int64_t least, int64_t most, Pipe pipe) {
    if (value < least || value > most) {
        report("out of range", origin_on(pipe, scalar))
            .text("parameter", parameter)
            .number("value", value)
            .number("least", least)
            .number("most", most);
        stop_here();
    }
}

void Unit::require_multiple(const char* parameter, int64_t value, int64_t factor, Pipe pipe) {
    if (value % factor) {
        report("no multiple", origin_on(pipe, scalar))
            .text("parameter", parameter)
            .number("value", value)
            .number("unit", factor);
        stop_here();
    }
}

void Unit::refuse(const char* feature, Pipe pipe) {
    report("not on this chip", origin_on(pipe, scalar)).text("feature", feature);
    stop_here();
}

void Unit::refuse_cube(const char* use) {
    report("needs cube unit", scalar.origin()).text("use", use);
    stop_here();
}

void Unit::use_top_of_buffer() {
    constexpr size_t scratch_size = 8 << 10;
    size_t limit = process.settings.chip.unified_buffer - scratch_size;
    if (pools.highest_used > limit && process.settings.checks) {
        report("top of UB in use", scalar.origin()).number("used", pools.highest_used).number("limit", limit);
    }
}

void Unit::use_buffer_as_cache() {
    // Some of the vendor's operators name no size at all, so 0 is not judged.
    size_t asked = core.launch().dynamic_shared_bytes();
    if (asked && pools.highest_used > asked && process.settings.checks) {
        report("tensors in cache", scalar.origin()).number("used", pools.highest_used).number("asked", asked);
    }
}

void Unit::note_call() {
    check_as_plain_read();
    dropped_from_cache_ = {};
    if (std::exchange(last_element_, 0)) {
        std::fill(tensor_elements_, std::end(tensor_elements_), nullptr);
    }
}

// The poll gets the line of the scalar read, since Python must look there to see if the value is tested.
void Unit::check_as_poll() {
    PossiblePoll poll = *std::exchange(possible_poll, std::nullopt);
    poll.copy.known = &poll.known;
    poll.source.site = scalar.calls.site();
    device.resources.checker.poll_by_copy(poll.copy, core.scalar_actor(Access::read), poll.source);
}

void Unit::check_as_plain_read() {
    if (possible_poll) {
        PossiblePoll read = *possible_poll;
        possible_poll.reset();
        read.copy.known = &read.known;
        device.resources.checker.read(read.copy, read.source);
    }
}

void Unit::finish() {
    device.resources.checker.settle();
    check_as_plain_read();
    barrier(every_pipe);
    shared.caches.flush_all(block.serial);
    if (process.settings.checks) {
        flags.report_left_set();
        mutexes.report_left_locked();
    }
}

}  // namespace asc_sim::vector
