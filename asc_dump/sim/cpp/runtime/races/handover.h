// Which accesses a fence and a flag have handed from one SIMT thread to another.
//
// A launch can have millions of threads, too many for vector clocks. So what a thread knows is a node in a graph that
// only grows. A fence adds a node for the thread's accesses so far. Setting a flag leaves the thread's node in that
// cell, and polling the flag joins it to the reader's. An access has been handed over if a fence that covers it can be
// reached from the reader's node.
#pragma once

#include <unordered_map>

#include "races/timeline.h"

namespace asc_sim {

// What an actor knows: the number of a node. A later node has a greater one.
enum class Knowledge : uint32_t { none };

// The widest fence that covers an access. It is `unknown` if the graph is full, or the answer would take too long to
// find. A launch's time stays linear that way.
enum class Cover { none, block_fence, device_fence, unknown };

class HandOvers {
public:
    explicit HandOvers(const Timeline& timeline) : timeline_(timeline) {}

    void clear();

    // The fence covers its thread's stamps below `end`, and its block's earlier epochs.
    Knowledge fence(Knowledge known, Serial serial, Stamp end, Cover kind) { return add({end, serial, kind, {known}}); }

    Knowledge join(Knowledge a, Knowledge b);

    // A new node that adds nothing, so that to reach it is to have polled the one cell that holds it.
    Knowledge publish(Knowledge known) { return add({{}, 0, Cover::none, {known}}); }

    // The questions take what the whole block knows too, though the thread knows it, since its answers are kept longer.
    // `cover` stops looking when it has found `enough`.
    Cover cover(Knowledge block_knows, Knowledge thread_knows, Stamp earlier, Cover enough);
    bool reaches(Knowledge block_knows, Knowledge thread_knows, Knowledge published);

private:
    struct Node {
        Stamp end;  // these three are as in `fence`. A node that only joins or publishes is of kind `none`
        Serial serial;
        Cover kind;
        Knowledge parents[2];
        Epoch last_epoch = 0;      // of the launch, when the node was made: it covers no later one
        Stamp found = {};          // an old access that a long search from here found, so that the next can stop here
        uint32_t visited[2] = {};  // by each of the two searches
    };

    // Walks back from one node, newest first, only as far as each question needs. It keeps what it has found, also
    // when it moves to a later node of the same chain, so that many questions cost one walk.
    class Search {
    public:
        Search(HandOvers& graph, int number) : graph_(graph), number_(number) {}

        void forget() { root_ = Knowledge::none; }
        Cover cover(Knowledge root, Stamp earlier, Cover enough);
        bool reaches(Knowledge root, Knowledge target);

    private:
        // A device fence also publishes what its block handed to it by block fences. `widened` is that block.
        struct Lead {
            Knowledge node;
            Serial widened;

            bool operator<(const Lead& other) const { return node < other.node; }
        };

        // The stamps below these are covered.
        struct Limits {
            Stamp by_any_fence, by_device_fence;

            void raise(Stamp limit, bool device_wide);
            Cover cover(Stamp earlier) const;
        };

        void aim(Knowledge root);
        bool descends(Knowledge node, int& steps) const;
        void follow(Lead lead);
        void step();
        Cover found_so_far(Serial serial, Stamp earlier) const;

        HandOvers& graph_;
        int number_;
        uint32_t visit_ = 0;
        Knowledge root_ = Knowledge::none;
        std::vector<Lead> frontier_;
        std::unordered_map<Serial, Limits> of_blocks_;
        std::unordered_map<uint64_t, Limits> of_threads_;  // by epoch and thread
    };

    static constexpr uint32_t node_limit = 1 << 24;
    static constexpr int64_t first_credit = 1 << 20, credit_earned = 16;

    Node& operator[](Knowledge node) const { return nodes_[uint32_t(node)]; }
    bool is_full() const { return node_count_ == node_limit; }
    Knowledge add(Node node);

    const Timeline& timeline_;
    Node* nodes_ = nullptr;
    uint32_t node_count_ = 1;
    int64_t credit_ = first_credit;  // the steps that searches may yet take. Each node and each question adds some
    Search block_search_{*this, 0}, thread_search_{*this, 1};
};

}  // namespace asc_sim
