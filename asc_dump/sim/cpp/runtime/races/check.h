// One access, as it is compared with the earlier ones to each of its cells.
#pragma once

#include "process/process.h"
#include "races/checker.h"

namespace asc_sim {

class Checker::Check {
public:
    Check(Checker& checker, Actor& actor, Access access, const Range& range)
        : checker_(checker), actor_(actor), access_(access), range_(range), stamp(actor.now.at(range.site)) {}

    template <typename Visit>
    void for_cells(Visit visit) {
        Buffer& buffer = range_.buffer;
        ShadowPool& pool = buffer.kind == Buffer::on_chip ? actor_.block->on_chip_shadow : checker_.global_shadow_;
        asc_sim::for_cells(buffer.pages, pool, range_.offset, range_.size, visit);
    }

    // The rule. Two accesses to one cell conflict if one of them writes, except for these pairs:
    // - an atomic, and another atomic or a poll;
    // - two writes of the same value (`write`);
    // - a store that sets a flag, and a poll whose value the kernel tests (`against_write_of_flag`, `against_polls`);
    // - a write that set a flag, and any access by one who has heard the flag's last value (`has_seen_last_value`).
    // Accesses that conflict race, unless the earlier is ordered before the later in one of the ways below.
    __attribute__((noinline)) bool is_ordered(Stamp earlier) {
        // One thread made both, or a barrier of their block lies between.
        if (is_plainly_ordered(actor_, earlier)) {
            return true;
        }
        Block& block = *actor_.block;
        Moment then = checker_.timeline_.moment_of(earlier);
        bool is_own_block = then.serial == block.serial;

        // Likewise, but other blocks have run since that barrier.
        if (is_own_block && !earlier.is_pipe() && !actor_.is_pipe() && earlier.epoch() != block.epoch) {
            return true;
        }
        // This pipe has waited for that one, directly or through others. Threads are work on pipe V.
        if (is_own_block ? actor_.clock().own.covers(then) : actor_.clock().peers.covers(then)) {
            return true;
        }
        // The compiler has put in that wait.
        if (is_own_block && actor_.has_auto_sync) {
            block.clocks.wait_for(actor_.pipe, then.pipe);
            return true;
        }
        // That thread then fenced and set a flag, which this actor has seen. A block's fence counts within it only.
        // A block's own pipes cannot hear of its threads in that way.
        Cover enough = is_own_block ? Cover::block_fence : Cover::device_fence;
        return !earlier.is_pipe() && !(is_own_block && actor_.is_pipe()) && cover_of(earlier, enough) >= enough;
    }

    // The usual cases, which take no look-up: no earlier access, one by this actor, or one before a barrier of this
    // block. The subtractions wrap around, so one comparison tests `first_epoch_in_row <= earlier.epoch() < epoch`.
    static bool is_plainly_ordered(const Actor& actor, Stamp earlier) {
        const Block& block = *actor.block;
        bool is_before_barrier = earlier.epoch() - block.first_epoch_in_row < block.epoch - block.first_epoch_in_row;
        return !earlier || earlier.has_actor_of(actor.now) || (is_before_barrier && !actor.is_pipe());
    }

    // All three report a race with a remembered access, and are true if there is one.
    bool against(const Cells& cells, Plane plane) {
        Stamp earlier = cells.get(plane);
        return !is_plainly_ordered(actor_, earlier) && races(cells, plane, earlier);
    }

    bool against_both(const Cells& cells, Plane first) {
        return cells.has(first) && (against(cells, first) || against(cells, Plane(first + 1)));
    }

    bool against_reads(const Cells& cells) {
        return against_both(cells, reads) || (cells.has(more_reads) && against_more_reads(cells));
    }

    // For a read. After two writes of one value, it is enough to come after either.
    void against_last_write(const Cells& cells) {
        Stamp last = cells.get(writes);
        if (!is_plainly_ordered(actor_, last) && !(cells.has(other_writes) && follows_equal_write(cells))) {
            races(cells, writes, last);
        }
    }

    // For a poll or an atomic. The first plane keeps an old one for as long as it can race, and the second the newest.
    void remember(const Cells& cells, Plane first) const {
        cells.set(stands_for(cells.get(first)) ? first : first + 1, stamp);
    }

    void remember_read(const Cells& cells) const {
        if (stands_for(cells.get(reads))) {
            return cells.set(reads, stamp);
        }
        if (Stamp second = cells.get(other_reads); !stands_for(second)) {
            cells.set(more_reads, cells.pool.with_reader(cells.get<ReaderList>(more_reads), second));
        }
        cells.set(other_reads, stamp);
    }

    // The parts of the kinds of access. `changes` is false if a write stores the bytes that are there already.
    void write(const Cells& cells, bool changes, Release release);
    void hear(const Cells& cells);
    void against_write_of_flag(const Cells& cells);

private:
    // Whatever comes after this access comes after that one too, so that one can be forgotten.
    bool stands_for(Stamp earlier) const {
        if (is_plainly_ordered(actor_, earlier)) {
            return true;
        }
        const Block& block = *actor_.block;
        if (!block.has_pipes || !earlier.is_pipe() || earlier.serial() != block.serial) {
            return false;
        }
        return earlier.has_pipe_of(stamp) || earlier.tick() <= actor_.clock().own[earlier.pipe()];
    }

    bool races(const Cells& cells, Plane plane, Stamp earlier);
    bool against_more_reads(const Cells& cells);
    bool against_polls(const Cells& cells, Release release);
    void excuse_undefined_reads(const Cells& cells) const;
    bool follows_equal_write(const Cells& cells);
    bool has_seen_last_value(const Cells& cells, Plane plane) const;
    bool sets_flag(Release release) const;
    Cover cover_of(Stamp earlier, Cover enough);
    void report_race(const char* kind, const Cells& cells, Plane plane, Stamp earlier) const;
    const char* flag_between(Stamp earlier, Plane plane) const;

    Checker& checker_;
    Actor& actor_;
    Access access_;
    const Range& range_;
    Cover cover_ = Cover::none;  // of the access that was last asked about, for the report's advice
    bool has_reported_ = false, is_polling_ = false;

public:
    const Stamp stamp;
};

}  // namespace asc_sim
