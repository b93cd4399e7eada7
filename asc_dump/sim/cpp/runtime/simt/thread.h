// A simulated thread: where it is in the program, and when.
#pragma once

#include <algorithm>
#include <memory>

#include "process/fiber.h"
#include "process/sites.h"

namespace asc_sim {

// Who made an access and when, as `epoch | thread | fences | site`. An epoch is one block's stretch between two
// barriers. Blocks run in turn, so epochs only grow. `fences` counts the thread's fences in this epoch. 0 is no access.
using Stamp = uint64_t;
constexpr Stamp one_fence = Stamp(1) << site_bits, one_thread = one_fence << 8, one_epoch = one_thread << 11;

constexpr uint32_t most_threads = one_epoch / one_thread;

constexpr Site site_in(Stamp stamp) { return stamp % one_fence; }
constexpr uint32_t thread_in(Stamp stamp) { return stamp % one_epoch / one_thread; }
constexpr Stamp epoch_in(Stamp stamp) { return stamp & -one_epoch; }

// The fences that a thread has heard of, as a node of the graph in handover.h. 0 is none.
using Knowledge = uint32_t;

// A call that has not returned, or a loop that has not ended.
// Without optimisation, code lies in source order, so comparing two threads' frames tells which is further on.
struct Frame {
    Address address;
    Site site;       // of the code inside; 0 until it is needed
    uint64_t steps;  // 0 for a call. A loop has 1 before its first iteration, 2 in it, 3 after it, and so on
};

// Every call pushes a frame, and std::vector takes several times as long to do that.
class Frames {
public:
    void push(Address address, uint64_t steps) {
        if (__builtin_expect(size_ == capacity_, false)) {
            return grow_and_push(address, steps);
        }
        Frame& frame = items_[size_++];
        frame.address = address;
        frame.site = 0;
        frame.steps = steps;
    }

    void pop() { --size_; }
    void clear() { size_ = 0; }
    size_t size() const { return size_; }
    Frame& back() { return items_[size_ - 1]; }
    Frame& operator[](size_t depth) const { return items_[depth]; }
    const Frame* begin() const { return items_.get(); }
    const Frame* end() const { return begin() + size_; }

private:
    __attribute__((noinline)) void grow_and_push(Address address, uint64_t steps) {
        Shield shield;
        std::unique_ptr<Frame[]> larger(new Frame[capacity_ = 2 * capacity_ + 8]);
        std::copy(begin(), end(), larger.get());
        items_ = std::move(larger);
        push(address, steps);
    }

    std::unique_ptr<Frame[]> items_;
    uint32_t size_ = 0, capacity_ = 0;
};

struct Thread {
    uint32_t number = 0;
    dim3 index;
    Fiber* fiber = nullptr;
    Frames frames;
    Address address = 0;  // of its last call into the runtime
    Site started_from = 0;

    Stamp now = 0;
    Knowledge knows = 0;
    Knowledge heard[4] = {};     // what it last took in, so that polling adds nothing new
    Stamp flag_setters[2] = {};  // who had set the flag that it last polled

    int patience = 0;     // when this runs out it is taken to be polling, and gives way
    uint64_t brings = 0;  // to a warp operation

    Site site() { return site_of(site_at(frames.size()), address); }

private:
    Site site_at(size_t depth) {
        if (depth == 0) {
            return started_from;
        }
        Site known = frames[depth - 1].site;
        return known ? known : find_site_at(depth);
    }

    __attribute__((noinline)) Site find_site_at(size_t depth) {
        Frame& frame = frames[depth - 1];
        Site outer = site_at(depth - 1);
        return frame.site = frame.steps || !frame.address ? outer : site_of(outer, frame.address);
    }
};

// Null in host code.
inline __thread Thread* current __attribute__((tls_model("initial-exec"))) = nullptr;

// Every function that user code calls notes where the call came from.
#define ASC_SIM_CALLER ::asc_sim::image.of_call(__builtin_return_address(0))

inline uint32_t volume(dim3 shape) { return shape.x * shape.y * shape.z; }

inline dim3 index_of(uint32_t number, dim3 shape) {
    return {number % shape.x, number / shape.x % shape.y, number / shape.x / shape.y};
}

// threadIdx and the others, as the runtime may write them.
#pragma GCC visibility push(default)
extern "C" dim3 asc_sim_thread_index, asc_sim_block_index, asc_sim_block_shape, asc_sim_grid_shape;
#pragma GCC visibility pop

}  // namespace asc_sim
