#include "races/checker.h"

#include "races/check.h"

namespace asc_sim {
namespace {

constexpr size_t most_undefined_reads = 1 << 16;

// A copy of more bytes to global memory is data. One of fewer may set a flag.
constexpr size_t largest_flag = 256;

// Padding is never a struct's first byte, and seldom 8 aligned ones, though those that end a long3 are.
// Gives the range's end if all could be padding.
size_t find_undefined_but_padding(const DefinedBytes& defined, size_t offset, size_t size) {
    constexpr size_t size_of_long3 = 32;
    size_t end = offset + size;
    if (!defined.get(offset, 1)) {
        return offset;
    }
    for (size_t word = (offset + 7) / 8 * 8; word + 8 <= end - (size == size_of_long3 ? 8 : 0); word += 8) {
        if (!defined.get(word, 8)) {
            return word;
        }
    }
    return end;
}

}  // namespace

void Checker::start_launch(dim3 grid) {
    is_muted_ = is_out_of_epochs_ = false;
    global_shadow_.clear();
    hand_overs_.clear();
    timeline_.start_launch(grid);
    published_clocks_.assign(1, {});
}

void Checker::start_block(Block& block, uint32_t number, uint32_t core, bool has_pipes) {
    block.serial = timeline_.add_block(number, core);
    block.number = number;
    block.core = core;
    block.has_pipes = has_pipes;
    block.clocks = {};
    block.on_chip_shadow.clear();
    block.first_epoch_in_row = block.epoch = 0;
    block.knows = Knowledge::none;
    block.has_device_fence = false;
    block.flag_setters[0] = block.flag_setters[1] = {};
    std::fill(block.last_heard_clock, std::end(block.last_heard_clock), 0);
    block.last_dump = 0;
    block.undefined_reads.clear();
}

void Checker::start_epoch(Block& block, const dim3* shape) {
    if (timeline_.last_epoch() == Stamp::last_epoch) {
        // The rest of the launch is then one epoch, in which nothing can be judged.
        if (!std::exchange(is_out_of_epochs_, true)) {
            report("too many barriers", {});
        }
        is_muted_ = true;
        block.first_epoch_in_row = block.epoch = Stamp::last_epoch;
        return;
    }
    bool is_in_row = block.epoch && block.epoch == timeline_.last_epoch();
    block.shape = shape ? *shape : block.shape;
    // Without pipes, no clock ever reaches the tick of the threads.
    Tick tick = block.has_pipes ? block.clocks.tick(Pipe::V) : 1;
    block.epoch = is_in_row && !shape ? timeline_.add_epoch() : timeline_.add_phase(block.serial, block.shape, tick);
    if (!is_in_row) {
        block.first_epoch_in_row = block.epoch;
    }
}

void Checker::enter_epoch(Actor& thread, uint32_t number) {
    const Block& block = *thread.block;
    thread.now = Stamp::of_thread(block.epoch, number);
    thread.knows = block.knows;
    thread.fenced = {false, block.has_device_fence};
    std::fill(thread.heard, std::end(thread.heard), Knowledge::none);
    std::copy(block.flag_setters, std::end(block.flag_setters), thread.flag_setters);
}

__attribute__((flatten)) bool Checker::load(Actor& actor, const Range& range, bool is_copy) {
    // A copy announces its store and then its load, so a store that has changed nothing may be yet to happen.
    if (pending_.actor && pending_.has_changed()) {
        settle();
    }
    Check check(*this, actor, Access::read, range);
    bool is_repeat = false;
    check.for_cells([&](const Cells& cells) {
        check.against_last_write(cells);
        check.against_both(cells, atomics);
        if (cells.get(reads) == check.stamp || cells.get(other_reads) == check.stamp) {
            is_repeat = true;
        } else {
            check.remember_read(cells);
        }
    });
    check_defined(actor, range, is_copy);
    return is_repeat;
}

void Checker::poll(Actor& actor, const Range& range) {
    settle();
    check_defined(actor, range, false);
    Check check(*this, actor, Access::read, range);
    check.for_cells([&](const Cells& cells) {
        check.against_write_of_flag(cells);
        check.hear(cells);
        check.remember(cells, polls);
    });
}

void Checker::poll_by_copy(Actor& copy, Actor& scalar, const Range& range) {
    Check of_copy(*this, copy, Access::read, range), of_scalar(*this, scalar, Access::read, range);
    of_copy.for_cells([&](const Cells& cells) {
        of_copy.against_write_of_flag(cells);
        of_scalar.hear(cells);
        of_copy.remember(cells, polls);
    });
}

void Checker::atomic(Actor& actor, const Range& range, const Atomic& atomic, bool changes) {
    Check check(*this, actor, Access::atomic, range);
    if (atomic.reads) {
        check_defined(actor, range, false);
    }
    changes |= !range.buffer.defined.all(range.offset, range.size);  // on the device it held anything
    // An exchange that takes a lock changes the cell, yet it waits for the store that unlocks, as a poll would.
    bool is_poll = atomic.can_lock || !changes;
    check.for_cells([&](const Cells& cells) {
        is_poll ? check.against_write_of_flag(cells) : check.against_last_write(cells);
        check.hear(cells);
        if (!changes) {
            return check.remember(cells, polls);
        }
        check.against_reads(cells);
        check.remember(cells, atomics);
        if (Release release = release_of(actor); !release.is_empty()) {
            // `hear` has made the cell's node a part of the actor's. If they are equal, the actor has nothing to add.
            if (actor.knows != Knowledge::none && actor.knows != cells.get<Release>(releases).knows()) {
                release.node = uint32_t(actor.knows = hand_overs_.publish(actor.knows));
            }
            release.is_published = release.node != 0;
            cells.set(releases, release);
        }
    });
}

void Checker::fence(Actor& thread, bool device_wide) {
    settle();
    Cover kind = device_wide ? Cover::device_fence : Cover::block_fence;
    thread.knows = hand_overs_.fence(thread.knows, thread.block->serial, thread.now.end_of_fenced(), kind);
    thread.now = thread.now.after_fence();
    thread.fenced = {true, thread.fenced.device_wide || device_wide};
}

// It covers the lane's accesses as a block's fence would. But it is none, so it makes no later store a flag.
Knowledge Checker::knowledge_for_lanes(Actor& thread) {
    Fenced before = thread.fenced;
    fence(thread, false);
    thread.fenced = before;
    return thread.knows;
}

void Checker::store(Actor& actor, const Range& range) {
    settle();
    if (pending_.old_bytes.size() < range.size) {
        pending_.old_bytes.resize(range.size);
    }
    const char* old_bytes = range.buffer.data() + range.offset;
    range.size == 4 ? std::memcpy(pending_.old_bytes.data(), old_bytes, 4)
                    : std::memcpy(pending_.old_bytes.data(), old_bytes, range.size);
    pending_.actor = &actor;
    pending_.buffer = &range.buffer;
    pending_.offset = range.offset;
    pending_.size = range.size;
    pending_.site = range.site;
    pending_.unit = range.unit;
}

inline bool Checker::PendingStore::has_changed() const {
    const char* new_bytes = buffer->data() + offset;
    return size == 4 ? std::memcmp(old_bytes.data(), new_bytes, 4) : std::memcmp(old_bytes.data(), new_bytes, size);
}

__attribute__((noinline, flatten)) void Checker::check_pending_store() {
    Actor& actor = *std::exchange(pending_.actor, nullptr);
    Range range{*pending_.buffer, pending_.offset, pending_.size, pending_.site, pending_.unit};
    bool changes = pending_.has_changed();
    if (changes) {
        activity_.note_change();
    }
    Release release = actor.is_pipe() && range.buffer.kind == Buffer::on_chip ? Release() : release_of(actor);
    Check check(*this, actor, Access::write, range);
    check.for_cells([&](const Cells& cells) {
        const char* old_bytes = &pending_.old_bytes[cells.offset - range.offset];
        bool is_whole = cells.size == range.size;
        bool differs = changes && (is_whole || std::memcmp(old_bytes, range.buffer.data() + cells.offset, cells.size));
        check.write(cells, differs, release);
    });
}

void Checker::read(Actor& pipe, const Range& range) {
    Check check(*this, pipe, Access::read, range);
    check.for_cells([&](const Cells& cells) {
        check.against_last_write(cells);
        check.against_both(cells, atomics);
        check.remember_read(cells);
    });
}

void Checker::write(Actor& pipe, const Range& range, const char* new_bytes) {
    bool may_set_flag = range.buffer.kind == Buffer::global && range.size <= largest_flag;
    Release release = may_set_flag ? release_of(pipe) : Release();
    Check check(*this, pipe, Access::write, range);
    check.for_cells([&](const Cells& cells) {
        // Comparing costs as much as the copy, and matters only where an earlier write is not ordered.
        bool has_rival = !check.is_ordered(cells.get(writes)) || cells.get(other_writes);
        bool changes =
            !new_bytes || !has_rival ||
            std::memcmp(range.buffer.data() + cells.offset, new_bytes + cells.offset - range.offset, cells.size);
        check.write(cells, changes, release);
    });
}

void Checker::write_atomically(Actor& pipe, const Range& range) {
    Release release = range.size <= largest_flag ? release_of(pipe) : Release();
    Check check(*this, pipe, Access::atomic, range);
    check.for_cells([&](const Cells& cells) {
        check.against_last_write(cells);
        check.against_reads(cells);
        check.remember(cells, atomics);
        if (!release.is_empty()) {
            cells.set(releases, joined(cells.get<Release>(releases), release));
        }
    });
}

bool Checker::is_ordered(Actor& actor, const Range& range, Stamp earlier) {
    return Check(*this, actor, Access::read, range).is_ordered(earlier);
}

inline void Checker::check_defined(Actor& actor, const Range& range, bool is_copy) {
    if (!range.buffer.defined.all(range.offset, range.size)) {
        note_undefined_read(actor, range, is_copy);
    }
}

__attribute__((noinline)) void Checker::note_undefined_read(Actor& actor, const Range& range, bool is_copy) {
    const Buffer& buffer = range.buffer;
    size_t certain = find_undefined_but_padding(buffer.defined, range.offset, range.size);
    bool may_be_padding = certain == range.offset + range.size && buffer.label.may_have_padding;
    if (is_muted_ || (trusts_global_memory_ && buffer.kind == Buffer::global) || (is_copy && may_be_padding)) {
        return;
    }
    bool skips_padding = is_copy && buffer.label.may_have_padding;
    size_t offset = skips_padding ? certain : buffer.defined.find(false, range.offset, range.size);
    Block::UndefinedRead read{actor.now.at(range.site), {buffer, int64_t(offset), range.unit}, may_be_padding};
    auto& waiting = actor.block->undefined_reads;
    if (actor.is_pipe() || waiting.size() == most_undefined_reads) {
        report_undefined_read(read);
    } else {
        waiting.insert({{buffer.start + offset, range.site}, read});
    }
}

void Checker::report_undefined_read(const Block::UndefinedRead& read) {
    Event event = report(read.may_be_padding ? "undefined unless padding" : "undefined", origin_of(read.stamp));
    add_spot(event, read.spot);
    add_spill(event, event ? read.spot.buffer.spill_at(read.spot.offset) : nullptr);
}

void Checker::report_undefined_reads(Block& block) {
    for (auto& [key, read] : block.undefined_reads) {
        report_undefined_read(read);
    }
    block.undefined_reads.clear();
}

// A thread's write releases what its fences cover. A pipe's releases itself, and all that the pipe has waited for.
Release Checker::release_of(Actor& actor) { return actor.fenced || actor.is_pipe() ? make_release(actor) : Release(); }

__attribute__((noinline)) Release Checker::make_release(Actor& actor) {
    Fenced fenced = actor.is_pipe() ? Fenced{true, true} : actor.fenced;
    Release release{uint32_t(actor.knows), false, fenced.since_barrier, fenced.device_wide, 0};
    if (Block& block = *actor.block; block.has_pipes) {
        PublishedClock published{block.core, block.serial, actor.clock()};
        if (actor.is_pipe()) {
            published.clock.own.set(actor.pipe, actor.now.tick());
        }
        const PublishedClock& last = published_clocks_.back();
        if (published_clocks_.size() == 1 || last.serial != block.serial || !(last.clock == published.clock)) {
            published_clocks_.push_back(published);
        }
        release.clock = published_clocks_.size() - 1;
    }
    return release;
}

// Atomic copies do not order each other, yet one who polls their sum comes after all of them.
Release Checker::joined(Release earlier, Release later) {
    if (earlier.clock && earlier.clock != later.clock) {
        const PublishedClock& first = published_clocks_[earlier.clock];
        PublishedClock both = published_clocks_[later.clock];
        both.clock.peers.join(first.clock.peers.with(first.core, first.serial, first.clock.own));
        published_clocks_.push_back(both);
        later.clock = published_clocks_.size() - 1;
    }
    return later;
}

// The actor takes in a flag's release: the threads' fences, and the clocks of the setter's pipes.
void Checker::acquire(Actor& actor, Release release) {
    Block& block = *actor.block;
    Knowledge news = release.knows();
    if (news != Knowledge::none && std::find(actor.heard, std::end(actor.heard), news) == std::end(actor.heard)) {
        std::copy_backward(actor.heard, std::end(actor.heard) - 1, std::end(actor.heard));
        actor.knows = hand_overs_.join(actor.knows, actor.heard[0] = news);
        if (actor.is_pipe()) {
            block.knows = actor.knows;
        }
    }
    actor.fenced.since_barrier |= release.since_barrier;
    actor.fenced.device_wide |= release.device_wide;
    if (release.clock && std::exchange(block.last_heard_clock[int(actor.pipe)], release.clock) != release.clock) {
        const PublishedClock& published = published_clocks_[release.clock];
        block.learn(actor.pipe, published.clock.peers.with(published.core, published.serial, published.clock.own));
    }
}

}  // namespace asc_sim
