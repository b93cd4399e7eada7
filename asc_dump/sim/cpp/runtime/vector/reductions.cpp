// The calls that reduce a tensor to its sum, its largest or its smallest element.
#include "vector/formulas.h"
#include "vector/numbers.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

// Neighbours first, as a device adds the lanes of a repeat and then the repeats. Each sum is rounded to the type.
float sum_as_tree(std::vector<float>& values, Type type) {
    size_t count = values.size();
    for (; count > 1; count = (count + 1) / 2) {
        float* level = values.data();
#pragma omp simd
        for (size_t i = 0; i < count / 2; ++i) {
            level[i] = level[2 * i] + level[2 * i + 1];
        }
        level[count / 2] = count % 2 ? level[count - 1] : 0;
        for (size_t done = 0; type != Type::float32 && done < count / 2; done += chunk_size) {
            uint16_t rounded[chunk_size];
            size_t size = std::min(chunk_size, count / 2 - done);
            narrow(rounded, type, level + done, size);
            widen(level + done, rounded, type, size);
        }
    }
    return count ? values[0] : 0;
}

float extreme_of(const std::vector<float>& values, Reduction kind) {
    float sign = kind == Reduction::max ? 1 : -1, best = -INFINITY;
    int has_nan = 0;
#pragma omp simd reduction(max : best) reduction(| : has_nan)
    for (size_t i = 0; i < values.size(); ++i) {
        best = std::max(best, sign * values[i]);
        has_nan |= values[i] != values[i];
    }
    return has_nan ? NAN : sign * best;
}

}  // namespace

void reduce_all(Reduction kind, const Local& target, const Operand& source, const Local& work, const Lanes& lanes,
                bool gives_index) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    {
        Call call(unit, Pipe::V);
        call.require_type(source.type, types::floats, types::floats);
        size_t size = size_of(1, source.type);
        View from = call.view(source), to = call.view(target, size, size);
        call.view(work, size);
        std::vector<float> values;
        bool is_defined = true;
        for (const Run& run : Walk(call, lanes, {&source}, Walk::Joining::across_repeats, INT32_MAX)) {
            const char* elements = call.read(from, run.offset[0], run.count * size);
            values.resize(values.size() + run.count);
            widen(&values.back() + 1 - run.count, elements, source.type, run.count);
            is_defined &= from.is_defined(run.offset[0], run.count * size);
        }
        float result = kind == Reduction::sum ? sum_as_tree(values, source.type) : extreme_of(values, kind);
        char* place = call.write(to, 0, (1 + gives_index) * size);
        narrow(place, source.type, &result, 1);
        if (gives_index) {
            auto is_result = [&](float value) { return value == result || value != value; };
            uint64_t index = std::find_if(values.begin(), values.end(), is_result) - values.begin();
            std::memcpy(place + size, &index, size);
        }
        to.set_defined(0, (1 + gives_index) * size, is_defined);
    }
    if (Unit::is_910b() || (kind == Reduction::sum && lanes.kind == Lanes::count)) {
        unit.wait_inside_call({Pipe::V, Pipe::S});
    }
}

}  // namespace asc_sim::vector
