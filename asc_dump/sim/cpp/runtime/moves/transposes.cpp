// Transpose and TransDataTo5HD.
#include "asc_sim/calls/moves.h"
#include "moves/cargo.h"
#include "vector/elementwise.h"
#include "vector/scalar_steps.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

constexpr size_t side = 16;  // of a tile, and the length of a list of blocks

void transpose_tile(Call& call, const Operand& target, const Local& source) {
    constexpr size_t element_size = 2;
    call.require_type(target.type, types::of_16_bits, types::of_16_bits);
    Cargo tile(call, call.view(source, element_size), 0, side * block_size);
    tile.picked(transposing(side, side), element_size).unload(call, call.view(target), 0, tile.size());
}

// The vendor documents how much it needs. What it leaves there is undefined.
void use_scratch(Call& call, const Local& scratch, const Images& images, size_t element_size) {
    size_t tiles = images.change == Images::to_channels_last ? images.channels + 2 : 2 * images.channels + 1;
    size_t size = tiles * (element_size == 1 ? 2 * side : side) * block_size;
    use_as_scratch(call, scratch, 1, size);
}

// Scalar code packs the addresses into the table's first block, so a table serves only once.
void read_table(Unit& unit, const Local& table, uint64_t (&addresses)[side]) {
    constexpr size_t size = sizeof(uint64_t);
    constexpr uint64_t packed = ~uint64_t(0) / 0xFF * poison;
    View view(unit, Pipe::S, table, size);
    for (size_t i = 0; i < side; ++i) {
        get_value(unit, view, i * size, &addresses[i], size);
    }
    for (size_t offset = 0; offset < block_size; offset += size) {
        set_value(unit, view, offset, &packed, size);
    }
    view.set_defined(0, block_size, false);
}

std::vector<Local> tensors_of(Unit& unit, const BlockList& list) {
    auto start = static_cast<const char*>(list.start);
    std::vector<Local> tensors(side);
    uint64_t addresses[side];
    if (list.form == BlockList::table) {
        read_table(unit, *static_cast<const Local*>(list.start), addresses);
    } else if (list.form == BlockList::addresses) {
        std::memcpy(addresses, start, sizeof addresses);
    }
    for (size_t i = 0; i < side; ++i) {
        if (list.form == BlockList::tensors) {
            tensors[i] = *reinterpret_cast<const Local*>(start + i * list.pitch);
        } else {  // the low half of an address is its offset in UB, and is all that some kernels keep
            tensors[i].data = unit.unified_buffer().data() + uint32_t(addresses[i]);
        }
    }
    return tensors;
}

}  // namespace

void transpose_tile(const Operand& target, const Local& source) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    transpose_tile(call, target, source);
}

void transpose_images(const Operand& target, const Local& source, const Local& scratch, const Images& images) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    if (images.change == Images::other) {
        call.unit.refuse("such transposeType for a Transpose with TransposeParamsExt", call.pipe);
    }
    if (images.change == Images::none) {
        return;
    }
    if (images.change == Images::as_tile) {
        call.require("hSize", images.height, side, side);
        call.require("wSize", images.width, side, side);
        return transpose_tile(call, target, source);
    }
    call.require_type(target.type, i8 | u8 | (movable_on_910b & ~bf16), of_8_bits | of_16_bits | of_32_bits);
    size_t element_size = size_of(1, target.type), pixels = images.height * images.width;
    call.require("cSize", images.channels, 0, 4095);
    call.require("hSize * wSize", pixels, 0, 4095);
    call.require_multiple("hSize * wSize", pixels, block_size / element_size);
    View to = call.view(target), from = call.view(source, element_size);
    size_t size = images.channels * pixels * element_size;
    if (images.channels > 1 && images.count && pixels) {
        use_scratch(call, scratch, images, element_size);
    }
    for (int64_t image = 0; image < images.count; ++image) {
        Cargo elements(call, from, image * size, size);
        bool is_channel_first = images.change == Images::to_channels_last;
        Cargo::Indices order =
            is_channel_first ? transposing(images.channels, pixels) : transposing(pixels, images.channels);
        elements.picked(order, element_size).unload(call, to, image * size, size);
    }
}

void transpose_blocks(Type type, const BlockList& targets, const BlockList& sources, const BlockSteps& steps) {
    using namespace types;
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    std::vector<Local> target_tensors = tensors_of(unit, targets), source_tensors = tensors_of(unit, sources);
    if (targets.form == BlockList::table) {
        unit.wait_inside_call({Pipe::S, Pipe::V});
    }
    Call call(unit, Pipe::V);
    call.require_type(type, i8 | u8 | (movable_on_910b & ~bf16), of_8_bits | of_16_bits | of_32_bits);
    size_t element_size = size_of(1, type);
    std::vector<View> to, from;
    for (size_t i = 0; i < side && steps.repeats; ++i) {
        to.push_back(call.view(target_tensors[i], element_size));
        from.push_back(call.view(source_tensors[i], element_size));
    }
    bool is_halved = element_size == 1;
    size_t size = is_halved ? block_size / 2 : block_size;
    size_t to_start = is_halved && steps.to_high_half ? size : 0,
           from_start = is_halved && steps.from_high_half ? size : 0;
    Cargo::Indices order = transposing(side, size / element_size);
    for (int64_t repeat = 0; repeat < steps.repeats; ++repeat) {
        int64_t step =
            steps.repeats == 1 ? block_size : repeat * block_size;  // a single repeat takes its strides first
        Cargo rows;
        for (const View& source : from) {
            rows.load(call, source, step * steps.source_stride + from_start, size);
        }
        Cargo columns = rows.picked(order, element_size);
        for (const View& target : to) {
            columns.unload(call, target, step * steps.target_stride + to_start, size);
        }
    }
}

}  // namespace asc_sim::vector
