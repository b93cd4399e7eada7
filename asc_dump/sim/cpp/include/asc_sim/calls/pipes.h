// The pipes of a vector core. Each works through its own calls in order, at the same time as the others.
#pragma once

#include <cstdint>

namespace asc_sim {

enum class Pipe : uint8_t {
    S,     // scalar code, which issues the calls of all the others
    V,     // vector calls, and SIMT threads
    MTE2,  // copies from global memory to UB
    MTE3,  // copies from UB to global memory
};

constexpr Pipe all_pipes[] = {Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3};

}  // namespace asc_sim
