// RegTensor::Print and asc_dump. Like DumpTensor they order nothing, and are no use of the values that they show.
#include "registers/operands.h"

namespace asc_sim::registers {
namespace {

void write_tensor(Function& function, const void* data, size_t size, Type type, uint32_t desc, const char* position,
                  uint32_t address) {
    Event event = function.record("tensor");
    event.number("type", int(type)).number("desc", desc).number("address", address).text("position", position);
    event.bytes("data", data, size).open("shape", '[').close(']');
}

size_t bytes_in(Type type, uint32_t count) { return size_t(count) * std::max(1u, vector::bits_of(type) / 8); }

// A pair shows as its two registers.
Row side_by_side(Operand source) {
    Row row;
    for (size_t part = 0; part < source.count(); ++part) {
        copy_register(row + part * register_size, span_of(source.registers[part]));
    }
    return row;
}

}  // namespace

void print(Operand source) {
    Event event = Unit::calling_from(ASC_SIM_CALLER).core.record("register");
    event.number("type", int(source.type())).bytes("data", side_by_side(source).bytes, size_of(source));
}

void dump(Operand source, Type type, uint32_t desc, uint32_t count) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    function.call.require("dump_size", count, 0, size_of(source) / bytes_in(type, 1));
    write_tensor(function, side_by_side(source).bytes, bytes_in(type, count), type, desc, "REG", 0);
}

void dump(Pointer source, Type type, uint32_t desc, uint32_t count) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Place place = function.find(source, bytes_in(type, 1), bytes_in(type, 1));
    place.view.check_bounds(Access::read, 0, bytes_in(type, count));
    write_tensor(function, place.view.data(), bytes_in(type, count), type, desc, "UB", place.view.start());
}

}  // namespace asc_sim::registers
