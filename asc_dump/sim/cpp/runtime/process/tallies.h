// Findings are folded as they come. The first of a kind from a site is sent at once, and its repeats are only counted,
// over all launches. So a fault that happens a million times costs no more memory than one.
#pragma once

#include <unordered_map>

#include "process/origin.h"

namespace asc_sim {

class Tallies {
public:
    // The event of a new finding, for the caller to add its fields to. For a repeat it is a mute one.
    // `kind` is a string literal, which names the finding's wording in Python.
    Event report(const char* kind, const Origin& origin, Site rival = 0);

    // Sends the repeats that Python has not heard of yet.
    void send();

    // For a forked child, whose parent will send the repeats so far.
    void forget() { tallies_.clear(); }

private:
    struct Key {
        const char* kind;
        Site site, rival;

        bool operator==(const Key& other) const {
            return kind == other.kind && site == other.site && rival == other.rival;
        }
    };

    struct Hash {
        size_t operator()(const Key& key) const { return size_t(key.rival) << site_bits | key.site; }
    };

    struct Tally {
        int64_t id = 0, repeats = 0;
        Crowd crowd;
    };

    static void send(Tally& tally);

    std::unordered_map<Key, Tally, Hash> tallies_;
};

}  // namespace asc_sim
