// One call of a library function. On a device it is many vector calls with barriers between them.
//
// A function makes a `Routine`, loads its sources, says how the vendor's code would use scratch space, and stores its
// results. It needs no scratch space itself, but leaves undefined what a device would overwrite.
#pragma once

#include "library/values.h"
#include "moves/cargo.h"

namespace asc_sim::library {

using vector::Cargo, vector::Unit, vector::View;

// The vendor's code cuts its scratch space into equal slices, one for each intermediate tensor. If they are shorter
// than the source, it works in several rounds.
struct Slices {
    enum Layout {
        spread,  // over all the space
        packed,  // next to each other, at its start
        uneven,  // some hold only masks. Here only the first block counts as written
    };

    size_t count, element_size;
    Layout layout;
};

// Where a function has a PipeBarrier<PIPE_V>. That matters on a 910B whose compiler adds none.
enum class Barriers { none, after_steps, also_first };

// A tensor as a function uses it. Most must start on a block.
struct Tensor : Operand {
    Tensor(const Operand& operand, bool starts_anywhere = false)
        : Operand(operand), alignment(starts_anywhere ? size_of(1, type) : block_size) {}

    size_t alignment;
};

class Routine : public vector::Call {
public:
    explicit Routine(Unit& unit, Barriers barriers = Barriers::after_steps);
    ~Routine();

    // Indices count elements.
    template <typename Number = double>
    Values<Number> load(const Tensor& source, size_t first, size_t count);

    template <typename Number = double>
    Values<Number> load(const Input& source, size_t count);

    template <typename Number>
    void store(const Tensor& target, size_t first, const Values<Number>& values);

    // The values have no gaps between their rows.
    template <typename Number = double>
    Values<Number> load_rows(const Tensor& source, const Grid& grid);
    void store_rows(const Tensor& target, const Grid& grid, const Reals& values);

    // The same for elements that are only moved.
    Cargo load_bytes(const Tensor& source, size_t first, size_t count);
    void store_bytes(const Tensor& target, size_t first, Cargo elements);

    // Writes these elements, and leaves them undefined.
    void spoil(const Tensor& tensor, size_t first, size_t count);

    // For a source of `elements`. Ends the block if the slices are too small to hold any.
    void use_scratch(const Scratch& scratch, Slices slices, size_t elements);

    // For a function that writes the first `size` bytes, whatever room there is. With less than `least`, it cannot
    // start.
    void use_scratch(const Scratch& scratch, size_t size, size_t least = 0);

    // Ends the block unless the grid could lie in UB. `pitch_name` is the vendor's, for a pitch of whole blocks.
    void require_grid(const Grid& grid, Type type, const char* pitch_name = nullptr) const;

    // What it leaves in the 910B's mask, in normal mode. Without a value, it leaves both alone.
    std::optional<__uint128_t> final_mask = ~__uint128_t(0);

private:
    void end_first_step();
    Scratch find_scratch(const Scratch& scratch);
    void require_room(const Scratch& space, size_t least) const;

    Barriers barriers_;
};

// Some of the 910B's functions use an element in scalar code. The compiler synchronises that like any GetValue.
void touch_from_scalar_code(Unit& unit, Access access, const Operand& tensor, size_t count);

}  // namespace asc_sim::library
