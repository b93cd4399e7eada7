#include "memory/buffer.h"

#include "process/process.h"

namespace asc_sim {
namespace {

void add_variable(Event& event, uintptr_t address) {
    Variable variable = process.image.variable_at(address);
    event.text("kind", "variable").text("name", variable.name);
    event.number("offset", address - variable.start).number("size", variable.size);
}

void add_part(Event& event, const Part& part, int64_t offset) {
    event.text("kind", "part").number("is_of_queue", part.queue != 0);
    event.number("offset", offset - part.offset).number("size", part.size);
    add_origin(event, "made_at", {part.made_at});
}

void add_buffer(Event& event, const Buffer& buffer, int64_t offset) {
    const Label& label = buffer.label;
    event.text("kind", buffer.kind == Buffer::global ? "global" : "on chip").text("name", label.name);
    event.number("offset", offset).number("size", buffer.size).number("is_from_start", label.is_from_start);
    event.number("item_size", label.item_size).open("shape", '[');
    for (size_t length : label.shape) {
        event.number(nullptr, length);
    }
    add_origin(event.close(']'), "made_at", {buffer.allocated_at});
}

}  // namespace

const Part* Buffer::part_at(size_t offset) const {
    auto holds_offset = [&](const Part& part) { return offset - part.offset < part.size; };
    auto found = std::find_if(parts.rbegin(), parts.rend(), holds_offset);
    return found == parts.rend() ? nullptr : &*found;
}

void Buffer::note_spill(const Spill& spill, size_t offset, size_t bytes) {
    auto is_same_copy = [&](const Spill& old) {
        return old.copy.site == spill.copy.site && old.copy.block_number == spill.copy.block_number &&
               old.is_accumulation == spill.is_accumulation;
    };
    auto known = std::find_if(spills.rbegin(), spills.rend(), is_same_copy);
    (known == spills.rend() ? spills.emplace_back(spill) : *known).extent.add(offset, bytes);
}

const Spill* Buffer::spill_at(size_t offset) const {
    auto found = std::find_if(spills.rbegin(), spills.rend(), [&](auto& spill) { return spill.extent.holds(offset); });
    return found == spills.rend() ? nullptr : &*found;
}

void add_spill(Event& event, const Spill* spill) {
    if (spill) {
        add_origin(event.open("spill", '{').number("is_accumulation", spill->is_accumulation), "copy", spill->copy);
        event.close('}');
    }
}

void add_spot(Event& event, const Spot& spot) {
    if (!event) {
        return;
    }
    event.open("spot", '{').number("unit", spot.unit);
    if (spot.buffer.kind == Buffer::variables) {
        add_variable(event, spot.buffer.start + spot.offset);
    } else if (const Part* part = spot.part ? spot.part : spot.buffer.part_at(spot.offset)) {
        add_part(event, *part, spot.offset);
    } else {
        add_buffer(event, spot.buffer, spot.offset);
    }
    event.close('}');
}

}  // namespace asc_sim
