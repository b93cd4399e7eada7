// What there is one of in the whole process, whatever runs on the device.
#pragma once

#include <vector>

#include "process/tallies.h"

namespace asc_sim {

struct Process {
    const Settings settings = read_settings();
    Channel channel{settings};
    Image image;
    Sites sites;
    Tallies tallies;
    uint64_t cycle = 1'000'000;  // what clock() gives a kernel: repeatable, and no measure of speed

    // With a seed, puts numbers in a random order.
    void shuffle(std::vector<uint32_t>& numbers);

    // For a fault that the program cannot survive. Its finding has been reported, and says why it ends here.
    [[noreturn]] void end();

private:
    uint64_t next_random();

    uint64_t random_state_ = settings.seed;
};

// The runtime is a library of the program, so this is made before the user's variables. It outlives them too.
inline Process& process = *new Process;

inline Event report(const char* kind, const Origin& origin, Site rival = 0) {
    return process.tallies.report(kind, origin, rival);
}

// In a function that the user's code calls: where the call came from.
#define ASC_SIM_CALLER ::asc_sim::process.image.of_call(__builtin_return_address(0))

}  // namespace asc_sim
