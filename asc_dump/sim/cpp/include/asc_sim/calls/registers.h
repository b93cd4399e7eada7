// The 950's registers as the runtime sees them. They lie on the user's stack, and each call is given their addresses.
#pragma once

#include "asc_sim/calls/operands.h"

namespace asc_sim::registers {

using vector::Scalar, vector::Type;

constexpr size_t register_size = 256;

struct Contents;
struct Register;

// A new mask or register holds nothing.
__attribute__((visibility("default"))) void undefine(Contents& contents);
__attribute__((visibility("default"))) void declare(Register& variable);

// Beside each byte lies its state, which says whether it is defined. runtime/registers/rows.h has the states.
struct alignas(32) Contents {
    struct Blank {};  // for the runtime, which then sets every byte

    ASC_SIM_IN_CALLER explicit Contents(Blank) {}
    ASC_SIM_PURE Contents() { undefine(*this); }
    ASC_SIM_PURE_COPIES(Contents);

    uint8_t bytes[register_size], states[register_size];
};

// The load that has filled a register. It reads UB, as far as races go, only when a mask selects its lanes.
struct Load {
    const char* source;
    uint32_t function;  // its serial number. Any other than the running one's means that there is no load
    uint32_t site;
    uint16_t size;                      // of what it has read within its buffer
    uint16_t checked_from, checked_to;  // in the register
    uint8_t distribution, element_size;
};

// The constructors become part of the user's code, so that `declare` sees where it is called from.
struct Register : Contents {
    ASC_SIM_IN_CALLER Register() : Contents(Blank{}) { declare(*this); }
    ASC_SIM_PURE Register(const Register&) = default;

    // It stays the same variable.
    ASC_SIM_PURE Register& operator=(const Register& other) {
        Contents::operator=(other);
        load = other.load;
        return *this;
    }

    Load load;
    const void* declared_at;  // it tells apart variables that take turns at one place on the stack
};

// Each bit takes a byte here, so that masks move and interleave as registers do. An element follows its first byte's.
struct Mask : Contents {
    enum Source : uint8_t {
        unset,
        count,  // UpdateMask, by which a kernel says that the selected lanes hold its data
        other,
    };

    using Contents::Contents;
    ASC_SIM_PURE Mask() : source(unset) {}
    ASC_SIM_PURE_COPIES(Mask);

    Source source;
};

// One register, or a pair. A pair's first register has the low halves of the elements, and its second the high ones.
struct Operand {
    Register* registers;
    uint64_t kind;  // unoptimised code would stall on putting two fields together, at every call

    static constexpr uint64_t kind_of(Type type, size_t count) { return count << 8 | uint8_t(type); }
    Type type() const { return Type(kind); }
    size_t count() const { return kind >> 8; }
};

}  // namespace asc_sim::registers
