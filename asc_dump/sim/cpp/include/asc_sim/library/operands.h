// How the library's functions pack their arguments for the runtime.
#pragma once

#include "asc_sim/calls/library.h"
#include "asc_sim/vector/masks.h"

namespace asc_sim::library {

using vector::operand;

using Bytes = AscendC::LocalTensor<uint8_t>;

template <typename T>
Scratch scratch_in(const AscendC::LocalTensor<T>& tensor) {
    return {true, tensor.local, tensor.GetLength()};
}

template <typename T>
Input input(const AscendC::LocalTensor<T>& tensor) {
    return {Input::tensor, operand(tensor)};
}

template <typename T>
Input input(T number) {
    return {Input::number, {{}, vector::type_of<T>}, vector::scalar_of(number)};
}

// For an argument that is either a tensor of T, or a number that converts to T.
template <typename T, typename Argument>
Input input_of(const Argument& argument) {
    if constexpr (std::is_same_v<Argument, AscendC::LocalTensor<T>>) {
        return input(argument);
    } else {
        return input(T(argument));
    }
}

// The default of a count that may be left out.
inline constexpr int64_t whole_source = INT64_MIN;

template <typename T>
int64_t count_in(const AscendC::LocalTensor<T>& source, int64_t count) {
    return count == whole_source ? source.GetSize() : count;
}

}  // namespace asc_sim::library
