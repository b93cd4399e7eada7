// The last accesses to each cell of a buffer. races/checker.h says what they are kept for.
//
// A page is 1 KiB of a buffer. Its cells are as wide as the narrowest access to it, so a page that only whole tiles
// touch is one cell, and the pages of such a tile are joined into one. Each plane is made when it is first written. So
// an array of floats that threads only read costs twice its size, and one that a pipe copies a tenth.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "memory/stamp.h"
#include "process/pages.h"

namespace asc_sim {

// Each plane holds a word for each cell. An `other` plane follows its first, and holds a second actor's stamp.
enum Plane {
    writes,
    other_writes,     // an earlier write of the same value, which nothing orders with the last
    replaced_writes,  // the write before those
    reads,
    other_reads,
    more_reads,  // no stamp, but a `ReaderList`
    polls,       // volatile reads, and atomics that changed nothing
    other_polls,
    atomics,
    other_atomics,
    releases,  // no stamp, but the `Release` that a poll of this cell gains
    plane_count,
};

// The stamps of a cell's third and later readers. Lists never change, so cells with the same readers share one.
enum class ReaderList : uint64_t { empty, overflowed };

// Memory for planes and lists. `clear` makes every page that took some out of date, without visiting them.
class ShadowPool {
public:
    uint32_t generation() const { return generation_; }

    void clear() {
        generation_ = ++last_generation_;
        chunk_ = used_ = 0;
        links_.resize(first_link);
    }

    __attribute__((noinline)) uint64_t* take(size_t cells) {
        if (used_ + cells > chunk_cells || chunks_.empty()) {
            next_chunk();
        }
        uint64_t* plane = chunks_[chunk_] + used_;
        used_ += cells;
        std::fill_n(plane, cells, 0);
        return plane;
    }

    __attribute__((noinline)) ReaderList with_reader(ReaderList rest, Stamp reader) {
        size_t& recent =
            recent_links_[(__builtin_bit_cast(uint64_t, reader) + uint64_t(rest)) * 0x9E3779B97F4A7C15 >> 56];
        if (recent < links_.size() && links_[recent].reader == reader && links_[recent].rest == rest) {
            return ReaderList(recent);
        }
        if (links_.size() == most_links || rest == ReaderList::overflowed) {
            return ReaderList::overflowed;
        }
        links_.push_back({reader, rest});
        return ReaderList(recent = links_.size() - 1);
    }

    template <typename Test>
    bool any_reader(ReaderList list, Test test) const {
        for (; size_t(list) >= first_link; list = links_[size_t(list)].rest) {
            if (test(links_[size_t(list)].reader)) {
                return true;
            }
        }
        return false;
    }

private:
    static constexpr size_t chunk_cells = 1 << 20, first_link = 2, most_links = 1 << 22;

    struct Link {
        Stamp reader;
        ReaderList rest;
    };

    void next_chunk() {
        chunk_ += !chunks_.empty();
        used_ = 0;
        if (chunk_ == chunks_.size()) {
            chunks_.push_back(static_cast<uint64_t*>(map_zeros(chunk_cells * sizeof(uint64_t))));
            if (chunk_) {  // a launch that needs a second chunk is large, and page faults are much of its time
                madvise(chunks_.back(), chunk_cells * sizeof(uint64_t), MADV_HUGEPAGE);
            }
        }
    }

    static inline uint32_t last_generation_ = 0;  // of all pools, since cores with different ones use the same pages

    uint32_t generation_ = ++last_generation_;
    std::vector<uint64_t*> chunks_;
    size_t chunk_ = 0, used_ = 0;
    std::vector<Link> links_{first_link};
    size_t recent_links_[256] = {};
};

struct Page {
    static constexpr uint32_t shift = 10;
    static constexpr size_t size = 1 << shift;

    static constexpr size_t most_joined = 255;

    uint32_t generation;
    uint8_t cell_shift;
    // The first of joined pages has the planes of all. It knows how many follow it, and they how far back it is.
    uint8_t followers, distance_to_first;
    uint64_t* planes[plane_count];

    bool is_current(const ShadowPool& pool) const { return generation == pool.generation(); }

    // Makes the page current and on its own, with cells of at most 1 << `widest` bytes.
    void prepare(ShadowPool& pool, uint8_t widest) {
        if (!is_current(pool)) {
            *this = {pool.generation(), widest, 0, 0, {}};
            return;
        }
        prepare_whole(pool, 1);
        if (widest < cell_shift) {
            split(pool, widest);
        }
    }

    // Makes the page current, and the first of at most `most` joined ones. The next tile's pages are prefetched.
    void prepare_whole(ShadowPool& pool, size_t most) {
        if (!is_current(pool)) {
            *this = {pool.generation(), shift, 0, 0, {}};
            __builtin_prefetch(this + most, true);
            __builtin_prefetch(&this[most].planes[plane_count - 1], true);
            for (Page* next = this + 1; next < this + std::min(most, most_joined) && !next->is_current(pool); ++next) {
                next->generation = generation;
                next->cell_shift = shift;
                next->followers = 0;
                next->distance_to_first = ++followers;
                __builtin_prefetch(next + most, true);
            }
        }
        if (distance_to_first) {
            part_from_earlier(pool);
        }
        if (followers >= most) {
            this[most].part_from_earlier(pool);
        }
    }

    __attribute__((noinline)) void part_from_earlier(ShadowPool& pool) {
        Page& first = *(this - distance_to_first);
        followers = first.followers - distance_to_first;
        first.followers = distance_to_first - 1;
        for (uint8_t distance = 0; distance <= followers; ++distance) {
            this[distance].distance_to_first = distance;
        }
        std::copy(first.planes, std::end(first.planes), planes);
        split(pool, shift);  // which gives it planes of its own
    }

    __attribute__((noinline)) void split(ShadowPool& pool, uint8_t narrower) {
        for (uint64_t*& plane : planes) {
            if (uint64_t* wide = plane) {
                plane = pool.take(size >> narrower);
                for (size_t cell = 0; cell < size >> narrower; ++cell) {
                    plane[cell] = wide[cell >> (cell_shift - narrower)];
                }
            }
        }
        cell_shift = narrower;
    }

    // How many cells from `first` on, and at most `most`, are alike in every plane.
    size_t count_alike(size_t first, size_t most) const {
        for (const uint64_t* plane : planes) {
            if (plane) {
                const uint64_t* cells = plane + first;
                most = std::find_if(cells, cells + most, [&](uint64_t word) { return word != *cells; }) - cells;
            }
        }
        return most;
    }
};

// Cells of one page that lie in a row and have the same history, so that they can be treated as one.
struct Cells {
    Page& page;
    ShadowPool& pool;
    size_t first, count;  // in the page
    size_t offset, size;  // in bytes, in the buffer

    bool has(int plane) const { return page.planes[plane]; }

    template <typename Word = Stamp>
    Word get(int plane) const {
        return __builtin_bit_cast(Word, has(plane) ? page.planes[plane][first] : 0);
    }

    template <typename Word>
    void set(int plane, Word value) const {
        auto word = __builtin_bit_cast(uint64_t, value);
        if (!has(plane)) {
            if (!word) {
                return;
            }
            page.planes[plane] = pool.take(Page::size >> page.cell_shift);
        }
        std::fill_n(page.planes[plane] + first, count, word);
    }
};

template <typename Visit>
__attribute__((noinline)) void for_several_cells(Page* pages, ShadowPool& pool, size_t offset, size_t size,
                                                 Visit visit) {
    for (size_t end = offset + size; offset < end;) {
        Page& page = pages[offset / Page::size];
        size_t page_end = std::min(end, (offset | (Page::size - 1)) + 1);
        if (page_end - offset == Page::size) {
            page.prepare_whole(pool, (end - offset) / Page::size);
        } else {
            page.prepare(pool, __builtin_ctzll(offset | page_end));
        }
        size_t first = offset % Page::size >> page.cell_shift, left = (page_end - offset) >> page.cell_shift;
        size_t count = left > 1 ? page.count_alike(first, left) : 1;
        Cells cells{page, pool, first, count, offset, (count << page.cell_shift) + page.followers * Page::size};
        offset += cells.size;
        visit(cells);
    }
}

// Most accesses of a thread are to one cell of a page that is ready, and take the short way.
template <typename Visit>
inline void for_cells(Page* pages, ShadowPool& pool, size_t offset, size_t size, Visit visit) {
    Page& page = pages[offset / Page::size];
    if (page.is_current(pool) && size == size_t(1) << page.cell_shift && size < Page::size && !(offset & (size - 1))) {
        visit(Cells{page, pool, offset % Page::size >> page.cell_shift, 1, offset, size});
    } else {
        for_several_cells(pages, pool, offset, size, visit);
    }
}

}  // namespace asc_sim
