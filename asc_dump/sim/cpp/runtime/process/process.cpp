#include "process/process.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace asc_sim {

void Process::shuffle(std::vector<uint32_t>& numbers) {
    for (size_t left = settings.seed ? numbers.size() : 0; left > 1; --left) {
        std::swap(numbers[left - 1], numbers[next_random() % left]);
    }
}

// SplitMix64. The standard library's distributions differ between versions, and a seed must give one order everywhere.
uint64_t Process::next_random() {
    uint64_t bits = random_state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

void Process::end() {
    tallies.send();
    std::fflush(stdout);
    _exit(EXIT_SUCCESS);
}

}  // namespace asc_sim
