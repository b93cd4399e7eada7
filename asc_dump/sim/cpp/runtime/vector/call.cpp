#include "vector/call.h"

#include "vector/queues.h"

namespace asc_sim::vector {

View::View(Unit& unit, Pipe pipe, const Local& tensor, size_t element_size, size_t alignment)
    : unit_(unit), pipe_(pipe), part_(tensor.part), element_size_(element_size) {
    auto address = reinterpret_cast<uintptr_t>(tensor.data);
    buffer_ = device.arena.near(address);
    if (!buffer_ || buffer_->kind != Buffer::on_chip) {
        report("tensor without memory", origin_on(pipe, unit.scalar));
        stop_here();
    }
    device.use(unit.scalar, *buffer_, Access::read, 0, 1);
    start_ = address - buffer_->start;
    if (const Part* around = part_.made_at ? nullptr : buffer_->part_at(start_)) {
        part_ = *around;
    }
    // Padding and whole blocks may fill up the last block of a tensor whose size is odd.
    lowest_ = part_.offset;
    end_ = part_.made_at ? (lowest_ + part_.size + block_size - 1) / block_size * block_size : buffer_->size;
    buffer_->written.add(0, std::min<size_t>(end_, buffer_->size));
    if (!process.settings.checks) {
        return;
    }
    if (start_ & (alignment - 1)) {
        {
            Event event = report("misaligned tensor", origin_on(pipe, unit.scalar));
            add_spot(event, {*buffer_, start_, element_size, part_.made_at ? &part_ : nullptr});
            event.number("alignment", alignment).number("address", start_);
        }
        stop_here();
    }
    if (const Slot* slot = unit.pools.slot_of(part_); slot && slot->state == Slot::freed && tensor.part.made_at) {
        report_about("freed tensor", origin_on(pipe, unit.scalar), unit, *slot);
    }
}

Range View::check_bounds(Access access, int64_t offset, size_t size, bool is_element) const {
    int64_t first = start_ + offset, last = first + size;
    if (size && (first < lowest_ || last > end_)) {
        report_overrun(access, offset, size, is_element);
        first = std::clamp(first, lowest_, end_);
        last = std::clamp(last, lowest_, end_);
    }
    return {*buffer_, size_t(first), size_t(last - first), 0, element_size_};
}

void View::report_overrun(Access access, int64_t offset, size_t size, bool is_element) const {
    int64_t first = start_ + offset;
    bool leaves_buffer = first < 0 || first + size > buffer_->size;
    if (process.settings.checks || leaves_buffer) {
        Event event = report("overrun in UB", origin_on(pipe_, unit_.scalar), part_.made_at);
        event.text("access", is_element ? "" : name_of(access)).number("size", size).number("leaves_ub", leaves_buffer);
        add_spot(event, {*buffer_, first, element_size_, part_.made_at ? &part_ : nullptr});
        if (const Part* next = buffer_->part_at(std::max(first, end_)); next && first >= lowest_) {
            add_origin(event, "neighbour", {next->made_at});
        }
    }
    if (leaves_buffer) {
        stop_here();
    }
    buffer_->written.add(first, size);
}

static Actor issue(Unit& unit, Pipe pipe) {
    unit.note_call();
    unit.flags.expect_running(pipe);
    unit.block.clocks.issue(pipe);
    return Actor::of_pipe(unit.block, pipe);
}

Call::Call(Unit& unit, Pipe pipe) : unit(unit), pipe(pipe), site(unit.scalar.calls.site()), actor(issue(unit, pipe)) {
    process.cycle += 100;
    if (pipe == Pipe::V) {  // a copy tells for itself, since it may be a poll that changes nothing
        device.resources.activity.note_scratch_change();
    }
}

// The 950 finishes one vector call before the next. On the 910B, it is the compiler that sees to that.
Call::~Call() {
    if (pipe == Pipe::V && (process.settings.auto_sync || !Unit::is_910b())) {
        unit.block.clocks.note_finished(Pipe::V);
    }
}

const char* Call::read(const View& view, int64_t offset, size_t size) {
    Range range = view.check_bounds(Access::read, offset, size);
    if (process.settings.checks && range.size) {
        range.site = site;
        device.resources.checker.read(actor, range);
    }
    return view.data() + offset;
}

char* Call::write(const View& view, int64_t offset, size_t size, const char* new_bytes) {
    Range range = view.check_bounds(Access::write, offset, size);
    if (process.settings.checks && range.size) {
        range.site = site;
        device.resources.checker.write(actor, range,
                                       new_bytes ? new_bytes + (range.offset - view.start() - offset) : nullptr);
    }
    return view.data() + offset;
}

void Call::require_type(Type type, uint64_t on_910b, uint64_t on_950) const {
    uint64_t types = Unit::is_910b() ? on_910b : on_950;
    if (!(types >> int(type) & 1)) {
        report("wrong type", origin()).number("type", int(type)).number("types", types);
        stop_here();
    }
}

}  // namespace asc_sim::vector
