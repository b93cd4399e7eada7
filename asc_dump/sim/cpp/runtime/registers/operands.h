// How a register call reads its sources and writes its target.
//
// A call makes a `Selection` of its mask and an `Input` of each source. It works out all lanes into a `Row`, says which
// are defined, and lets `put` keep the selected ones. So a target may be a source too.
#pragma once

#include "asc_sim/calls/arithmetic.h"
#include "registers/function.h"

namespace asc_sim::registers {

// Two 4-bit elements share a byte, and move as one.
inline size_t element_size(Operand operand) { return std::max(1u, vector::bits_of(operand.type()) / 8); }
inline size_t size_of(Operand operand) { return operand.count() * register_size; }
inline size_t lane_count(Operand operand) { return size_of(operand) >> __builtin_ctz(element_size(operand)); }

// For each byte of a row, 0xFF if it is selected. Its state is 0xFF if the mask's bit is itself undefined.
struct Selection : Row {
    Selection(Function& function, const Mask& mask, size_t element, size_t registers = 1);
    Selection(Function& function, const Mask& mask, Operand operand)
        : Selection(function, mask, element_size(operand), operand.count()) {}

    // For the calls without a mask. It selects the bytes from `first` to `end` of a row of this size.
    Selection(size_t row_size, size_t first, size_t end);

    // These change which bytes are selected.
    void invert();
    void keep_in_each(size_t lane, size_t offset, size_t count);

    Extent extent() const;

    size_t size;
    bool is_whole;    // all bytes are selected, and surely so
    bool is_counted;  // by the kernel, which thereby says that they hold its data. CreateMask says nothing of the kind
};

// A source's elements in a row.
class Input {
public:
    Input(Function& function, Operand source, const Selection& selection) : Input(function, &source, selection) {}

    // Without a source, it has no bytes and nothing undefined.
    Input(Function& function, const Operand* source, const Selection& selection);

    // For a call that only moves lanes, and so moves their suspects too.
    Input(Function& function, Operand source, Extent used);
    Input(Function& function, Operand source) : Input(function, source, Extent{0, size_of(source)}) {}

    Input(const Input&) = delete;

    Span span = {};
    uint8_t state_bits = 0;  // that any of its bytes has

private:
    void read(Function& function, Operand source, Extent used);

    Row joined_;  // for a pair
};

// A result's element is defined if that element of each source is.
void inherit_states(Row& result, Operand target, std::initializer_list<const Input*> sources);

// The lanes that are not selected keep their values if it `merges`, and else become 0.
void put(Operand target, Row& result, const Selection& selection, bool merges = false);
void put(Operand target, const Row& result);

// Sets the first bit of each selected lane to that lane's byte of `bits`, and clears all others.
void put(Mask& target, Operand source, const uint8_t* bits, const Row& result, const Selection& selection);

inline void require_type(Function& function, Operand operand, vector::Types types) {
    if (!(types & vector::only(operand.type()))) {
        function.call.require_type(operand.type(), vector::types::none, types);
    }
}

}  // namespace asc_sim::registers
