#include "launch/sync_all.h"

#include <map>
#include <utility>

#include "launch/launch.h"
#include "races/checker.h"
#include "races/timeline.h"
#include "simt/scheduler.h"

namespace asc_sim {
namespace {

constexpr uint32_t most_cores = 72;

struct WaitingBlock {
    Thread scalar;
    std::map<Buffer*, std::vector<char>> shared_memory;  // the next block is about to use the same arrays
};

auto& waiting_blocks = *new std::map<uint32_t, WaitingBlock>;
bool is_first_round, have_all_arrived;

}  // namespace

void sync_blocks() {
    if (current) {
        current->address = ASC_SIM_CALLER;
    }
    if (!current || !is_scalar()) {
        fail("SyncAll works only in the scalar part of a hybrid kernel");
    }
    if (volume(asc_sim_grid_shape) > most_cores) {
        fail("SyncAll needs a core for each block at once, and no device has more than 72");
    }
    checker::settle();
    WaitingBlock& block = waiting_blocks[timeline.block];
    for (Buffer* array : shared_arrays) {
        if (array->last_block == block_serial) {
            block.shared_memory[array].assign(array->data(), array->data() + array->size);
        }
    }
    put_scalar_aside(block.scalar);

    if (!have_all_arrived) {
        current->address = ASC_SIM_CALLER;
        fail("SyncAll waits for ever, since another block returned without coming to it");
    }
    for (auto& [array, bytes] : block.shared_memory) {
        claim_shared(*array);
        std::copy(bytes.begin(), bytes.end(), array->data());
        array->written.set(0, bytes.size());
    }
    waiting_blocks.erase(timeline.block);
}

namespace sync_all {

void start_launch() {
    for (auto& [number, block] : waiting_blocks) {  // a launch that failed may have left some
        discard(block.scalar);
    }
    waiting_blocks.clear();
    is_first_round = true;
}

bool run_block(Closure body) {
    if (auto block = waiting_blocks.find(timeline.block); block != waiting_blocks.end()) {
        return resume_scalar(block->second.scalar);
    }
    return !is_first_round || run_scalar(body);
}

bool start_next_round() {
    if (waiting_blocks.empty()) {
        return false;
    }
    is_first_round = false;
    have_all_arrived = waiting_blocks.size() == volume(asc_sim_grid_shape);
    checker::start_launch();
    return true;
}

}  // namespace sync_all
}  // namespace asc_sim
