// Prefetches the global memory that a kernel will copy next. This is for speed only.
//
// Kernels go through global memory tile by tile. To prefetch a whole tile at once would stall the processor, so each
// call of the kernel prefetches a little, and the memory arrives while the simulator does its other work.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace asc_sim::vector {

class Lookahead {
public:
    // A copy has used these bytes, so as many after them are likely to be next.
    void note_copy(const char* start, size_t size) {
        if (size >= least_tile) {
            auto end = reinterpret_cast<uintptr_t>(start) + size;
            tiles_[added_++ % most_tiles] = {end, end + size};
            finished_ = std::max(finished_ + most_tiles, added_) - most_tiles;
        }
    }

    void advance() {
        if (finished_ == added_) {
            return;
        }
        Tile& tile = tiles_[finished_ % most_tiles];
        uintptr_t stop = std::min(tile.next + step, tile.end);
        for (uintptr_t line = tile.next; line < stop; line += line_size) {
            __builtin_prefetch(reinterpret_cast<const void*>(line), false, 2);
        }
        tile.next = stop;
        finished_ += stop == tile.end;
    }

private:
    static constexpr size_t line_size = 64, step = 32 * line_size, least_tile = 512, most_tiles = 4;

    struct Tile {
        uintptr_t next, end;
    };

    Tile tiles_[most_tiles] = {};
    size_t added_ = 0, finished_ = 0;
};

}  // namespace asc_sim::vector
