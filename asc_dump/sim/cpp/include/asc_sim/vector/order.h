// What orders the pipes of a core, and the cores of a launch.
#pragma once

#include "asc_sim/calls/arithmetic.h"
#include "asc_sim/vector/tensors.h"

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t id) {
    if constexpr (constexpr auto direction = asc_sim::vector::direction_of(event);
                  direction.from != direction.to || event == HardEvent::V_V) {
        asc_sim::vector::set_flag(direction, id);
    }
}

template <HardEvent event>
void WaitFlag(int32_t id) {
    if constexpr (constexpr auto direction = asc_sim::vector::direction_of(event);
                  direction.from != direction.to || event == HardEvent::V_V) {
        asc_sim::vector::wait_flag(direction, id);
    }
}

template <pipe_t pipe>
void PipeBarrier() {
    constexpr auto pipes = asc_sim::vector::pipes_of(pipe);
    asc_sim::vector::pipe_barrier(pipes);
}

}  // namespace AscendC

// The compiler's own names for those three.
inline void pipe_barrier(pipe_t pipe) { asc_sim::vector::pipe_barrier(asc_sim::vector::pipes_of(pipe)); }

inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
    using asc_sim::vector::is_of_vector_core, asc_sim::vector::pipe_of;
    if (is_of_vector_core(from) && is_of_vector_core(to)) {
        asc_sim::vector::set_flag({pipe_of(from), pipe_of(to)}, id);
    }
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
    using asc_sim::vector::is_of_vector_core, asc_sim::vector::pipe_of;
    if (is_of_vector_core(from) && is_of_vector_core(to)) {
        asc_sim::vector::wait_flag({pipe_of(from), pipe_of(to)}, id);
    }
}

namespace AscendC {

inline void InitSocState() { asc_sim::vector::reset_state(); }

// The 950's pause has a barrier on each side. The 910B has none.
template <int cycles = 1>
void Nop() {
    if constexpr (cycles > 0 && __NPU_ARCH__ != 2201) {
        PipeBarrier<PIPE_ALL>();
    }
}

template <pipe_t from, pipe_t to>
struct TQueSync {
    void SetFlag(TEventID id) { set_flag(from, to, id); }
    void WaitFlag(TEventID id) { wait_flag(from, to, id); }
};

using MutexID = uint8_t;

struct Mutex {
    template <pipe_t pipe>
    static void Lock(MutexID id) {
        asc_sim::vector::lock_mutex(asc_sim::vector::pipe_of(pipe), id);
    }

    template <pipe_t pipe>
    static void Unlock(MutexID id) {
        asc_sim::vector::unlock_mutex(asc_sim::vector::pipe_of(pipe), id);
    }
};

inline MutexID AllocMutexID() { return asc_sim::vector::allocate_mutex(); }
inline void ReleaseMutexID(MutexID id) { asc_sim::vector::release_mutex(id); }

// Between cores

struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};

inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool /*only_vector_cores*/ = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
    asc_sim::vector::sync_all(asc_sim::vector::pipes_of(config.triggerPipe),
                              asc_sim::vector::pipes_of(config.waitPipe));
}

template <bool /*only_vector_cores*/ = true>
void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t blocks = 0) {
    asc_sim::vector::sync_through_memory({workspace.GetPhyAddr(), scratch.local}, blocks);
}

template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id) {
    asc_sim::vector::set_cross_core_flag(mode, asc_sim::vector::pipe_of(pipe), id);
}

template <uint8_t /*mode*/ = 0, pipe_t = PIPE_S>
void CrossCoreWaitFlag(uint16_t id) {
    asc_sim::vector::wait_cross_core_flag(id);
}

template <bool /*only_vector_cores*/ = true>
void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block, int32_t id) {
    asc_sim::vector::set_signal({workspace.GetPhyAddr(), scratch.local}, block, id);
}

template <bool /*only_vector_cores*/ = true>
void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block, int32_t id) {
    asc_sim::vector::wait_signal({workspace.GetPhyAddr(), scratch.local}, block, id);
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&) {
    PipeBarrier<PIPE_ALL>();
}

inline void WaitPreBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch) {
    asc_sim::vector::wait_for_turn({workspace.GetPhyAddr(), scratch.local});
}

inline void NotifyNextBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch) {
    asc_sim::vector::end_turn({workspace.GetPhyAddr(), scratch.local});
}

// The scalar unit's cache of global memory

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine lines, DcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
    asc_sim::vector::flush_data_cache(lines == CacheLine::SINGLE_CACHE_LINE ? tensor.GetPhyAddr() : nullptr);
}

// It holds nothing of UB.
template <typename T, CacheLine lines, DcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const LocalTensor<T>&) {
    if (lines == CacheLine::ENTIRE_DATA_CACHE) {
        asc_sim::vector::flush_data_cache(nullptr);
    }
}

template <typename T>
void WriteGmByPassDCache(T* address, asc_sim::Plain<T> value) {
    asc_sim::vector::store_past_cache(address, &value, sizeof value);
}

template <typename T>
asc_sim::Plain<T> ReadGmByPassDCache(T* address) {
    return asc_ldcg(address);
}

}  // namespace AscendC
