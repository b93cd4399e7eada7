#include "races/handover.h"

#include <algorithm>
#include <unordered_map>

#include "process/pages.h"
#include "races/timeline.h"

namespace asc_sim::handover {
namespace {

struct Node {
    Stamp made;    // a fence covers its thread's stamps below this one, and its block's earlier epochs
    Stamp covers;  // an old access that a long search from here found, so that the next search can stop here
    Knowledge parents[2];
    uint32_t block;
    Cover kind;
    uint32_t visited[2];  // by each of the two searches
};

constexpr Knowledge node_limit = 1 << 24;
constexpr uint32_t no_block = ~0u;
Node* nodes = nullptr;
Knowledge node_count = 1;

// The steps that searches may yet take. Each node and each question adds some.
constexpr int64_t first_credit = 1 << 20, credit_earned = 16;
int64_t credit = first_credit;

bool is_full() { return node_count == node_limit; }

Knowledge add(Stamp made, Knowledge a, Knowledge b, Cover kind) {
    if (is_full()) {
        return std::max(a, b);
    }
    if (!nodes) {
        nodes = static_cast<Node*>(map_zeros(node_limit * sizeof(Node)));
    }
    nodes[node_count] = {made, 0, {a, b}, timeline.block, kind, {}};
    credit += credit_earned;
    return node_count++;
}

// Walks back from one node, newest first, only as far as each question needs. It keeps what it has found, also when
// it moves to a later node of the same chain, so that many questions cost one walk.
class Search {
public:
    explicit Search(int number) : number_(number) {}

    void forget() { root_ = 0; }

    Cover cover(Knowledge root, Stamp earlier, Cover enough) {
        aim(root);
        uint64_t block = timeline.phase_of(earlier).block;
        for (int steps = 0;; ++steps) {
            Cover found = std::max(look_up(block, earlier), look_up(earlier & -one_thread, earlier));
            const Node* next = frontier_.empty() ? nullptr : &nodes[frontier_[0].node];
            if (next && next->covers == earlier) {
                found = Cover::device_fence;
                steps = short_search;
            }
            if (found == Cover::device_fence && steps >= short_search) {
                nodes[root].covers = earlier;
            }
            if (found >= enough || !next || epoch_in(next->made) < epoch_in(earlier)) {
                return found;
            }
            if (credit <= 0) {
                return Cover::unknown;
            }
            step();
        }
    }

    bool reaches(Knowledge root, Knowledge target) {
        aim(root);
        while (!frontier_.empty() && frontier_[0].node >= target && credit > 0) {
            step();
        }
        return nodes[target].visited[number_] == visit_;
    }

private:
    static constexpr int short_search = 8;

    // A device fence also publishes what its block handed to it by block fences. `widened` is that block.
    struct Lead {
        Knowledge node;
        uint32_t widened;

        bool operator<(const Lead& other) const { return node < other.node; }
    };

    struct Limits {
        Stamp by_any_fence = 0, by_device_fence = 0;
    };

    void aim(Knowledge root) {
        if (root == root_) {
            return;
        }
        int steps = 64;
        if (!root_ || !descends(root, steps)) {
            ++visit_;
            frontier_.clear();
            decltype(limits_)().swap(limits_);
        }
        root_ = root;
        follow({root, no_block});
    }

    bool descends(Knowledge node, int& steps) const {
        if (node <= root_ || --steps < 0) {
            return node == root_;
        }
        return descends(nodes[node].parents[1], steps) || descends(nodes[node].parents[0], steps);
    }

    void follow(Lead lead) {
        if (lead.node && nodes[lead.node].visited[number_] != visit_) {
            nodes[lead.node].visited[number_] = visit_;
            frontier_.push_back(lead);
            std::push_heap(frontier_.begin(), frontier_.end());
        }
    }

    void step() {
        --credit;
        std::pop_heap(frontier_.begin(), frontier_.end());
        Lead lead = frontier_.back();
        frontier_.pop_back();
        const Node& node = nodes[lead.node];
        if (node.kind == Cover::device_fence) {
            lead.widened = node.block;
        }
        if (node.kind != Cover::none) {
            raise(node.block, epoch_in(node.made), lead.widened == node.block);
            raise(node.made & -one_thread, node.made, lead.widened == node.block);
        }
        for (Knowledge parent : node.parents) {
            follow({parent, lead.widened});
        }
    }

    void raise(uint64_t whose, Stamp limit, bool device_wide) {
        Limits& limits = limits_[whose];
        limits.by_any_fence = std::max(limits.by_any_fence, limit);
        limits.by_device_fence = std::max(limits.by_device_fence, device_wide ? limit : 0);
    }

    Cover look_up(uint64_t whose, Stamp earlier) const {
        auto entry = limits_.find(whose);
        if (entry == limits_.end() || earlier >= entry->second.by_any_fence) {
            return Cover::none;
        }
        return earlier < entry->second.by_device_fence ? Cover::device_fence : Cover::block_fence;
    }

    int number_;
    uint32_t visit_ = 0;
    Knowledge root_ = 0;
    std::vector<Lead> frontier_;
    std::unordered_map<uint64_t, Limits> limits_;  // by a block's number, or by an epoch and a thread
};

Search& block_search = *new Search(0);
Search& thread_search = *new Search(1);

}  // namespace

void reset() {
    node_count = 1;
    credit = first_credit;
    block_search.forget();
    thread_search.forget();
}

Knowledge fence(Knowledge known, Stamp fenced_before, bool device_wide) {
    return add(fenced_before, known, 0, device_wide ? Cover::device_fence : Cover::block_fence);
}

Knowledge join(Knowledge a, Knowledge b) { return a && b && a != b ? publish(a, b) : std::max(a, b); }

Knowledge publish(Knowledge a, Knowledge b) { return add(timeline.epoch, a, b, Cover::none); }

Cover cover(Knowledge block_knows, Knowledge thread_knows, Stamp earlier) {
    if (is_full()) {
        return Cover::unknown;
    }
    credit += credit_earned;
    Cover enough = earlier >= timeline.block_start ? Cover::block_fence : Cover::device_fence;
    Cover found = block_knows ? block_search.cover(block_knows, earlier, enough) : Cover::none;
    return found >= enough || thread_knows == block_knows ? found : thread_search.cover(thread_knows, earlier, enough);
}

bool reaches(Knowledge block_knows, Knowledge thread_knows, Knowledge published) {
    return (block_knows >= published && block_search.reaches(block_knows, published)) ||
           (thread_knows >= published && thread_search.reaches(thread_knows, published));
}

}  // namespace asc_sim::handover
