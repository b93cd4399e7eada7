// Whether an access races with the earlier ones to its cells.
#pragma once

#include "process/findings.h"
#include "races/checker.h"
#include "races/handover.h"
#include "races/timeline.h"

namespace asc_sim::checker {

using handover::Cover;

// In the `releases` plane: the node was made for this cell, and is not merely what its last writer knew.
constexpr Stamp published = Stamp(1) << 32;

inline PlanePool& global_pool = *new PlanePool;
inline PlanePool& shared_pool = *new PlanePool;
inline Knowledge block_knows = 0;

inline bool is_own(Stamp stamp) { return (stamp ^ current->now) < one_thread; }
inline bool is_plainly_ordered(Stamp stamp) { return !stamp || timeline.is_before_barrier(stamp) || is_own(stamp); }

// One access, as it is compared with the earlier ones to each of its cells.
class Check {
public:
    Check(Buffer& buffer, Access access, Stamp stamp) : buffer_(buffer), access_(access), stamp_(stamp) {}

    bool is_polling = false;

    template <typename Visit>
    void each_cell(size_t offset, size_t size, Visit visit) {
        for_each_cell(buffer_.pages, buffer_.kind == Buffer::shared ? shared_pool : global_pool, offset, size, visit);
    }

    bool against(const Cell& cell, Plane plane) {
        Stamp earlier = cell[plane];
        return !is_plainly_ordered(earlier) && races(cell, plane, earlier);
    }

    bool against_both(const Cell& cell, Plane first) {
        return cell.page.planes[first] && (against(cell, first) || against(cell, Plane(first + 1)));
    }

    // Keeps an access of an earlier block for good, and else those of two different threads in this epoch.
    void remember(const Cell& cell, Plane first) {
        cell.set(is_plainly_ordered(cell[first]) ? first : first + 1, stamp_);
    }

    bool is_handed_over(const Cell& cell, Plane plane, Stamp earlier) {
        if (!current->knows) {
            return false;
        }
        // Whoever has seen the flag's latest value comes after all that set it.
        Stamp release = cell[releases];
        bool sets_flag = plane != reads && plane != other_reads;
        if (sets_flag && release >= published && handover::reaches(block_knows, current->knows, Knowledge(release))) {
            return true;
        }
        cover_ = handover::cover(block_knows, current->knows, earlier);
        if (cover_ == Cover::unknown) {
            report_unchecked("races after a fence, since the launch has too many hand-overs to follow");
        }
        return cover_ >= Cover::device_fence || (cover_ == Cover::block_fence && earlier >= timeline.block_start);
    }

private:
    __attribute__((noinline)) bool races(const Cell& cell, Plane plane, Stamp earlier) {
        cover_ = Cover::none;
        if (is_muted || is_handed_over(cell, plane, earlier)) {
            return false;
        }
        if (!reported_) {
            Access theirs = has_mark(site_in(earlier), atomic_anywhere) ? Access::atomic
                            : plane < reads                             ? Access::write
                                                                        : Access::read;
            report_race(stamp_, access_, buffer_, cell.offset, earlier, theirs, missing_fence(earlier, plane));
        }
        return reported_ = true;
    }

    // A fence would have cured a race on a flag itself, or one whose rival went on to set a flag that this thread saw.
    MissingFence missing_fence(Stamp earlier, Plane plane) const {
        bool saw_flag = cover_ == Cover::block_fence || is_polling || plane == polls || plane == other_polls;
        for (Stamp setter : current->flag_setters) {
            bool by_rival = (setter ^ earlier) < one_thread && site_in(setter) != site_in(earlier);
            bool by_its_block = epoch_in(setter) > epoch_in(earlier) &&
                                timeline.phase_of(setter).block == timeline.phase_of(earlier).block;
            saw_flag |= by_rival || by_its_block;
        }
        return !saw_flag                         ? MissingFence::none
               : earlier >= timeline.block_start ? MissingFence::block
                                                 : MissingFence::device;
    }

    Buffer& buffer_;
    Access access_;
    Stamp stamp_;
    Cover cover_ = Cover::none;
    bool reported_ = false;
};

}  // namespace asc_sim::checker
