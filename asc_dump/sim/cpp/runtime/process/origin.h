// Who did something, and where in the program: the host, a SIMT thread, or a pipe of a core.
#pragma once

#include <bitset>
#include <vector>

#include "asc_sim/calls/pipes.h"
#include "process/sites.h"

namespace asc_sim {

enum class Access { read, write, atomic };

constexpr int thread_bits = 11, block_bits = 16;

inline uint32_t volume(dim3 shape) { return shape.x * shape.y * shape.z; }
inline bool is_same(dim3 a, dim3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

inline dim3 index_of(uint32_t number, dim3 shape) {
    return {number % shape.x, number / shape.x % shape.y, number / shape.x / shape.y};
}

struct Origin {
    enum Kind { host, thread, pipe };

    Site site = 0;
    Kind kind = host;
    uint32_t block_number = 0, thread_number = 0;
    Pipe pipe_name = Pipe::S;
    dim3 grid_shape = {}, block_shape = {};
};

const char* name_of(Access access);
const char* name_of(Pipe pipe);

void add_origin(Event& event, const char* key, const Origin& origin);

// The blocks and threads among some origins, which must be of launches of one shape.
class Crowd {
public:
    bool fits(const Origin& origin) const;
    void add(const Origin& origin);
    void clear();

    // Adds the lists "blocks" and "threads".
    void add_to(Event& event) const;

private:
    std::vector<bool> blocks_;
    std::bitset<1 << thread_bits> threads_;
    dim3 grid_shape_, block_shape_;
};

}  // namespace asc_sim
