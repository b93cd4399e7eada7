#include "vector/transfer.h"

#include "vector/numbers.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

// A copy of whole blocks often ends in spare lanes, as that of a sum does. Those are not what the copy is for.
bool has_undefined_block(const View& source, int64_t offset, size_t size) {
    for (size_t block = 0; block < size; block += block_size) {
        if (!source.is_defined(offset + block, 1)) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::optional<Range> Transfer::find(Access access, int64_t global_offset, size_t size) const {
    uintptr_t address = global_ + global_offset;
    Thread& scalar = call_.unit.scalar;
    size_t unit = size_of(1, type_);
    Buffer* buffer = device.arena.near(address);
    if (!buffer) {  // a constant table, or tiling data that the kernel has copied to its stack
        bool is_readable =
            scalar.fiber->holds(address) || (process.image.holds(address) && !device.is_host_variable(address));
        if (is_readable && (access == Access::read || address >= device.variables.start)) {
            return std::nullopt;
        }
        if (device.may_read_from_host(access, address)) {
            return std::nullopt;
        }
    }
    if (!buffer || buffer->kind != Buffer::global || buffer->is_freed || address < buffer->start ||
        address - buffer->start + size >= buffer->size + block_size) {
        device.arena.report_stray(call_.origin(), access, address, size, unit);
        stop_here();
    }
    size_t offset = std::min(address - buffer->start, buffer->size);
    Range range{*buffer, offset, std::min(size, buffer->size - offset), call_.site, unit};
    if (range.size) {
        device.use(scalar, *buffer, access, range.offset, range.size);
    }
    return range;
}

void Transfer::load(const View& target, int64_t target_offset, int64_t global_offset, size_t size, bool may_poll) {
    Unit& unit = call_.unit;
    auto bytes = reinterpret_cast<const char*>(global_ + global_offset);
    std::optional<Range> source = find(Access::read, global_offset, size);
    size_t within = source ? source->size : size;
    if (source && within && process.settings.checks) {
        unit.shared.caches.check_read(call_.actor, *source);
        if (may_poll) {
            auto start = reinterpret_cast<uintptr_t>(target.data() + target_offset);
            unit.possible_poll.emplace(
                Unit::PossiblePoll{*source, {start, start + size}, call_.actor, call_.actor.clock()});
        } else {
            device.resources.checker.read(call_.actor, *source);
        }
    }
    char* place = call_.write(target, target_offset, size, within == size ? bytes : nullptr);
    if (!may_poll || std::memcmp(place, bytes, within) != 0) {
        device.resources.activity.note_scratch_change();
    }
    std::memcpy(place, bytes, within);
    unit.lookahead.note_copy(bytes, within);
    if (source) {
        target.buffer().defined.copy(target.start() + target_offset, source->buffer.defined, source->offset, within);
    } else {
        target.set_defined(target_offset, size, true);
    }
    if (within < size) {
        std::memset(place + within, poison, size - within);
        target.set_defined(target_offset + within, size - within, false);
    }
}

std::optional<Range> Transfer::check_read(int64_t global_offset, size_t size) const {
    std::optional<Range> source = find(Access::read, global_offset, size);
    if (source && source->size && process.settings.checks) {
        call_.unit.shared.caches.check_read(call_.actor, *source);
        device.resources.checker.read(call_.actor, *source);
    }
    return source;
}

void Transfer::store(int64_t global_offset, const View& source, int64_t source_offset, size_t size, bool is_exact) {
    const char* bytes = call_.read(source, source_offset, size);
    std::optional<Range> target = find(Access::write, global_offset, size);
    if (!target) {
        std::memcpy(reinterpret_cast<char*>(global_ + global_offset), bytes, size);
        return;
    }
    Buffer& buffer = target->buffer;
    const DefinedBytes& in_source = source.buffer().defined;
    size_t start = source.start() + source_offset, within = target->size;
    if (within < size && in_source.find(true, start + within, size - within) < start + size &&
        process.settings.checks) {
        Event event = report("write into padding", call_.origin());
        add_spot(event.number("size", size), {buffer, int64_t(global_ + global_offset - buffer.start), target->unit});
    }
    if (!within) {
        return;
    }
    write(*target, bytes);
    bool is_defined = source.is_defined(source_offset, within);
    if (call_.unit.modes.accumulation == Accumulation::none) {
        is_defined ? buffer.defined.define(target->offset, within)
                   : buffer.defined.copy(target->offset, in_source, start, within);
    } else {
        if (!buffer.defined.all(target->offset, within)) {
            buffer.note_spill({call_.origin(), true}, target->offset, within);
        }
        for (size_t done = 0; !is_defined && done < within; done += DefinedBytes::widest) {
            size_t count = std::min(DefinedBytes::widest, within - done), offset = target->offset + done;
            buffer.defined.put(offset, count, buffer.defined.get(offset, count) & in_source.get(start + done, count));
        }
    }
    if (!is_defined && (is_exact || has_undefined_block(source, source_offset, within))) {
        buffer.note_spill({call_.origin(), false}, target->offset, within);
    }
}

void Transfer::store(int64_t global_offset, const char* bytes, size_t size) {
    std::optional<Range> target = find(Access::write, global_offset, size);
    if (!target) {
        std::memcpy(reinterpret_cast<char*>(global_ + global_offset), bytes, size);
    } else if (target->size) {
        write(*target, bytes);
        if (call_.unit.modes.accumulation == Accumulation::none) {
            target->buffer.defined.define(target->offset, target->size);
        }
    }
}

void Transfer::write(const Range& range, const char* bytes) {
    Checker& checker = device.resources.checker;
    const Modes& modes = call_.unit.modes;
    char* place = range.buffer.data() + range.offset;
    device.resources.activity.note_change();
    if (modes.accumulation == Accumulation::none) {
        if (process.settings.checks) {
            checker.write(call_.actor, range, bytes);
        }
        std::memcpy(place, bytes, range.size);
        call_.unit.lookahead.note_copy(place, range.size);
        return;
    }
    Type type = modes.accumulation_type;
    constexpr Types accumulable = types::numbers | types::bf16 | types::i8;
    call_.require_type(type, accumulable, accumulable);
    if (process.settings.checks) {
        checker.write_atomically(call_.actor, range);
    }
    Operation operation = modes.accumulation == Accumulation::add   ? Operation::Add
                          : modes.accumulation == Accumulation::max ? Operation::Max
                                                                    : Operation::Min;
    compute(operation, place, type, {place, type}, {bytes, type}, range.size / size_of(1, type));
}

}  // namespace asc_sim::vector
