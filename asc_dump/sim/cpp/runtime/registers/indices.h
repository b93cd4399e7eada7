// The indices of a gather or a scatter. There is one for each lane of the data, which may be of another width.
#pragma once

#include "registers/operands.h"

namespace asc_sim::registers {

class Indices {
public:
    // `selection` is of the data, whose lanes have `lane` bytes.
    Indices(Function& function, Operand indices, size_t lane, const Selection& selection)
        : size_(element_size(indices)), input_(function, indices, own_selection(indices, lane, selection)) {
        using namespace vector::types;
        require_type(function, indices, lane == 2 ? u16 : lane == 4 ? u32 : u32 | u64);
    }

    bool is_defined(size_t lane) const { return !state_of(input_.span + lane * size_, size_); }

    // A device uses at most the low 32 bits.
    size_t operator[](size_t lane) const {
        const uint8_t* index = input_.span.bytes + lane * size_;
        return size_ == 2 ? word_at<uint16_t>(index, 0) : word_at<uint32_t>(index, 0);
    }

private:
    static Selection own_selection(Operand indices, size_t lane, const Selection& of_data) {
        size_t size = element_size(indices);
        Selection own(size_of(indices), 0, 0);
        own.is_counted = of_data.is_counted;
        copy_lanes(own, size, of_data, lane, std::min(size, lane), std::min(lane_count(indices), of_data.size / lane));
        return own;
    }

    size_t size_;
    Input input_;
};

}  // namespace asc_sim::registers
