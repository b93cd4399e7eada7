// One call that scalar code gives to a pipe, and the checks on its accesses.
//
// A function of the vector API makes a `Call`, makes a `View` of each tensor, and asks the call to `read` or `write`
// each range before it touches it. It then passes on which bytes are defined: to use undefined ones is no fault yet.
#pragma once

#include "vector/unit.h"

namespace asc_sim::vector {

// A tensor in UB. Offsets count bytes from its start.
class View {
public:
    // Ends the block if the tensor has no memory, or does not start on `alignment`.
    View(Unit& unit, Pipe pipe, const Local& tensor, size_t element_size, size_t alignment = block_size);

    char* data() const { return buffer_->data() + start_; }
    Buffer& buffer() const { return *buffer_; }
    size_t start() const { return start_; }  // in its buffer

    // Reports a range that leaves the tensor's part, and ends the block if it leaves UB. Returns what lies within.
    Range check_bounds(Access access, int64_t offset, size_t size, bool is_element = false) const;

    // How many bytes from `offset` on lie within the tensor's part.
    size_t room_from(int64_t offset) const { return std::max<int64_t>(0, end_ - start_ - offset); }

    bool is_defined(int64_t offset, size_t size) const { return buffer_->defined.all(start_ + offset, size); }

    void set_defined(int64_t offset, size_t size, bool is_defined) const {
        is_defined ? buffer_->defined.define(start_ + offset, size) : buffer_->defined.undefine(start_ + offset, size);
    }

    void copy_defined(int64_t offset, const View& source, int64_t source_offset, size_t size) const {
        buffer_->defined.copy(start_ + offset, source.buffer_->defined, source.start_ + source_offset, size);
    }

private:
    void report_overrun(Access access, int64_t offset, size_t size, bool is_element) const;

    Unit& unit_;
    Pipe pipe_;
    Buffer* buffer_;
    Part part_;
    int64_t start_, lowest_, end_;  // in the buffer
    size_t element_size_;
};

class Call {
public:
    // It takes the pipe's next tick.
    Call(Unit& unit, Pipe pipe);
    ~Call();

    Unit& unit;
    const Pipe pipe;
    const Site site;
    Actor actor;

    View view(const Local& tensor, size_t element_size, size_t alignment = block_size) const {
        return {unit, pipe, tensor, element_size, alignment};
    }

    View view(const Operand& operand, size_t alignment = block_size) const {
        return view(operand.local, std::max(1u, bits_of(operand.type) / 8), alignment);
    }

    const char* read(const View& view, int64_t offset, size_t size);

    // If the new bytes are given, two copies that write equal ones do not race. The caller still stores them.
    char* write(const View& view, int64_t offset, size_t size, const char* new_bytes = nullptr);

    Origin origin() const { return origin_on(pipe, unit.scalar); }

    void require(const char* parameter, int64_t value, int64_t least, int64_t most) const {
        unit.require(parameter, value, least, most, pipe);
    }

    void require_multiple(const char* parameter, int64_t value, int64_t factor) const {
        unit.require_multiple(parameter, value, factor, pipe);
    }

    // Ends the block with a finding unless this chip's set has the type.
    void require_type(Type type, uint64_t on_910b, uint64_t on_950) const;
};

}  // namespace asc_sim::vector
