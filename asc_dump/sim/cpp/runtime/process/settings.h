// What Python tells the runtime when it starts the program.
#pragma once

#include <cstdint>

namespace asc_sim {

// A row of the table in sim/chips.py.
struct Chip {
    uint32_t arch;
    uint32_t vector_cores, cube_cores;
    uint32_t unified_buffer, usable_buffer;
    uint32_t most_threads;
};

struct Settings {
    int parent, socket;
    bool checks;
    bool early_return;  // threads that have returned count as arrived at a barrier
    bool auto_sync;
    uint64_t seed;  // 0 runs blocks and threads in order
    Chip chip;
};

// Ends the program if asc-dump did not start it.
Settings read_settings();

}  // namespace asc_sim
