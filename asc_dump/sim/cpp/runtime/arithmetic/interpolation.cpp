// BilinearInterpolation: weighted sums of blocks that a table of offsets picks from the source.
#include "vector/elementwise.h"
#include "vector/numbers.h"

namespace asc_sim::vector {

void interpolate(const Operand& target, const Interpolation& interpolation, const Lanes& lanes) {
    constexpr Type type = Type::float16;
    constexpr size_t size = sizeof(uint16_t), per_block = block_size / size, blocks = repeat_size / block_size;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, types::f16, types::f16);
    call.require("hRepeat", interpolation.terms, 1, 255);
    call.require("vRepeat", lanes.repeats, 1, 255);
    View to = call.view(target), source = call.view(interpolation.source, size);
    View offsets = call.view(interpolation.offsets, sizeof(uint32_t)), weights = call.view(interpolation.weights, size);
    if (Unit::is_910b()) {  // it gathers each term there, and spreads each weight over a block
        size_t blocks_per_term = blocks + (interpolation.weighs_each_block ? blocks : 1);
        use_as_scratch(call, interpolation.work, 1, lanes.repeats * interpolation.terms * blocks_per_term * block_size);
    }

    // For `count` lanes that lie in one block.
    auto sum_terms = [&](size_t repeat, size_t lane, size_t count, int64_t place) {
        uint16_t sums[per_block] = {}, products[per_block];
        bool is_defined = true;
        auto read = [&](const View& view, int64_t offset, size_t bytes) {
            const char* data = call.read(view, offset, bytes);
            is_defined &= view.is_defined(offset, bytes);
            return data;
        };
        for (size_t term = repeat * interpolation.terms; term < (repeat + 1) * interpolation.terms; ++term) {
            size_t block = term * blocks + lane / per_block;
            uint32_t offset;
            std::memcpy(&offset, read(offsets, block * sizeof offset, sizeof offset), sizeof offset);
            call.require("an offset's remainder modulo 32", offset % block_size, 0, 0);
            Source values{read(source, offset + lane % per_block * size, count * size), type};
            Source weight{read(weights, (interpolation.weighs_each_block ? block : term) * size, size), type, true};
            compute(Operation::Mul, products, type, values, weight, count);
            compute(Operation::Add, sums, type, {sums, type}, {products, type}, count);
        }
        std::memcpy(call.write(to, place, count * size), sums, count * size);
        to.set_defined(place, count * size, is_defined);
    };
    for (const Run& run : Walk(call, lanes, {&target}, Walk::Joining::within_repeats)) {
        for (size_t done = 0, count; done < run.count; done += count) {
            count = std::min(per_block - (run.lane + done) % per_block, run.count - done);
            sum_terms(run.repeat, run.lane + done, count, run.offset[0] + done * size);
        }
    }
}

}  // namespace asc_sim::vector
