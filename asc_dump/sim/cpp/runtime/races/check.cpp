#include "races/check.h"

#include <utility>

namespace asc_sim {

void Checker::Check::write(const Cells& cells, bool changes, Release release) {
    Buffer& buffer = range_.buffer;
    Stamp last = cells.get(writes);

    // Writers that all store one value, such as a flag or a table, leave the same result in any order.
    bool repeats_last = !changes && !is_plainly_ordered(actor_, last) && !is_ordered(last);
    if (repeats_last && actor_.is_pipe() && last.is_pipe() && last.serial() == stamp.serial()) {
        repeats_last = last.has_pipe_of(stamp);  // between two pipes, equal bytes are chance
    }

    // A pipe's write forgets the reads before it, so any that are there came after the last write, and saw this value.
    bool has_raced = !(repeats_last && actor_.is_pipe()) && against_reads(cells);
    has_raced |= against_both(cells, atomics);
    has_raced |= cells.has(polls) && against_polls(cells, release);
    if (has_raced) {
        excuse_undefined_reads(cells);
    }

    if (repeats_last) {
        // Either of the two could have come first. So this one too must follow the write of the value before theirs,
        // and a poll hears of both.
        against(cells, replaced_writes);
        cells.set(other_writes, last);
        Release earlier = cells.get<Release>(releases);
        release.node = uint32_t(checker_.join(earlier.knows(), release.knows()));
        release.since_barrier |= earlier.since_barrier;
        release.device_wide |= earlier.device_wide;
    } else {
        if (!against(cells, writes) && changes) {
            against(cells, other_writes);
        }
        // Nothing can race with a thread's write to on-chip memory once a barrier has passed, unless pipes can.
        bool is_spent = buffer.kind == Buffer::on_chip && !actor_.block->has_pipes && last.epoch() != stamp.epoch();
        if (changes) {
            cells.set(other_writes, Stamp());
            cells.set(replaced_writes, is_spent ? Stamp() : last);
        }
        // Whoever comes after this write comes after the reads before it, so they can go. But another thread may store
        // the same value without coming after this one, so two of them stay for it, unless a hand-over is at work.
        cells.set(more_reads, ReaderList::empty);
        if (actor_.is_pipe() || (actor_.knows != Knowledge::none && !has_raced)) {
            cells.set(reads, Stamp());
            cells.set(other_reads, Stamp());
        }
    }
    cells.set(writes, stamp);
    cells.set(releases, release);
}

// A read that races with the first write finds no value. The race is the fault, and one finding is enough.
__attribute__((noinline)) void Checker::Check::excuse_undefined_reads(const Cells& cells) const {
    auto& waiting = actor_.block->undefined_reads;
    uintptr_t start = range_.buffer.start + cells.offset;
    waiting.erase(waiting.lower_bound({start, 0}), waiting.lower_bound({start + cells.size, 0}));
}

// The actor looks at a flag, and learns what those who set it knew.
void Checker::Check::hear(const Cells& cells) {
    Stamp setter = cells.get(atomics) ? cells.get(atomics) : cells.get(writes);
    if (!cells.get(atomics) && !cells.get(other_writes) && is_plainly_ordered(actor_, setter)) {
        return;  // it knows all that its setter did
    }
    if (!setter.has_actor_of(stamp)) {
        actor_.flag_setters[0] = setter;
        actor_.flag_setters[1] = cells.get(other_atomics);
    }
    Release release = cells.get<Release>(releases);
    if (release.node && !release.is_published) {
        release.node = uint32_t(checker_.hand_overs_.publish(release.knows()));
        release.is_published = true;
        cells.set(releases, release);
    }
    checker_.acquire(actor_, release);
}

// For a poll. A plain store that sets a flag is what the poll waits for, and no race.
void Checker::Check::against_write_of_flag(const Cells& cells) {
    Stamp last = cells.get(writes);
    is_polling_ = true;
    if (!is_plainly_ordered(actor_, last)) {
        if (!sets_flag(cells.get<Release>(releases))) {
            against_last_write(cells);
        } else if (access_ == Access::read && !is_ordered(last)) {
            report_race("race unless tested", cells, writes, last);
        }
    }
    is_polling_ = false;
}

// The same pair in the other order. A fence alone does not make a flag of every volatile variable: it is one only if
// the reader tests its value. Python, which has the source, decides that.
__attribute__((noinline)) bool Checker::Check::against_polls(const Cells& cells, Release release) {
    for (Plane plane : {polls, other_polls}) {
        Stamp poll = cells.get(plane);
        if (is_plainly_ordered(actor_, poll)) {
            continue;
        }
        if (!sets_flag(release)) {
            if (races(cells, plane, poll)) {
                return true;
            }
        } else if (!process.sites.has_mark(poll.site(), Sites::atomic_anywhere) && !is_ordered(poll)) {
            report_race("race unless tested", cells, plane, poll);
        }
    }
    return false;
}

// Whether a store with this release can set a flag. A barrier has used up the fences before it, unless they were for
// the whole device, and the store is one that other blocks can see.
bool Checker::Check::sets_flag(Release release) const {
    return release.since_barrier || (release.device_wide && range_.buffer.kind != Buffer::on_chip);
}

__attribute__((noinline)) bool Checker::Check::races(const Cells& cells, Plane plane, Stamp earlier) {
    cover_ = Cover::none;
    if (checker_.is_muted_ || has_seen_last_value(cells, plane) || is_ordered(earlier)) {
        return false;
    }
    if (!std::exchange(has_reported_, true)) {
        report_race("race", cells, plane, earlier);
    }
    return true;
}

// Whoever has seen a flag's latest value comes after all that set it.
bool Checker::Check::has_seen_last_value(const Cells& cells, Plane plane) const {
    Release release = cells.get<Release>(releases);
    bool is_plain_read = plane == reads || plane == other_reads || plane == more_reads;
    return !is_plain_read && release.is_published &&
           checker_.hand_overs_.reaches(actor_.block->knows, actor_.knows, release.knows());
}

__attribute__((noinline)) bool Checker::Check::against_more_reads(const Cells& cells) {
    ReaderList list = cells.get<ReaderList>(more_reads);
    // If a barrier orders the two readers that are kept, it orders the others too.
    if (list == ReaderList::overflowed &&
        !(is_plainly_ordered(actor_, cells.get(reads)) && is_plainly_ordered(actor_, cells.get(other_reads)))) {
        report("too many readers", checker_.origin_of(stamp));
    }
    return cells.pool.any_reader(
        list, [&](Stamp reader) { return !is_plainly_ordered(actor_, reader) && races(cells, more_reads, reader); });
}

__attribute__((noinline)) bool Checker::Check::follows_equal_write(const Cells& cells) {
    Stamp equal = cells.get(other_writes);
    return equal && is_ordered(equal);
}

Cover Checker::Check::cover_of(Stamp earlier, Cover enough) {
    if (actor_.knows == Knowledge::none) {
        return Cover::none;
    }
    cover_ = checker_.hand_overs_.cover(actor_.block->knows, actor_.knows, earlier, enough);
    if (cover_ == Cover::unknown) {
        report("too many hand-overs", checker_.origin_of(stamp));
    } else if (cover_ >= enough && earlier.has_all_fences()) {
        report("too many fences", checker_.origin_of(stamp));
    }
    return cover_;
}

void Checker::Check::report_race(const char* kind, const Cells& cells, Plane plane, Stamp earlier) const {
    if (checker_.is_muted_) {
        return;
    }
    Event event = report(kind, checker_.origin_of(stamp), earlier.site());
    if (!event) {
        return;
    }
    bool was_atomic = plane >= atomics || process.sites.has_mark(earlier.site(), Sites::atomic_anywhere);
    Access theirs = was_atomic ? Access::atomic : plane < reads ? Access::write : Access::read;
    event.text("access", name_of(access_)).text("rival_access", name_of(theirs));
    add_origin(event, "rival", checker_.origin_of(earlier));
    add_spot(event, {range_.buffer, int64_t(cells.offset), range_.unit});
    event.text("flag", flag_between(earlier, plane));

    const Block& block = *actor_.block;
    Moment then = checker_.timeline_.moment_of(earlier);
    event.number("is_after_raw_store", then.is_raw);
    if (then.serial == block.serial && block.last_dump && block.ticks_at_last_dump.covers(then)) {
        add_origin(event, "hidden_by", {block.last_dump});
    }
}

// A fence would have cured the race if a flag is involved: the cell is itself polled, or the rival went on to set a
// flag that this thread saw. "POLLED" leaves it to Python to tell a flag from other volatile data.
const char* Checker::Check::flag_between(Stamp earlier, Plane plane) const {
    if (is_polling_ || plane == polls || plane == other_polls) {
        return "POLLED";
    }
    if (earlier.is_pipe() || actor_.is_pipe()) {
        return "";
    }
    auto block_of = [&](Stamp stamp) { return checker_.timeline_.moment_of(stamp).serial; };
    bool saw_flag = cover_ == Cover::block_fence;
    for (Stamp setter : actor_.flag_setters) {
        if (setter && !setter.is_pipe()) {
            saw_flag |= setter.has_actor_of(earlier) && setter.site() != earlier.site();
            saw_flag |= setter.epoch() > earlier.epoch() && block_of(setter) == block_of(earlier);
        }
    }
    return saw_flag ? "SEEN" : "";
}

}  // namespace asc_sim
