// Cooperative groups: a block, its tiles, and the active lanes of a warp, as objects.
#pragma once

#include "asc_sim/groups/coalesced_group.h"
#include "asc_sim/groups/thread_block.h"
#include "asc_sim/groups/thread_block_tile.h"
