#include "process/origin.h"

#include "process/process.h"

namespace asc_sim {

const char* name_of(Access access) {
    const char* names[] = {"READ", "WRITE", "ATOMIC"};
    return names[int(access)];
}

const char* name_of(Pipe pipe) {
    const char* names[] = {"S", "V", "MTE2", "MTE3"};
    return names[int(pipe)];
}

void add_origin(Event& event, const char* key, const Origin& origin) {
    process.sites.add_addresses(event.open(key, '{').open("calls", '['), origin.site);
    event.close(']');
    if (origin.kind != Origin::host) {
        event.index("block", index_of(origin.block_number, origin.grid_shape));
    }
    if (origin.kind == Origin::thread) {
        event.index("thread", index_of(origin.thread_number, origin.block_shape));
    } else if (origin.kind == Origin::pipe) {
        event.text("pipe", name_of(origin.pipe_name));
    }
    event.close('}');
}

bool Crowd::fits(const Origin& origin) const {
    return blocks_.empty() || (is_same(origin.grid_shape, grid_shape_) && is_same(origin.block_shape, block_shape_));
}

void Crowd::add(const Origin& origin) {
    if (origin.kind == Origin::host) {
        return;
    }
    if (blocks_.empty()) {
        grid_shape_ = origin.grid_shape;
        block_shape_ = origin.block_shape;
        blocks_.resize(volume(grid_shape_));
    }
    blocks_[origin.block_number] = true;
    if (origin.kind == Origin::thread) {
        threads_[origin.thread_number] = true;
    }
}

void Crowd::clear() {
    blocks_.clear();
    threads_.reset();
}

void Crowd::add_to(Event& event) const {
    auto add_list = [&](const char* key, const auto& members, dim3 shape) {
        event.open(key, '[');
        for (size_t number = 0; number < members.size(); ++number) {
            if (members[number]) {
                event.index(nullptr, index_of(number, shape));
            }
        }
        event.close(']');
    };
    add_list("blocks", blocks_, grid_shape_);
    add_list("threads", threads_, block_shape_);
}

}  // namespace asc_sim
