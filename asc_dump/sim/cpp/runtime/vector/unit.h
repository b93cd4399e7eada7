// The state of a vector core while it runs one block. Each function of asc_sim/calls/ starts by finding it.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "asc_sim/calls/control.h"
#include "asc_sim/calls/copies.h"
#include "vector/data_caches.h"
#include "vector/flags.h"
#include "vector/lookahead.h"
#include "vector/pools.h"
#include "vector/rendezvous.h"
#include "vector/special_registers.h"

namespace asc_sim::registers {
class Function;
}

namespace asc_sim::vector {

// Elements of a vector call that lie in a row in every operand.
struct Run {
    static constexpr size_t most_operands = 4;

    size_t count;
    size_t repeat, lane;            // of the first
    int64_t offset[most_operands];  // in bytes, from each operand's start
};

// What the blocks of one launch have in common.
struct Shared {
    // A point is named by the call, and by the workspace, id or pair that tells it from others of that call.
    using Point = std::tuple<const char*, uintptr_t, int64_t>;

    std::map<Point, Rendezvous> rendezvous;
    std::map<Point, std::deque<Peers>> signals;
    DataCaches caches;
};

// Settings that outlast the call which makes them.
struct Modes {
    uint64_t mask[2] = {~uint64_t(0), ~uint64_t(0)};
    bool is_counter_mode = false;
    std::optional<Scalar> pad_value;
    CopyLoops inward_loops, outward_loops;
    Accumulation accumulation = Accumulation::none;
    Type accumulation_type = Type::float32;
    uint64_t control = uint64_t(1) << control_bit::overrides_casts;  // the bits of that register with no field here
};

class Unit {
public:
    // Runs a block's scalar code.
    static void run(Core& core, Shared& shared, Closure body);

    // The unit of the running block, whose scalar code has just called the runtime from the address `caller`.
    // It is an error if the host or a SIMT thread has.
    static Unit& calling_from(Address caller);

    static bool is_910b() { return process.settings.chip.arch == 2201; }

    Core& core;
    Thread& scalar;
    Block& block;
    Shared& shared;
    Flags flags{scalar};
    Mutexes mutexes{scalar};
    Pools pools;
    Modes modes;
    SpecialRegisters special;
    Lookahead lookahead;
    bool saturates_floats = false;                           // unlike the modes, it outlasts a TPipe
    std::map<Shared::Point, uint64_t> arrivals, departures;  // how often it has come to each rendezvous, and left
    uint32_t cross_core_modes[16] = {};                      // as each flag was last set
    const uint64_t entry_cycle = process.cycle;
    bool has_stamped = false;
    std::vector<Run> runs;                    // for `Walk`
    registers::Function* function = nullptr;  // the vector function that is running

    Buffer& unified_buffer();
    Local spare_space();  // all of it that the TPipe has not handed out

    // Each pipe of the set waits for all of them.
    void barrier(Pipes pipes);

    // For the calls that set and wait for a flag inside them. They need a TPipe to find a free id.
    void wait_inside_call(Direction direction);

    // Lets other cores run until the wait is over. `call` is its name.
    void wait_until(const char* call, std::function<bool()> is_over);

    // For a rule of the API. If it is broken, the block ends with a finding.
    void require(const char* parameter, int64_t value, int64_t least, int64_t most, Pipe pipe = Pipe::S);
    void require_multiple(const char* parameter, int64_t value, int64_t factor, Pipe pipe = Pipe::S);

    // For a feature that this chip lacks. The block ends with a finding.
    [[noreturn]] void refuse(const char* feature, Pipe pipe = Pipe::S);

    // Likewise for the cube unit. `use` says what the kernel does with it.
    [[noreturn]] void refuse_cube(const char* use);

    // The top 8 KiB of UB are scratch space for some calls. This warns if tensors lie there.
    void use_top_of_buffer();

    // While SIMT threads run, UB above the launch's dynamic size is their cache. This warns if tensors lie there.
    void use_buffer_as_cache();

    // Scalar code's own accesses, in scalar.cpp. Auto-sync covers only those that go through a tensor.
    void access(Use use, Buffer& buffer, size_t offset, size_t size);
    void note_tensor_element(const void* element) {
        tensor_elements_[++last_element_ % std::size(tensor_elements_)] = element;
    }
    void flush_cache(const void* line);

    // Scalar code has given a call to a pipe. What it had prepared for its own next access no longer holds.
    void note_call();

    // A loop may poll by copying a flag to UB and reading it there. That shows only at the read, so a copy which could
    // be such a poll is checked later: as a poll if scalar code reads it first, and else as a plain read.
    struct PossiblePoll {
        Range source;
        Extent target;  // its addresses
        Actor copy;
        Clock known;
    };
    std::optional<PossiblePoll> possible_poll;
    void check_as_plain_read();

private:
    Unit(Core& core, Shared& shared) : core(core), scalar(*current), block(core.block()), shared(shared) {}

    void finish();
    bool is_tensor_element(const void* address) const;
    void check_as_poll();

    // Those that `tensor(i)` has given a reference to since the last call. One expression can hold several.
    const void* tensor_elements_[8] = {};
    size_t last_element_ = 0;

    // The addresses that the cache has just dropped, so that reading them again can see another core's store.
    Extent dropped_from_cache_;
};

}  // namespace asc_sim::vector
