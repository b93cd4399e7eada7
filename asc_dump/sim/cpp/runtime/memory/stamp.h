// Who made an access, when, and at which site, in one word.
#pragma once

#include "process/origin.h"

namespace asc_sim {

// An epoch is the work of one block's threads between two barriers. Each has its own number in a launch, from 1 on.
using Epoch = uint32_t;

// A pipe's count of the calls that it has been given in one block.
using Tick = uint32_t;

// Blocks are numbered in the order in which they start, which with a seed is not that of their indices.
using Serial = uint32_t;

// A stamp has one of two forms:
//
//     a SIMT thread's:  0 | epoch 26 | thread 11 | fences 8 | site 18
//     a pipe's:         1 | serial 16 | pipe 2 | is raw 1 | tick 26 | site 18
//
// `fences` counts the thread's fences in this epoch. So of two stamps of one thread, or of one pipe of one block,
// the later is the greater. A raw stamp is of a scalar store to UB that only a flag makes visible to other pipes.
class Stamp {
public:
    static constexpr Epoch last_epoch = (1 << 26) - 1;
    static constexpr Tick last_tick = (1 << 26) - 1;

    constexpr Stamp() = default;  // no access

    static constexpr Stamp of_thread(Epoch epoch, uint32_t thread) {
        return Stamp(uint64_t(epoch) << epoch_shift | uint64_t(thread) << thread_shift);
    }

    static constexpr Stamp of_pipe(Serial serial, Pipe pipe, Tick tick) {
        uint64_t owner = uint64_t(1) << 63 | uint64_t(serial) << serial_shift | uint64_t(pipe) << pipe_shift;
        return Stamp(owner | uint64_t(tick) << site_bits);
    }

    constexpr Stamp at(Site site) const { return Stamp(bits_ | site); }
    constexpr Stamp as_raw() const { return Stamp(bits_ | uint64_t(1) << raw_shift); }

    // The count stops at its limit. Later accesses then pass for fenced ones, which can hide a race but invents none.
    constexpr bool has_all_fences() const { return field(site_bits, 8) == 255; }
    constexpr Stamp after_fence() const { return Stamp(bits_ + (has_all_fences() ? 0 : 1 << site_bits)); }
    constexpr Stamp end_of_fenced() const { return Stamp(bits_ + (1 << site_bits) - has_all_fences()); }

    constexpr explicit operator bool() const { return bits_; }
    constexpr bool operator==(Stamp other) const { return bits_ == other.bits_; }
    constexpr bool operator<(Stamp other) const { return bits_ < other.bits_; }

    constexpr Site site() const { return field(0, site_bits); }
    constexpr bool is_pipe() const { return bits_ >> 63; }

    // Of a thread's stamp. A pipe's has an epoch above the last.
    constexpr Epoch epoch() const { return bits_ >> epoch_shift; }
    constexpr uint32_t thread() const { return field(thread_shift, thread_bits); }
    constexpr uint64_t epoch_and_thread() const { return bits_ >> thread_shift; }

    // Of a pipe's stamp.
    constexpr Serial serial() const { return field(serial_shift, block_bits); }
    constexpr Pipe pipe() const { return Pipe(field(pipe_shift, 2)); }
    constexpr bool is_raw() const { return field(raw_shift, 1); }
    constexpr Tick tick() const { return field(site_bits, 26); }

    // True for one thread in one epoch, and for one call of one pipe.
    constexpr bool has_actor_of(Stamp other) const {
        return !((bits_ ^ other.bits_) >> (is_pipe() ? site_bits : thread_shift));
    }

    constexpr bool has_pipe_of(Stamp other) const { return is_pipe() && !((bits_ ^ other.bits_) >> pipe_shift); }

private:
    static constexpr int thread_shift = site_bits + 8, epoch_shift = thread_shift + thread_bits;
    static constexpr int raw_shift = site_bits + 26, pipe_shift = raw_shift + 1, serial_shift = pipe_shift + 2;

    constexpr explicit Stamp(uint64_t bits) : bits_(bits) {}
    constexpr uint32_t field(int shift, int width) const { return bits_ >> shift & ((1u << width) - 1); }

    uint64_t bits_ = 0;
};

}  // namespace asc_sim
