// The runtime's side of TPipe, its queues and pools, and scalar code's accesses to tensors.
#pragma once

#include "asc_sim/calls/operands.h"
#include "asc_sim/calls/order.h"

#pragma GCC visibility push(default)
namespace asc_sim::vector {

// Both are numbers of the runtime's records. Pool 0 is the TPipe's own, and queue 0 is one without InitBuffer.
using PoolId = uint16_t;
using QueueId = uint16_t;

// Sizes are rounded up to whole blocks.
void open_pipe(void* pipe);
void close_pipe(void* pipe, bool waits_for_all);
void* current_pipe();
void reset_pool(PoolId pool);
PoolId make_pool(PoolId old, PoolId parent, uint64_t size, uint32_t buffers, PoolId shared_with);
Local make_buffer(PoolId pool, uint64_t size);
uint32_t start_of_pool(PoolId pool);

// A number that the kernel keeps with a buffer, whichever tensor of it it uses.
void set_tag(const Local& tensor, int32_t tag);
int32_t get_tag(const Local& tensor);

// All of UB that the TPipe has not handed out.
Local spare_space();

// A static tensor, which the kernel has placed itself.
Local tensor_at(uint64_t offset, uint64_t size, bool is_in_ub);

struct QueueType {
    Direction direction;  // from the pipe that fills a buffer to the one that uses it
    int32_t depth;
};

// The buffers lie at `places`, each an offset and a size, if those are given.
QueueId make_queue(QueueId old, PoolId pool, QueueType type, int64_t buffers, uint64_t size, const uint32_t* places);

Local allocate_tensor(QueueId queue);
void enqueue(QueueId queue, const Local& tensor, const Direction& direction);
void free_tensor(QueueId queue, const Local& tensor);
void wait_for_freed(QueueId queue);

// A queue of depth 0 is told which tensor to take.
Local dequeue(QueueId queue, const Direction& direction, const Local* tensor);

uint32_t count_queued(QueueId queue);
bool has_free_buffer(QueueId queue);

// These come just before scalar code uses an element through a tensor, which the compiler then synchronises.
void note_local_element(const Local& tensor, uint64_t offset, uint32_t size);
void note_global_element(const void* element);

// SetValue for a 4-bit element. It keeps the other half of its byte, which may still be unwritten.
void set_half_byte(const Local& tensor, uint32_t index, uint8_t bits);

// With a null pointer, all of the scalar unit's cache. Otherwise that one line.
void flush_data_cache(const void* line);
void store_past_cache(void* address, const void* value, size_t size);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
