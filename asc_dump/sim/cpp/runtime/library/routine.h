// One call of a library function. On a device it is many vector calls with barriers between them.
//
// A function makes a `Routine`, loads its sources, says how the vendor's code would use scratch space, and stores its
// results. It needs no scratch space itself, but leaves undefined what a device would overwrite.
#pragma once

#include "library/values.h"

namespace asc_sim::library {

using vector::Unit, vector::View;

// The vendor's code cuts its scratch space into equal slices, one for each intermediate tensor. If they are shorter
// than the source, it works in several rounds.
struct Slices {
    size_t count;
    size_t element_size = sizeof(float);
    bool are_packed = false;  // they lie next to each other at the start, and not spread over all the space
};

class Routine : public vector::Call {
public:
    explicit Routine(Address caller) : Call(Unit::calling_from(caller), Pipe::V) {}
    ~Routine();

    // Indices count elements.
    template <typename Number = double>
    Values<Number> load(const Operand& source, size_t first, size_t count);

    template <typename Number = double>
    Values<Number> load(const Input& source, size_t count);

    template <typename Number>
    void store(const Operand& target, size_t first, const Values<Number>& values);

    // Writes these elements, and leaves them undefined.
    void spoil(const Operand& tensor, size_t first, size_t count);

    // For a source of `elements`. Ends the block if the slices are too small to hold any.
    void use_scratch(const Scratch& scratch, Slices slices, size_t elements);

    // For a function that needs `size` bytes at once.
    void use_scratch(const Scratch& scratch, size_t size);

private:
    char* write_late(const View& view, size_t offset, size_t size);
    Scratch find_scratch(const Scratch& scratch, size_t least);

    bool has_written_ = false;
};

}  // namespace asc_sim::library
