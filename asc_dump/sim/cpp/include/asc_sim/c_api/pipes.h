// The C API's waits and copies.
#pragma once

#include "kernel_operator.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void asc_init() { AscendC::InitSocState(); }
inline void asc_sync() { pipe_barrier(PIPE_ALL); }
inline void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
inline void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) { set_flag(from, to, id); }
inline void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) { wait_flag(from, to, id); }
inline void asc_sync_data_barrier(mem_dsb_t memory) { asc_sim::fence(memory == DSB_ALL || memory == DSB_DDR); }
inline void asc_lock(pipe_t pipe, uint8_t id) { asc_sim::vector::lock_mutex(asc_sim::vector::pipe_of(pipe), id); }
inline void asc_unlock(pipe_t pipe, uint8_t id) { asc_sim::vector::unlock_mutex(asc_sim::vector::pipe_of(pipe), id); }

template <typename T>
void asc_copy_gm2ub_align(T* target, const T* source, uint32_t bytes) {
    using namespace asc_sim::vector;
    copy_in({reinterpret_cast<char*>(target), {}}, source, {Rows::padded, type_of<T>, 1, bytes}, {});
}

template <typename T>
void asc_copy_ub2gm_align(T* target, T* source, uint32_t bytes) {
    using namespace asc_sim::vector;
    copy_out(target, {reinterpret_cast<char*>(source), {}}, {Rows::padded, type_of<T>, 1, bytes});
}

#if __NPU_ARCH__ != 2201
// clang-format off
enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_KEEP = 4, NOTALLOC_CLEAN, NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_CLEAN = 4,
};
// clang-format on

namespace asc_sim::vector {

// The C API's strides count bytes from one row's start to the next's. Rows with no room between them are compact.
template <typename T>
Rows rows_by_strides(int64_t count, int64_t length, int64_t padding, int64_t global_stride, int64_t local_stride,
                     bool is_inward) {
    bool is_compact = count > 1 && local_stride == length && length % block_size;
    int64_t local_length = is_compact ? length : AscendC::AlignUp(length + padding * sizeof(T), block_size);
    int64_t global_gap = count > 1 ? global_stride - length : 0,
            local_gap = count > 1 ? local_stride - local_length : 0;
    return {is_compact ? Rows::compact : Rows::padded, type_of<T>, count, length, is_inward ? global_gap : local_gap,
            is_inward ? local_gap : global_gap};
}

}  // namespace asc_sim::vector

// Nothing here sets the constant for padding, so it is 0.
template <typename T, typename CacheMode>
void asc_copy_gm2ub_align(T* target, const T* source, uint16_t count, uint32_t bytes, uint8_t left, uint8_t right,
                          bool pads_with_constant, CacheMode, uint64_t source_stride, uint32_t target_stride) {
    using namespace asc_sim::vector;
    copy_in({reinterpret_cast<char*>(target), {}}, source,
            rows_by_strides<T>(count, bytes, left + right, source_stride, target_stride, true),
            {pads_with_constant, left, right});
}

template <typename T, typename CacheMode>
void asc_copy_ub2gm_align(T* target, T* source, uint16_t count, uint32_t bytes, CacheMode, uint64_t target_stride,
                          uint32_t source_stride) {
    using namespace asc_sim::vector;
    copy_out(target, {reinterpret_cast<char*>(source), {}},
             rows_by_strides<T>(count, bytes, 0, target_stride, source_stride, false));
}
#endif
