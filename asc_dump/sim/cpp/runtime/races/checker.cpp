#include "races/checker.h"

#include <map>

#include "races/race.h"

namespace asc_sim::checker {
namespace {

Stamp block_flag_setters[2];

struct PendingStore {
    Buffer* buffer = nullptr;
    size_t offset, size;
    Stamp stamp;
    std::vector<char> old_bytes;
};

PendingStore& pending = *new PendingStore;

// By address and site. They wait for the end of the epoch: if a write races with one, the race is the fault.
struct UnwrittenRead {
    Stamp stamp;
    const Buffer* buffer;
    bool may_be_padding;
};

auto& unwritten_reads = *new std::map<std::pair<uintptr_t, Site>, UnwrittenRead>;
constexpr size_t most_unwritten_reads = 1 << 16;

Stamp stamp_now() { return current->now + current->site(); }

__attribute__((noinline)) void note_unwritten(const Buffer& buffer, size_t offset, size_t size, Stamp stamp,
                                              bool is_copy) {
    int64_t certain = buffer.written.find_unwritten_but_padding(offset, size);
    bool may_be_padding = certain < 0;
    if (is_muted || (trusts_global_memory && buffer.kind == Buffer::global) || (is_copy && may_be_padding)) {
        return;
    }
    offset = is_copy ? certain : buffer.written.find_unwritten(offset, size);
    if (unwritten_reads.size() < most_unwritten_reads) {
        unwritten_reads.insert({{buffer.start + offset, site_in(stamp)}, {stamp, &buffer, may_be_padding}});
    } else {
        report_uninitialized(stamp, buffer, offset, may_be_padding);
    }
}

void check_written(const Buffer& buffer, size_t offset, size_t size, Stamp stamp, bool is_copy = false) {
    if (buffer.written.find_unwritten(offset, size) >= 0) {
        note_unwritten(buffer, offset, size, stamp, is_copy);
    }
}

void excuse_unwritten_reads(uintptr_t address, size_t size) {
    unwritten_reads.erase(unwritten_reads.lower_bound({address, 0}), unwritten_reads.lower_bound({address + size, 0}));
}

// The running thread looks at a flag, and learns what those who set it knew. False if they knew of no fence.
bool hear(const Cell& cell) {
    Thread& thread = *current;
    if (Stamp first = cell[atomics] ? cell[atomics] : cell[writes]; first && !is_own(first)) {
        thread.flag_setters[0] = first;
        thread.flag_setters[1] = cell[other_atomics];
    }
    Stamp release = cell[releases];
    if (release && release < published) {
        cell.set(releases, release = published + handover::publish(release, 0));
    }
    Knowledge news = release;
    if (news && std::find(thread.heard, std::end(thread.heard), news) == std::end(thread.heard)) {
        std::copy_backward(thread.heard, std::end(thread.heard) - 1, std::end(thread.heard));
        thread.knows = handover::join(thread.knows, thread.heard[0] = news);
    }
    return news;
}

void check_store(Check& check, const Cell& cell) {
    Buffer& buffer = *pending.buffer;
    bool raced = check.against_both(cell, reads);
    raced |= check.against_both(cell, atomics);
    if (!current->knows) {  // after a fence, a store is how a flag is set for those who poll it
        raced |= check.against_both(cell, polls);
    }
    if (raced) {
        excuse_unwritten_reads(buffer.start + cell.offset, cell.size());
    } else if (current->knows) {  // this store stands for them now, and spares each lock's next owner a long search
        cell.set(reads, 0);
        cell.set(other_reads, 0);
    }
    Stamp last = cell[writes];
    bool is_spent = buffer.kind == Buffer::shared && timeline.is_before_barrier(last);  // nothing can race with it
    if (last && !is_spent) {
        const char* old_bytes = &pending.old_bytes[cell.offset - pending.offset];
        if (std::memcmp(old_bytes, buffer.data() + cell.offset, cell.size()) != 0) {
            check.against_both(cell, writes);
            cell.set(replaced_writes, last);
        } else if (!is_plainly_ordered(last) && !check.is_handed_over(cell, writes, last)) {
            // Threads that all store one value, such as a flag, leave the same result in any order.
            check.against(cell, replaced_writes);
            cell.set(other_writes, pending.stamp);
            return cell.set(releases, handover::join(cell[releases], current->knows));
        }
    }
    cell.set(writes, pending.stamp);
    cell.set(releases, current->knows);
}

__attribute__((noinline)) void check_pending_store() {
    Check check(*pending.buffer, Access::write, pending.stamp);
    check.each_cell(pending.offset, pending.size, [&](const Cell& cell) { check_store(check, cell); });
    pending.buffer = nullptr;
}

void forget_accesses() {
    global_pool.clear();
    shared_pool.clear();
    handover::reset();
    timeline.phases.clear();
    timeline.block_start = timeline.epoch = one_epoch;
    block_knows = block_flag_setters[0] = block_flag_setters[1] = 0;
}

}  // namespace

void start_launch() {
    is_muted = false;
    forget_accesses();
}

void start_block(uint32_t block) {
    shared_pool.clear();
    timeline.block = block;
    timeline.block_start = timeline.epoch;
    block_knows = block_flag_setters[0] = block_flag_setters[1] = 0;
}

void start_epoch(std::vector<Thread>& threads, const dim3* shape) {
    if (timeline.epoch == -one_epoch) {
        report_unchecked("races between early and late blocks, since the launch has passed too many barriers");
        Phase phase = timeline.phases.back();
        forget_accesses();
        timeline.phases.push_back({timeline.epoch, phase.block, phase.shape});
    }
    if (shape) {
        timeline.phases.push_back({timeline.epoch, timeline.block, *shape});
    }
    for (Thread& thread : threads) {
        thread.now = timeline.epoch + thread.number * one_thread;
        thread.knows = block_knows;
        std::fill(thread.heard, std::end(thread.heard), 0);
        std::copy(block_flag_setters, std::end(block_flag_setters), thread.flag_setters);
    }
}

void end_epoch(const std::vector<Thread>& threads) {
    for (auto& [key, read] : unwritten_reads) {
        report_uninitialized(read.stamp, *read.buffer, key.first - read.buffer->start, read.may_be_padding);
    }
    unwritten_reads.clear();
    Knowledge last = block_knows, common = block_knows;
    for (const Thread& thread : threads) {
        if (thread.knows != last && thread.knows != common) {
            block_knows = handover::join(block_knows, last = thread.knows);
        }
        if (thread.flag_setters[0] > block_flag_setters[0]) {
            std::copy(thread.flag_setters, std::end(thread.flag_setters), block_flag_setters);
        }
    }
    timeline.epoch += one_epoch;
}

void load(Buffer& buffer, size_t offset, size_t size, bool is_copy) {
    // A copy announces its store and then its load, so a store that has changed nothing may be yet to happen.
    if (pending.buffer &&
        std::memcmp(pending.old_bytes.data(), pending.buffer->data() + pending.offset, pending.size) != 0) {
        settle();
    }
    Stamp stamp = stamp_now();
    Check check(buffer, Access::read, stamp);
    check_written(buffer, offset, size, stamp, is_copy);
    check.each_cell(offset, size, [&](const Cell& cell) {
        check.against(cell, writes);
        check.against_both(cell, atomics);
        if (cell[reads] == stamp || cell[other_reads] == stamp) {
            --current->patience;
        } else {
            check.remember(cell, reads);
        }
    });
}

void poll(Buffer& buffer, size_t offset, size_t size) {
    settle();
    Stamp stamp = stamp_now();
    Check check(buffer, Access::read, stamp);
    check.is_polling = true;
    check_written(buffer, offset, size, stamp);
    check.each_cell(offset, size, [&](const Cell& cell) {
        if (!hear(cell)) {
            check.against(cell, writes);
        }
        check.remember(cell, polls);
    });
}

void atomic(Buffer& buffer, size_t offset, const Atomic& atomic, bool changes) {
    Stamp stamp = stamp_now();
    Check check(buffer, Access::atomic, stamp);
    if (atomic.reads) {
        check_written(buffer, offset, atomic.size, stamp);
    }
    changes |= buffer.written.find_unwritten(offset, atomic.size) >= 0;  // on the device it held anything
    buffer.written.set(offset, atomic.size);
    check.each_cell(offset, atomic.size, [&](const Cell& cell) {
        check.is_polling = atomic.can_lock || !changes;
        if (!check.is_polling) {
            check.against(cell, writes);
        }
        if (!hear(cell) && check.is_polling) {
            check.against(cell, writes);
        }
        check.is_polling = false;
        if (!changes) {
            return check.remember(cell, polls);
        }
        check.against_both(cell, reads);
        check.remember(cell, atomics);
        if (Knowledge& knows = current->knows; knows && knows != Knowledge(cell[releases])) {
            knows = handover::publish(knows, 0);
            cell.set(releases, published + knows);
        }
    });
}

void fence(bool device_wide) {
    settle();
    // The count saturates. Later accesses then pass for fenced ones, which can hide a race but invents none.
    Thread& thread = *current;
    Stamp last = thread.now | (one_thread - 1), next = std::min(thread.now + one_fence, last);
    thread.now = next & -one_fence;
    thread.knows = handover::fence(thread.knows, next, device_wide);
}

void store(Buffer& buffer, size_t offset, size_t size) {
    settle();
    buffer.written.set(offset, size);
    if (pending.old_bytes.size() < size) {
        pending.old_bytes.resize(size);
    }
    std::memcpy(pending.old_bytes.data(), buffer.data() + offset, size);
    pending.buffer = &buffer;
    pending.offset = offset;
    pending.size = size;
    pending.stamp = stamp_now();
}

void settle() {
    if (pending.buffer) {
        check_pending_store();
    }
}

}  // namespace asc_sim::checker
