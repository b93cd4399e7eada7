// Work on a stream is done at once. But until the host has waited for it, a device could still be doing it, so this
// remembers what memory it uses, and reports what else uses that memory meanwhile.
#pragma once

#include <atomic>
#include <map>
#include <vector>

#include "memory/buffer.h"

namespace asc_sim {

class Streams {
public:
    using Handle = const void*;  // of a stream or an event. The default stream is null

    struct Use {
        Access access;
        Extent addresses;
        const Buffer* buffer;  // null for the host's memory
        const char* by;        // "kernel", "copy" or "host"
        Site site;             // for the host's use, 0 until it is needed
    };

    // Quick, and safe without the device's lock.
    bool use_host_memory() const { return use_host_memory_.load(std::memory_order_relaxed); }

    void enqueue(Handle stream, const Use& use);
    void check_host_use(const Use& use) { check(use, {}); }

    // An event stands for all that its stream had been given when it was recorded.
    void record(Handle event, Handle stream) { progress_[event] = progress_[stream]; }
    void make_wait(Handle stream, Handle event);
    void wait_for(Handle stream_or_event);
    void wait_for_all();
    void forget(Handle stream_or_event) { progress_.erase(stream_or_event); }

private:
    // For each stream, the number of its last use that is over.
    using Progress = std::map<Handle, uint64_t>;

    struct Unfinished {
        Use use;
        Handle stream;
        uint64_t number;

        bool is_within(const Progress& progress) const;
    };

    void check(Use use, const Progress& follows);

    std::vector<Unfinished> unfinished_;
    std::map<Handle, Progress> progress_;  // what has ended by the time that each stream or event has
    uint64_t last_number_ = 0;
    std::atomic<bool> use_host_memory_ = false;
};

}  // namespace asc_sim
