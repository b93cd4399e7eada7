// Where a thread is in the program: the calls that have not returned, and the loops that have not ended.
#pragma once

#include <algorithm>
#include <memory>

#include "process/process.h"

namespace asc_sim {

struct Frame {
    Address address;
    Site site;       // of the code inside; 0 until it is needed
    uint64_t steps;  // 0 for a call. A loop has 1 before its first iteration, 2 in it, 3 after it, and so on
    union {
        uintptr_t stack_pointer;  // of a call: the variables of all calls so far lie above it
        bool is_open_ended;       // of a loop: it is a `while`, a `do` or a `for (;;)`
    };
    uint32_t array_bytes;  // of a call: the size of the arrays that it has declared

    bool is_loop() const { return steps; }
};

// Every call pushes a frame, and std::vector takes several times as long to do that.
class CallStack {
public:
    Address address = 0;  // of the thread's last call into the runtime

    void restart(Site started_from) {
        size_ = 0;
        started_from_ = started_from;
    }

    Frame& push(Address frame_address, uint64_t steps) {
        if (__builtin_expect(size_ == capacity_, false)) {
            grow();
        }
        Frame& frame = frames_[size_++];
        frame.address = frame_address;
        frame.site = frame.array_bytes = 0;
        frame.steps = steps;
        return frame;
    }

    void pop() { --size_; }
    size_t size() const { return size_; }
    Frame& back() { return frames_[size_ - 1]; }
    const Frame* begin() const { return frames_.get(); }
    const Frame* end() const { return begin() + size_; }

    // Both give null if there is none.
    Frame* innermost_call() const { return innermost(false); }
    Frame* innermost_loop() const { return innermost(true); }

    // Whether the thread is in loops, and in the body of each, and each is a `for` with a condition.
    bool is_in_counted_loops() const {
        auto may_spin = [](const Frame& frame) { return frame.is_loop() && (frame.is_open_ended || frame.steps % 2); };
        return innermost_loop() && std::none_of(begin(), end(), may_spin);
    }

    Site site() { return process.sites.of(site_at(size_), address); }

    // Adds addresses to the event's open list, innermost first. Unlike `site`, it is safe in a signal's handler.
    void add_addresses(Event& event) const {
        constexpr size_t most_frames = 256;
        event.number(nullptr, address);
        for (size_t depth = size_, left = most_frames; depth && left; --depth, --left) {
            if (!frames_[depth - 1].is_loop()) {
                event.number(nullptr, frames_[depth - 1].address);
            }
        }
        process.sites.add_addresses(event, started_from_);
    }

    // Negative if this is at an earlier point of the program, and 0 if both came the same way to the same call.
    // Without optimisation code lies in source order, so the lower address is the earlier point.
    int compare(const CallStack& other) const {
        size_t depth = std::min(size_, other.size_);
        for (size_t i = 0; i < depth; ++i) {
            const Frame &x = frames_[i], &y = other.frames_[i];
            if (x.address != y.address || x.steps != y.steps) {
                return (x.address != y.address ? x.address < y.address : x.steps < y.steps) ? -1 : 1;
            }
        }
        Address x = depth < size_ ? frames_[depth].address : address;
        Address y = depth < other.size_ ? other.frames_[depth].address : other.address;
        return x < y ? -1 : x > y;
    }

private:
    __attribute__((noinline)) void grow() {
        Shield shield;
        std::unique_ptr<Frame[]> larger(new Frame[capacity_ = 2 * capacity_ + 8]);
        std::copy(begin(), end(), larger.get());
        frames_ = std::move(larger);
    }

    Frame* innermost(bool is_loop) const {
        for (size_t depth = size_; depth; --depth) {
            if (frames_[depth - 1].is_loop() == is_loop) {
                return &frames_[depth - 1];
            }
        }
        return nullptr;
    }

    Site site_at(size_t depth) {
        if (depth == 0) {
            return started_from_;
        }
        Site known = frames_[depth - 1].site;
        return known ? known : find_site_at(depth);
    }

    __attribute__((noinline)) Site find_site_at(size_t depth) {
        Frame& frame = frames_[depth - 1];
        Site outer = site_at(depth - 1);
        return frame.site = frame.is_loop() || !frame.address ? outer : process.sites.of(outer, frame.address);
    }

    std::unique_ptr<Frame[]> frames_;
    uint32_t size_ = 0, capacity_ = 0;
    Site started_from_ = 0;
};

}  // namespace asc_sim
