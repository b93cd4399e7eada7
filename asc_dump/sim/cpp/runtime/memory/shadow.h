// The last accesses to each cell of a buffer.
//
// A page is 1 KiB of a buffer. Its cells are as wide as the narrowest access to it, and each of its planes is made
// when it is first written. So an array of floats that is only read costs twice its size, and one of float4 half.
#pragma once

#include <cstring>
#include <vector>

#include "process/pages.h"
#include "simt/thread.h"

namespace asc_sim {

// An `other` plane follows its first, and holds a second thread's access.
enum Plane {
    writes,
    other_writes,     // stored the value that was there already
    replaced_writes,  // the write before the last
    reads,
    other_reads,
    polls,  // volatile reads, and atomics that changed nothing
    other_polls,
    atomics,
    other_atomics,
    releases,  // no stamp, but the knowledge that a poll of this cell gains
    plane_count,
};

// Memory for planes. `clear` makes every page that took some out of date, without visiting them.
class PlanePool {
public:
    uint32_t generation() const { return generation_; }

    void clear() {
        ++generation_;
        chunk_ = used_ = 0;
    }

    Stamp* take(size_t cells) {
        if (used_ + cells > chunk_cells) {
            ++chunk_;
            used_ = 0;
        }
        if (chunk_ == chunks_.size()) {
            chunks_.push_back(static_cast<Stamp*>(map_zeros(chunk_cells * sizeof(Stamp))));
            if (chunk_) {  // a launch that needs a second chunk is large, and page faults are much of its time
                madvise(chunks_.back(), chunk_cells * sizeof(Stamp), MADV_HUGEPAGE);
            }
        }
        Stamp* plane = chunks_[chunk_] + used_;
        used_ += cells;
        return static_cast<Stamp*>(std::memset(plane, 0, cells * sizeof(Stamp)));
    }

private:
    static constexpr size_t chunk_cells = 1 << 20;

    std::vector<Stamp*> chunks_;
    size_t chunk_ = 0, used_ = 0;
    uint32_t generation_ = 1;
};

struct Page {
    static constexpr size_t size = 1024;
    static constexpr uint32_t widest_cell = 4;  // as a power of two

    uint32_t generation;
    uint32_t cell_shift;
    Stamp* planes[plane_count];

    // Makes the page current, with cells of at most 1 << shift bytes.
    void prepare(PlanePool& pool, uint32_t shift) {
        if (generation != pool.generation()) {
            *this = {pool.generation(), shift, {}};
        } else if (shift < cell_shift) {
            split(pool, shift);
        }
    }

    __attribute__((noinline)) void split(PlanePool& pool, uint32_t shift) {
        for (Stamp*& plane : planes) {
            if (Stamp* wide = plane) {
                plane = pool.take(size >> shift);
                for (size_t cell = 0; cell < size >> shift; ++cell) {
                    plane[cell] = wide[cell >> (cell_shift - shift)];
                }
            }
        }
        cell_shift = shift;
    }
};

struct Cell {
    Page& page;
    PlanePool& pool;
    size_t number;  // in its page
    size_t offset;  // in its buffer

    size_t size() const { return size_t(1) << page.cell_shift; }
    Stamp operator[](int plane) const { return page.planes[plane] ? page.planes[plane][number] : 0; }

    void set(int plane, Stamp stamp) const {
        if (!page.planes[plane]) {
            if (!stamp) {
                return;
            }
            page.planes[plane] = pool.take(Page::size >> page.cell_shift);
        }
        page.planes[plane][number] = stamp;
    }
};

template <typename Visit>
inline void for_each_cell(Page* pages, PlanePool& pool, size_t offset, size_t size, Visit visit) {
    uint32_t shift = __builtin_ctzll(offset | size | 1 << Page::widest_cell);
    for (size_t end = offset + size; offset < end;) {
        Page& page = pages[offset / Page::size];
        page.prepare(pool, shift);
        Cell cell{page, pool, offset % Page::size >> page.cell_shift, offset};
        offset += cell.size();
        visit(cell);
    }
}

}  // namespace asc_sim
