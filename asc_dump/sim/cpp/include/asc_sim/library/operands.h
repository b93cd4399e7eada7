// How the library's functions pack their arguments for the runtime.
#pragma once

#include "asc_sim/calls/library.h"
#include "asc_sim/vector/masks.h"

namespace asc_sim::library {

using vector::operand;

// For an operand that a kernel may leave out. The pointer lasts as long as the statement.
ASC_SIM_PURE const Operand* used(const Operand& operand) { return &operand; }
ASC_SIM_PURE const Operand* if_used(bool is_used, const Operand& operand) { return is_used ? &operand : nullptr; }

// A `sharedTmpBuffer` argument, or the lack of one.
struct ScratchTensor : Scratch {
    ASC_SIM_PURE ScratchTensor() {}
    ASC_SIM_PURE ScratchTensor(const AscendC::LocalTensor<uint8_t>& tensor)
        : Scratch{true, tensor.local, tensor.GetLength()} {}
};

template <typename T>
ASC_SIM_PURE Input input(const AscendC::LocalTensor<T>& tensor) {
    return {Input::tensor, operand(tensor)};
}

template <typename T>
ASC_SIM_PURE Input input(T number) {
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
inline constexpr uint32_t whole_source = 1u << 31;

template <typename T>
int64_t count_in(const AscendC::LocalTensor<T>& source, uint32_t count) {
    return count == whole_source ? source.GetSize() : count;
}

}  // namespace asc_sim::library

#define ASC_SIM_LIST(...) __VA_ARGS__

// Most functions have two overloads: one with a scratch tensor between the parameters `before` and `after`, and one
// without. Those lists, and the template's, stand in parentheses. The rest is the body, which finds either in
// `scratch`.
#define ASC_SIM_WITH_SCRATCH(name, template_parameters, before, after, ...)                          \
    template <ASC_SIM_LIST template_parameters>                                                      \
    void name(ASC_SIM_LIST before, const LocalTensor<uint8_t>& scratch_tensor, ASC_SIM_LIST after) { \
        using namespace asc_sim::library;                                                            \
        ScratchTensor scratch(scratch_tensor);                                                       \
        __VA_ARGS__;                                                                                 \
    }                                                                                                \
    template <ASC_SIM_LIST template_parameters>                                                      \
    void name(ASC_SIM_LIST before, ASC_SIM_LIST after) {                                             \
        using namespace asc_sim::library;                                                            \
        ScratchTensor scratch;                                                                       \
        __VA_ARGS__;                                                                                 \
    }
