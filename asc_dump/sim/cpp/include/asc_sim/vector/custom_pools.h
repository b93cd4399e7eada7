// For a kernel's own pool class, which places the buffers of its queues itself.
#pragma once

#include "asc_sim/vector/queues.h"

namespace asc_sim::vector {

template <uint32_t most_buffers>
struct CustomPoolState {
    uint32_t used_bytes = 0, used_buffers = 0;
    uint32_t places[most_buffers][2];  // the offset and size of each buffer. A handle points at one
};

}  // namespace asc_sim::vector

#define EXTERN_IMPL_BUFPOOL(Pool, position, most_buffers)                                                          \
public:                                                                                                            \
    static constexpr AscendC::TPosition poolPos = position;                                                        \
    static constexpr uint32_t buffers = most_buffers;                                                              \
    asc_sim::vector::PoolId id = 0;                                                                                \
    asc_sim::vector::CustomPoolState<most_buffers> state_;                                                         \
                                                                                                                   \
    ~Pool() { Reset(); }                                                                                           \
    void Init() { state_.used_bytes = state_.used_buffers = 0; }                                                   \
    void Reset() {                                                                                                 \
        if (Init(); id) {                                                                                          \
            asc_sim::vector::reset_pool(id);                                                                       \
        }                                                                                                          \
    }                                                                                                              \
    AscendC::TBufHandle GetBufHandle(uint8_t number) { return reinterpret_cast<uint8_t*>(state_.places[number]); } \
    uint32_t GetCurAddr() { return asc_sim::vector::start_of_pool(id) + state_.used_bytes; }                       \
    void SetCurAddr(uint32_t address) { state_.used_bytes = address - asc_sim::vector::start_of_pool(id); }        \
    uint8_t GetCurBufSize() { return state_.used_buffers; }                                                        \
    void SetCurBufSize(uint8_t count) { state_.used_buffers = count; }
