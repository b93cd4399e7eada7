// Which thread is running.
#pragma once

#include <cstdint>

struct dim3 {
    uint32_t x, y, z;

    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

constexpr int32_t warpSize = 32;

// The runtime changes these as it switches threads. To a kernel they are constant.
extern const dim3 threadIdx asm("asc_sim_thread_index");
extern const dim3 blockIdx asm("asc_sim_block_index");
extern const dim3 blockDim asm("asc_sim_block_shape");
extern const dim3 gridDim asm("asc_sim_grid_shape");

namespace AscendC {

inline int64_t GetBlockIdx() { return blockIdx.x; }
inline int64_t GetBlockNum() { return gridDim.x; }

}  // namespace AscendC
