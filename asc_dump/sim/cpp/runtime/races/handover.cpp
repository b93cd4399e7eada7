#include "races/handover.h"

#include <algorithm>

#include "process/pages.h"

namespace asc_sim {

void HandOvers::clear() {
    node_count_ = 1;
    credit_ = first_credit;
    block_search_.forget();
    thread_search_.forget();
}

Knowledge HandOvers::join(Knowledge a, Knowledge b) {
    bool needs_node = a != Knowledge::none && b != Knowledge::none && a != b;
    return needs_node ? add({{}, 0, Cover::none, {a, b}}) : std::max(a, b);
}

Cover HandOvers::cover(Knowledge block_knows, Knowledge thread_knows, Stamp earlier, Cover enough) {
    if (is_full()) {
        return Cover::unknown;
    }
    credit_ += credit_earned;
    Cover found = block_knows != Knowledge::none ? block_search_.cover(block_knows, earlier, enough) : Cover::none;
    return found >= enough || thread_knows == block_knows ? found : thread_search_.cover(thread_knows, earlier, enough);
}

bool HandOvers::reaches(Knowledge block_knows, Knowledge thread_knows, Knowledge published) {
    return (block_knows >= published && block_search_.reaches(block_knows, published)) ||
           (thread_knows >= published && thread_search_.reaches(thread_knows, published));
}

__attribute__((noinline)) Knowledge HandOvers::add(Node node) {
    if (is_full()) {
        return std::max(node.parents[0], node.parents[1]);
    }
    if (!nodes_) {
        nodes_ = static_cast<Node*>(map_zeros(node_limit * sizeof(Node)));
    }
    node.last_epoch = timeline_.last_epoch();
    nodes_[node_count_] = node;
    credit_ += credit_earned;
    return Knowledge(node_count_++);
}

Cover HandOvers::Search::cover(Knowledge root, Stamp earlier, Cover enough) {
    constexpr int long_search = 8;
    aim(root);
    Serial serial = graph_.timeline_.phase_of(earlier.epoch()).serial;
    for (int steps = 0;; ++steps) {
        Cover found = found_so_far(serial, earlier);
        const Node* next = frontier_.empty() ? nullptr : &graph_[frontier_[0].node];
        if (next && next->found == earlier) {
            found = Cover::device_fence;
            steps = long_search;
        }
        if (found == Cover::device_fence && steps >= long_search) {
            graph_[root].found = earlier;
        }
        // Nodes come newest first, and none that is older than the access can cover it.
        if (found >= enough || !next || next->last_epoch < earlier.epoch()) {
            return found;
        }
        if (graph_.credit_ <= 0) {
            return Cover::unknown;
        }
        step();
    }
}

bool HandOvers::Search::reaches(Knowledge root, Knowledge target) {
    aim(root);
    while (!frontier_.empty() && frontier_[0].node >= target && graph_.credit_ > 0) {
        step();
    }
    return graph_[target].visited[number_] == visit_;
}

// Starts from `root`. What was found so far still holds if the old root can be reached from the new one.
void HandOvers::Search::aim(Knowledge root) {
    constexpr Serial no_block = ~0u;
    if (root == root_) {
        return;
    }
    int steps = 64;
    if (root_ == Knowledge::none || !descends(root, steps)) {
        ++visit_;
        frontier_.clear();
        decltype(of_blocks_)().swap(of_blocks_);  // `clear` would visit every bucket of a once large table
        decltype(of_threads_)().swap(of_threads_);
    }
    root_ = root;
    follow({root, no_block});
}

// Whether the present root can be reached from `node` in so many steps.
bool HandOvers::Search::descends(Knowledge node, int& steps) const {
    if (node <= root_ || --steps < 0) {
        return node == root_;
    }
    return descends(graph_[node].parents[1], steps) || descends(graph_[node].parents[0], steps);
}

void HandOvers::Search::follow(Lead lead) {
    if (lead.node != Knowledge::none && graph_[lead.node].visited[number_] != visit_) {
        graph_[lead.node].visited[number_] = visit_;
        frontier_.push_back(lead);
        std::push_heap(frontier_.begin(), frontier_.end());
    }
}

// Visits the newest node of the frontier, and notes which stamps it covers.
void HandOvers::Search::step() {
    --graph_.credit_;
    std::pop_heap(frontier_.begin(), frontier_.end());
    Lead lead = frontier_.back();
    frontier_.pop_back();
    const Node& node = graph_[lead.node];
    if (node.kind == Cover::device_fence) {
        lead.widened = node.serial;
    }
    if (node.kind != Cover::none) {
        bool device_wide = lead.widened == node.serial;
        of_blocks_[node.serial].raise(Stamp::of_thread(node.end.epoch(), 0), device_wide);
        of_threads_[node.end.epoch_and_thread()].raise(node.end, device_wide);
    }
    for (Knowledge parent : node.parents) {
        follow({parent, lead.widened});
    }
}

Cover HandOvers::Search::found_so_far(Serial serial, Stamp earlier) const {
    auto block = of_blocks_.find(serial);
    auto thread = of_threads_.find(earlier.epoch_and_thread());
    return std::max(block == of_blocks_.end() ? Cover::none : block->second.cover(earlier),
                    thread == of_threads_.end() ? Cover::none : thread->second.cover(earlier));
}

void HandOvers::Search::Limits::raise(Stamp limit, bool device_wide) {
    by_any_fence = std::max(by_any_fence, limit);
    by_device_fence = std::max(by_device_fence, device_wide ? limit : Stamp());
}

Cover HandOvers::Search::Limits::cover(Stamp earlier) const {
    return earlier < by_device_fence ? Cover::device_fence : earlier < by_any_fence ? Cover::block_fence : Cover::none;
}

}  // namespace asc_sim
