// What the vendor's CPU debugging, and the gtest files that use it, ask of the runtime.
#pragma once

#include "asc_sim/runtime.h"

#pragma GCC visibility push(default)
namespace asc_sim {

// A device buffer that the host may use too. It holds zeros.
void* allocate_host_visible(size_t size);
void free_host_visible(void* pointer);

// Runs `body` as the scalar code of each block, and waits for it.
void launch_from_test(uint32_t blocks, bool is_for_cube_cores, Closure body);

void note_failed_test(const char* name, const char* message);

}  // namespace asc_sim
#pragma GCC visibility pop
