// Memory that costs nothing until it is touched.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "process/channel.h"

namespace asc_sim {

constexpr int lazy_mapping = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

[[noreturn]] inline void run_out_of_memory(size_t size) {
    Event("out of memory").number("size", size);
    _exit(EXIT_FAILURE);
}

inline void* map_zeros(size_t size) {
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, lazy_mapping, -1, 0);
    if (pages == MAP_FAILED) {
        run_out_of_memory(size);
    }
    return pages;
}

}  // namespace asc_sim
