// Calls that make a device faster or mark its profile. They change no result and order nothing, so they do nothing
// here.
#pragma once

#include "asc_sim/vector/tensors.h"

inline void asc_prof_start() {}
inline void asc_prof_stop() {}

template <pipe_t = PIPE_S, uint16_t... index>
void asc_mark_stamp(uint16_t /*index*/ = 0) {}

#define TRACE_START(...)
#define TRACE_STOP(...)

namespace AscendC {

template <typename Offset>
void DataCachePreload(const GlobalTensor<uint64_t>&, Offset) {}

inline void ICachePreLoad(int64_t /*length*/) {}

// 0 says that none is under way.
inline int64_t GetICachePreloadStatus() { return 0; }

inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

template <pipe_t, uint16_t... index>
void MarkStamp(uint16_t /*index*/ = 0) {}

// These let the kernels of a stream overlap. Here each ends before the next starts.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool /*is_forced*/ = false>
void SetNextTaskStart() {}

template <bool /*is_forced*/ = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
