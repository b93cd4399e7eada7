// SyncAll, the barrier for all the blocks of a hybrid kernel.
//
// Blocks run in turn, so a launch goes in rounds. In each, every block's scalar thread runs until it ends or comes to
// SyncAll, where it is put aside. All that one round did is ordered before the next.
#pragma once

#include "asc_sim/runtime.h"

namespace asc_sim::sync_all {

void start_launch();

// The current block's part in this round. False if it failed.
bool run_block(Closure body);

// False if no block waits, and the launch is over.
bool start_next_round();

}  // namespace asc_sim::sync_all
