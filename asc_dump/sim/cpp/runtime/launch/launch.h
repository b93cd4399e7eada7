// What the rest of the runtime needs to know about launches.
#pragma once

#include <mutex>

#include "memory/buffers.h"

namespace asc_sim {

// Host threads take turns at the device.
inline std::recursive_mutex device_mutex;

// A shared array is empty when a block first uses it, and counts towards the limit when a launch first does.
inline uint64_t block_serial = 0;

inline std::vector<Buffer*>& shared_arrays = *new std::vector<Buffer*>;
void claim_shared(Buffer& array);

// The lowest address in the executable that the launch was given as an argument. What it points to is the host's.
inline uintptr_t host_variable = UINTPTR_MAX;

// For the ACL functions that tell of errors.
void note_refused_launch();
void note_failed_launch();

}  // namespace asc_sim
