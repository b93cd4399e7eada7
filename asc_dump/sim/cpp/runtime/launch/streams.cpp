#include "launch/streams.h"

#include <cstring>

#include "process/process.h"

namespace asc_sim {
namespace {

// A program that never waits must not make each call slower than the last. The oldest uses are forgotten.
constexpr size_t most_unfinished = 1024;

bool is_kernel(const Streams::Use& use) { return std::strcmp(use.by, "kernel") == 0; }

}  // namespace

bool Streams::Unfinished::is_within(const Progress& progress) const {
    auto entry = progress.find(stream);
    return entry != progress.end() && number <= entry->second;
}

void Streams::enqueue(Handle stream, const Use& use) {
    Progress& progress = progress_[stream];
    check(use, progress);
    auto is_replaced = [&](const Unfinished& old) {
        return old.stream == stream && old.use.access == use.access && old.use.addresses.start == use.addresses.start &&
               old.use.addresses.end == use.addresses.end;
    };
    unfinished_.erase(std::remove_if(unfinished_.begin(), unfinished_.end(), is_replaced), unfinished_.end());
    if (unfinished_.size() == most_unfinished) {
        unfinished_.erase(unfinished_.begin());
    }
    unfinished_.push_back({use, stream, progress[stream] = ++last_number_});
    if (!use.buffer) {
        use_host_memory_ = true;
    }
}

void Streams::make_wait(Handle stream, Handle event) {
    for (auto [other, number] : progress_[event]) {
        uint64_t& known = progress_[stream][other];
        known = std::max(known, number);
    }
}

void Streams::wait_for(Handle stream_or_event) {
    const Progress& progress = progress_[stream_or_event];
    auto is_over = [&](const Unfinished& entry) { return entry.is_within(progress); };
    unfinished_.erase(std::remove_if(unfinished_.begin(), unfinished_.end(), is_over), unfinished_.end());
    use_host_memory_ =
        std::any_of(unfinished_.begin(), unfinished_.end(), [](auto& entry) { return !entry.use.buffer; });
}

void Streams::wait_for_all() {
    unfinished_.clear();
    use_host_memory_ = false;
}

// Only a kernel's first and last byte are known. Two kernels may use alternate rows, so they are not compared.
void Streams::check(Use use, const Progress& follows) {
    for (const Unfinished& earlier : unfinished_) {
        const Use& rival = earlier.use;
        if (!rival.addresses.overlaps(use.addresses) || earlier.is_within(follows) ||
            (rival.access == Access::read && use.access == Access::read) || (is_kernel(rival) && is_kernel(use))) {
            continue;
        }
        use.site = use.site ? use.site : process.sites.unwound();
        Event event = report("unfinished stream", {use.site}, rival.site);
        event.text("access", name_of(use.access)).text("by", use.by);
        event.text("rival_access", name_of(rival.access)).text("rival_by", rival.by);
        add_origin(event, "rival", {rival.site});
        if (const Buffer* buffer = rival.buffer) {
            add_spot(event, {*buffer, int64_t(std::max(use.addresses.start, rival.addresses.start) - buffer->start)});
        }
        return;
    }
}

}  // namespace asc_sim
