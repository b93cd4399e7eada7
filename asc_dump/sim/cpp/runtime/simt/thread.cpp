#include "simt/thread.h"

#include <functional>
#include <string_view>

namespace asc_sim {

dim3 asc_sim_thread_index, asc_sim_block_index, asc_sim_block_shape, asc_sim_grid_shape;

Origin Thread::origin_at(Site site) const {
    const Block& block = *actor.block;
    if (is_scalar()) {
        return {site, Origin::pipe, block.number, 0, Pipe::S, asc_sim_grid_shape};
    }
    return {site, Origin::thread, block.number, number, Pipe::V, asc_sim_grid_shape, block.shape};
}

// The user's code is not optimised, so every variable that outlives a statement lies on the stack.
uint64_t Thread::work_out_fingerprint() const {
    const Frame* call = fiber ? calls.innermost_call() : nullptr;
    if (!call) {
        return 0;
    }
    std::string_view stack(reinterpret_cast<const char*>(call->stack_pointer), fiber->top() - call->stack_pointer);
    return (std::hash<std::string_view>()(stack) + calls.address) * (2 * number + 1);
}

}  // namespace asc_sim
