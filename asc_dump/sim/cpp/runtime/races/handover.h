// Which accesses a fence and a flag have handed from one thread to another.
//
// What a thread knows is a node in a graph that only grows. A fence adds a node for the thread's accesses so far.
// Setting a flag leaves the thread's node in that cell, and polling the flag joins it to the reader's. An access has
// been handed over if a fence that covers it can be reached from the reader's node.
#pragma once

#include "simt/thread.h"

namespace asc_sim::handover {

// `unknown` if the graph is full, or the answer would take too long to find. A launch's time stays linear that way.
enum class Cover { none, block_fence, device_fence, unknown };

void reset();

Knowledge fence(Knowledge known, Stamp fenced_before, bool device_wide);
Knowledge join(Knowledge a, Knowledge b);

// A new node even if one part is 0, so that to reach it is to have polled the one cell that holds it.
Knowledge publish(Knowledge a, Knowledge b);

// The questions take what the whole block knows too, though the thread knows it, since its answers are kept longer.
Cover cover(Knowledge block_knows, Knowledge thread_knows, Stamp earlier);
bool reaches(Knowledge block_knows, Knowledge thread_knows, Knowledge published);

}  // namespace asc_sim::handover
