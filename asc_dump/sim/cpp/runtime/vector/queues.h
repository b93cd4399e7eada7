// How a queue orders the pipes that fill and use its buffers.
//
// EnQue and FreeTensor each signal, and DeQue and that buffer's next AllocTensor wait. On the 910B the signal is a flag
// with the lowest free id, which can collide with one that the kernel sets by hand. On the 950 it is the buffer's
// mutex. Either way it covers all of a pipe's work so far, and not only that on this buffer.
#pragma once

#include "vector/unit.h"

namespace asc_sim::vector {

// Takes the flags that FreeTensor has left set.
void wait_for_freed_buffers(Unit& unit, Queue& queue);

// A finding about a buffer of a queue, with the line at which that last changed hands.
Event report_about(const char* kind, const Origin& origin, Unit& unit, const Slot& slot);

}  // namespace asc_sim::vector
