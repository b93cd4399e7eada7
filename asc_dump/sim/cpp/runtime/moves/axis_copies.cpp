// The 950's copy of several axes, which can transpose, broadcast and pad on its way into UB.
//
// A device moves it element by element. Here the source is first read in the order of its own strides, and the target
// then written in the order of its own. So each side is checked in rows that are as long as they can be.
#include "asc_sim/calls/shaped_copies.h"
#include "moves/cargo.h"
#include "vector/transfer.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

// All in elements.
struct Axis {
    int64_t size, left_pad, right_pad, source_stride, target_stride;
    int64_t cargo_stride = 0;  // once the source has been read

    int64_t padded_size() const { return left_pad + size + right_pad; }
};

struct Step {
    int64_t count, stride;
};

// Gives `visit` the offset and the length of each row. The steps are in the order of their strides, the smallest first.
template <typename Visit>
void for_each_row(const std::vector<Step>& steps, Visit visit) {
    int64_t length = 1;
    std::vector<int64_t> starts{0};
    for (const Step& step : steps) {
        if (starts.size() == 1 && step.stride == length) {
            length *= step.count;
            continue;
        }
        for (size_t inner = starts.size(), i = inner; i < inner * step.count; ++i) {
            starts.push_back(starts[i - inner] + step.stride);
        }
    }
    for (int64_t start : starts) {
        visit(start, length);
    }
}

void sort_by(std::vector<Axis>& axes, int64_t Axis::* stride) {
    std::stable_sort(axes.begin(), axes.end(), [&](const Axis& a, const Axis& b) { return a.*stride < b.*stride; });
}

// Each element of the source once, however often it is broadcast.
Cargo read_source(Transfer& transfer, std::vector<Axis>& axes, size_t element_size) {
    sort_by(axes, &Axis::source_stride);
    std::vector<Step> steps;
    int64_t count = 1;
    for (Axis& axis : axes) {
        if (axis.source_stride) {
            steps.push_back({axis.size, axis.source_stride});
            axis.cargo_stride = std::exchange(count, count * axis.size);
        }
    }
    Cargo elements;
    for_each_row(steps, [&](int64_t start, int64_t length) {
        elements.load(transfer, start * element_size, length * element_size);
    });
    return elements;
}

// For each element of the target, which one of the source's it is. A pad that is not the nearest one is `filler`.
Cargo::Indices order_of_target(const std::vector<Axis>& axes, bool pads_with_nearest, uint32_t filler) {
    Cargo::Indices order{0};
    for (const Axis& axis : axes) {
        Cargo::Indices inner = std::exchange(order, {});
        for (int64_t place = -axis.left_pad; place < axis.size + axis.right_pad; ++place) {
            int64_t nearest = std::clamp<int64_t>(place, 0, axis.size - 1);
            bool is_filled = nearest != place && !pads_with_nearest;
            for (uint32_t index : inner) {
                order.push_back(is_filled || index == filler ? filler : index + nearest * axis.cargo_stride);
            }
        }
    }
    return order;
}

// Elements that share a place in the target are undefined on a device. That also bounds the work.
void check_extent(const Call& call, const View& target, const std::vector<Axis>& axes, size_t element_size) {
    int64_t extent = 1, count = 1;
    for (const Axis& axis : axes) {
        extent += (axis.padded_size() - 1) * axis.target_stride;
        count = std::min<int64_t>(count * axis.padded_size(), INT32_MAX);
    }
    target.check_bounds(Access::write, 0, extent * element_size);
    call.require("the number of elements for these target strides", count, 1, extent);
}

}  // namespace

void copy_axes_in(const Operand& target, const void* source, const Axes& given) {
    constexpr int64_t most = (1 << 20) - 1;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::MTE2);
    if (Unit::is_910b()) {
        call.unit.refuse("DataCopy with NdDmaParams", call.pipe);
    }
    std::vector<Axis> axes;
    for (size_t i = 0; i < given.rank; ++i) {
        Axis axis{given.sizes[i], given.left_pad == Axes::own_pads ? given.left_pads[i] : given.left_pad,
                  given.right_pad == Axes::own_pads ? given.right_pads[i] : given.right_pad,
                  int64_t(given.source_strides[i]), given.target_strides[i]};
        if (!axis.size) {
            return;
        }
        if (axis.padded_size() > 1) {  // else its strides are never used, and kernels leave anything there
            call.require("loopSize", axis.size, 1, most);
            call.require("loopDstStride", axis.target_stride, 0, most);
            call.require("loopSrcStride", axis.source_stride, 0, (int64_t(1) << 40) - 1);
            axes.push_back(axis);
        }
    }
    size_t element_size = size_of(1, target.type);
    View to = call.view(target, element_size);
    check_extent(call, to, axes, element_size);

    Transfer transfer(call, source, target.type);
    Cargo elements = read_source(transfer, axes, element_size);
    uint32_t filler = elements.size() / element_size;
    elements.append(&given.pad_value.bits, element_size);

    sort_by(axes, &Axis::target_stride);
    Cargo arranged = elements.picked(order_of_target(axes, given.pads_with_nearest, filler), element_size);
    std::vector<Step> steps;
    for (const Axis& axis : axes) {
        steps.push_back({axis.padded_size(), axis.target_stride});
    }
    device.resources.activity.note_scratch_change();
    for_each_row(steps, [&](int64_t start, int64_t length) {
        arranged.unload(call, to, start * element_size, length * element_size);
    });
}

}  // namespace asc_sim::vector
