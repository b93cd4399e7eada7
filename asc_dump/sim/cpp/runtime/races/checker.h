// The checks for races and for reads of undefined memory. check.h has the rule, in these words:
//
//     actor   a SIMT thread, or a pipe of a vector core
//     stamp   who made an access, when, and where in the code (memory/stamp.h)
//     cell    bytes of a buffer that have only been used together (memory/shadow.h)
//     poll    a volatile or uncached load, or an atomic that changes nothing
//     flag    a cell that one actor writes after a fence, and another polls. The write leaves a `Release` in the cell.
//             The reader "hears" it, and from then on comes after all that the fence covered (handover.h)
//
// Each cell remembers its last write, all reads that no later one stands for, and two of its polls and of its atomics.
// An access is compared with those that it conflicts with, and then remembered itself. So a race is found in whichever
// order its accesses ran, and its wrong value need not show. This is FastTrack (Flanagan and Freund, 2009), with three
// sources of order in place of locks: barriers, the pipes' clocks, and hand-overs through flags.
//
// It can miss:
// - a race on a path that this run did not take;
// - a race that another order of a flag's atomics would show. An atomic hears all that came before it in this run, even
//   if the kernel drops its result. Another seed gives another order;
// - a race with the third of a cell's atomics or polls, if the two that are kept were both handed over;
// - a race between two writes that happen to store equal bytes.
// A limit that may hide a race gives an `unchecked` warning.
#pragma once

#include "asc_sim/runtime.h"
#include "process/activity.h"
#include "races/actor.h"

namespace asc_sim {

// Bytes within a buffer's bounds, and the site that uses them.
struct Range {
    Buffer& buffer;
    size_t offset, size;
    Site site;
    size_t unit;  // as in `Spot`
};

class Checker {
public:
    explicit Checker(Activity& activity) : activity_(activity) {}

    // After a failure, the work that was left undone is no further fault: in this launch, or in the memory it leaves.
    void note_failure() { is_muted_ = trusts_global_memory_ = true; }
    bool is_muted() const { return is_muted_; }
    bool trusts_global_memory() const { return trusts_global_memory_; }

    void start_launch(dim3 grid);
    void start_block(Block& block, uint32_t number, uint32_t core, bool has_pipes);

    // The block's threads start their first epoch if `shape` is given, and else their next. Each then enters it.
    void start_epoch(Block& block, const dim3* shape = nullptr);
    static void enter_epoch(Actor& thread, uint32_t number);

    // At a barrier, or at their end, the threads pool what they know.
    template <typename Threads>
    void end_epoch(Block& block, const Threads& threads) {
        Knowledge common = block.knows, last = common;
        for (const auto& thread : threads) {
            const Actor& actor = thread.actor;
            if (actor.knows != common && actor.knows != last) {
                block.knows = join(block.knows, last = actor.knows);
            }
            block.has_device_fence |= actor.fenced.device_wide;
            if (block.flag_setters[0] < actor.flag_setters[0]) {
                std::copy(actor.flag_setters, std::end(actor.flag_setters), block.flag_setters);
            }
        }
        report_undefined_reads(block);
    }

    void report_undefined_reads(Block& block);

    // Single accesses, of a thread or of scalar code. `load` is true if it has just loaded the same cell at this site.
    // A load that is a copy may be of a struct, and read padding that nothing wrote.
    bool load(Actor& actor, const Range& range, bool is_copy);
    void poll(Actor& actor, const Range& range);
    void atomic(Actor& actor, const Range& range, const Atomic& atomic, bool changes);
    void fence(Actor& thread, bool device_wide);

    // A hook announces a store before it happens, but its value decides whether it races. So it is checked by `settle`,
    // which must run before the actor's next store, fence, poll, atomic, call or wait.
    void store(Actor& actor, const Range& range);
    void settle() {
        if (pending_.actor) {
            check_pending_store();
        }
    }

    // Lanes that wait for each other, as in a tile's sync(), each bring what they know and take away the join of it.
    Knowledge knowledge_for_lanes(Actor& thread);
    Knowledge join(Knowledge a, Knowledge b) { return hand_overs_.join(a, b); }

    // The calls of pipes. They may use undefined bytes, and their callers pass that state on.
    // `write` comes before the bytes change, and takes the new ones if they are known.
    void read(Actor& pipe, const Range& range);
    void write(Actor& pipe, const Range& range, const char* new_bytes);
    void write_atomically(Actor& pipe, const Range& range);

    // A copy has read the range, and scalar code now looks at the result. It is a poll if that code tests the value.
    void poll_by_copy(Actor& copy, Actor& scalar, const Range& range);

    // Whether an earlier access precedes this one.
    bool is_ordered(Actor& actor, const Range& range, Stamp earlier);

    Origin origin_of(Stamp stamp) const { return timeline_.origin_of(stamp); }

private:
    class Check;

    struct PendingStore {
        Actor* actor = nullptr;
        Buffer* buffer;
        size_t offset, size;
        Site site;
        size_t unit;
        std::vector<char> old_bytes;

        bool has_changed() const;
    };

    struct PublishedClock {
        uint32_t core;
        Serial serial;
        Clock clock;
    };

    void check_pending_store();
    void check_defined(Actor& actor, const Range& range, bool is_copy);
    void note_undefined_read(Actor& actor, const Range& range, bool is_copy);
    void report_undefined_read(const Block::UndefinedRead& read);

    Release release_of(Actor& actor);
    Release make_release(Actor& actor);
    Release joined(Release earlier, Release later);
    void acquire(Actor& actor, Release release);

    Activity& activity_;
    Timeline timeline_;
    HandOvers hand_overs_{timeline_};
    ShadowPool global_shadow_;
    std::vector<PublishedClock> published_clocks_;
    PendingStore pending_;
    bool is_muted_ = false, trusts_global_memory_ = false;
    bool is_out_of_epochs_ = false;
};

}  // namespace asc_sim
