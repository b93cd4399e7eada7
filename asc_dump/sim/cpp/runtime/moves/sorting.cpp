// Sort32 and MrgSort. Of equal scores, the one that came first stays first.
#include "asc_sim/calls/moves.h"
#include "moves/cargo.h"
#include "vector/numbers.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

constexpr size_t record_size = 8, index_size = 4, group_size = 32;

float score_of(const Cargo& records, size_t record, Type type) {
    float score;
    widen(&score, records.data() + record * record_size, type, 1);
    return score;
}

// NaN counts as the largest.
bool precedes(float a, float b) { return a > b || (a != a && b == b); }

// Takes records from the heads of the lists, which lie one after another in `records`.
Cargo merged(const Cargo& records, Type type, const size_t (&lengths)[Merge::most_lists], bool stops_at_first_end,
             uint16_t (&taken)[Merge::most_lists]) {
    struct List {
        size_t number, next, end;
        float head;
    };
    std::vector<List> lists;
    Cargo::Indices order;
    size_t known = SIZE_MAX;  // how many records come before an undefined score has had a say
    auto look_at_head = [&](List& list) {
        list.head = score_of(records, list.next, type);
        known = records.is_defined(list.next * record_size, size_of(1, type)) ? known : std::min(known, order.size());
    };
    for (size_t number = 0, start = 0; number < Merge::most_lists; start += lengths[number++]) {
        taken[number] = 0;
        if (lengths[number]) {
            look_at_head(lists.emplace_back(List{number, start, start + lengths[number], 0}));
        }
    }
    while (!lists.empty()) {
        auto best =
            std::min_element(lists.begin(), lists.end(), [](auto& a, auto& b) { return precedes(a.head, b.head); });
        order.push_back(best->next++);
        ++taken[best->number];
        if (best->next < best->end) {
            look_at_head(*best);
        } else if (stops_at_first_end) {
            break;
        } else {
            lists.erase(best);
        }
    }
    Cargo result = records.picked(order, record_size);
    if (known < order.size()) {
        result.undefine(known * record_size, (order.size() - known) * record_size);
    }
    return result;
}

}  // namespace

void sort_groups(const Operand& target, const Local& scores, const Local& indices, int64_t groups) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, types::floats, types::floats);
    call.require("repeatTimes", groups, 0, 255);
    size_t score_size = size_of(1, target.type);
    View to = call.view(target), score_view = call.view(scores, score_size),
         index_view = call.view(indices, index_size);
    call.read(score_view, 0, groups * group_size * score_size);
    call.read(index_view, 0, groups * group_size * index_size);
    for (size_t first = 0; first < groups * group_size; first += group_size) {
        constexpr char reserved[index_size] = {};
        Cargo records;
        float keys[group_size];
        Cargo::Indices order;
        widen(keys, score_view.data() + first * score_size, target.type, group_size);
        for (size_t i = 0; i < group_size; ++i) {
            records.load_unchecked(score_view, (first + i) * score_size, score_size);
            records.append(reserved, record_size - index_size - score_size);
            records.load_unchecked(index_view, (first + i) * index_size, index_size);
            auto by_score = [&](uint32_t a, uint32_t b) { return precedes(keys[a], keys[b]); };
            order.insert(std::upper_bound(order.begin(), order.end(), i, by_score), i);
        }
        Cargo sorted = records.picked(order, record_size);
        if (!score_view.is_defined(first * score_size, group_size * score_size)) {  // it could belong anywhere
            sorted.undefine(0, sorted.size());
        }
        sorted.unload(call, to, first * record_size, sorted.size());
    }
}

void merge_lists(const Operand& target, const Merge& merge) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, types::floats, types::floats);
    call.require("validBit", merge.used_lists, 1, 0b1111);
    call.require("repeatTimes", merge.repeats, 0, 255);
    size_t lengths[Merge::most_lists], total = 0;
    for (size_t list = 0; list < Merge::most_lists; ++list) {
        total += lengths[list] = merge.used_lists >> list & 1 ? merge.lengths[list] : 0;
        call.require("each of elementLengths", lengths[list], 0, 4095);
    }
    View to = call.view(target);
    for (int64_t repeat = 0; repeat < merge.repeats; ++repeat) {
        int64_t offset = repeat * total * record_size;
        Cargo records;
        for (size_t list = 0; list < Merge::most_lists; ++list) {
            if (lengths[list]) {
                View from = call.view(*merge.lists[list], size_of(1, target.type), record_size);
                records.load(call, from, offset, lengths[list] * record_size);
            }
        }
        Cargo result = merged(records, target.type, lengths, merge.stops_at_first_end, call.unit.special.merged_counts);
        result.unload(call, to, offset, result.size());
    }
}

uint16_t last_merged_count(size_t list) { return Unit::calling_from(ASC_SIM_CALLER).special.merged_counts[list]; }

}  // namespace asc_sim::vector
