// DataCopy by slices, and to and from the NZ layout. The vendor makes each of these from plain copies of rows.
#include "asc_sim/calls/shaped_copies.h"

#include "moves/cargo.h"
#include "vector/transfer.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

constexpr int64_t most_axes = 8, most_slice_rows = 1536;

// How many pieces of `width` elements the axis has.
int64_t count_pieces(const Call& call, const SliceAxis& axis, int64_t width) {
    call.require("endIndex", axis.endIndex, axis.startIndex, UINT32_MAX);
    return (int64_t(axis.endIndex) - axis.startIndex + 1 + axis.stride) / (width + axis.stride);
}

// The first element of each row of a slice.
std::vector<int64_t> row_starts(const Call& call, const Slice& slice, int64_t rank, bool has_extents) {
    std::vector<int64_t> starts{slice.axes[0].startIndex};
    int64_t pitch = 1;
    for (int64_t number = 1; number < rank; ++number) {
        const SliceAxis& axis = slice.axes[number];
        pitch *= has_extents ? slice.axes[number - 1].shapeValue : slice.shape[number - 1];
        int64_t pieces = count_pieces(call, axis, 1);
        call.require("the number of rows in a slice", starts.size() * pieces, 1, most_slice_rows);
        std::vector<int64_t> inner = std::exchange(starts, {});
        for (int64_t piece = 0; piece < pieces; ++piece) {
            for (int64_t start : inner) {
                starts.push_back(start + (axis.startIndex + piece * (1 + int64_t(axis.stride))) * pitch);
            }
        }
    }
    return starts;
}

// `move` gets the offsets of each piece in the target and the source, and its size. The source says how many there are.
template <typename Move>
void for_each_piece(const Call& call, Type type, const Slice& to, const Slice& from, int64_t rank, Move move) {
    call.require("dimValue", rank, 1, most_axes);
    call.require("burstLen", from.axes[0].burstLen, 1, UINT16_MAX);
    bool has_extents = from.axes[0].shapeValue;
    std::vector<int64_t> targets = row_starts(call, to, rank, has_extents);
    std::vector<int64_t> sources = row_starts(call, from, rank, has_extents);
    call.require("the number of rows in the source's slice", sources.size(), 1, targets.size());
    int64_t element_size = size_of(1, type), width = from.axes[0].burstLen * block_size / element_size;
    int64_t pieces = count_pieces(call, from.axes[0], width);
    for (size_t row = 0; row < sources.size(); ++row) {
        for (int64_t piece = 0; piece < pieces; ++piece) {
            move((targets[row] + piece * (width + to.axes[0].stride)) * element_size,
                 (sources[row] + piece * (width + from.axes[0].stride)) * element_size, width * element_size);
        }
    }
}

// The tensor from that offset on, which must start on a block as any tensor does.
View view_from(const Call& call, Operand tensor, int64_t offset) {
    tensor.local.data += offset;
    return call.view(tensor);
}

// `move` gets the offsets of each row of each strip in global memory and in UB, and its size.
template <typename Move>
void for_each_strip_row(const Call& call, Type type, const Matrices& matrices, int64_t strip_width, Move move) {
    call.require("ndNum", matrices.count, 0, 4095);
    int64_t element_size = size_of(1, type);
    for (int64_t matrix = 0; matrix < matrices.count; ++matrix) {
        for (int64_t column = 0; column < matrices.columns; column += strip_width) {
            int64_t nd = matrix * matrices.nd_stride + column;
            int64_t nz = matrix * matrices.nz_stride + column / strip_width * matrices.nz_strip_stride;
            for (int64_t row = 0; row < matrices.rows; ++row) {
                move((nd + row * matrices.nd_row_stride) * element_size,
                     (nz + row * matrices.nz_row_stride) * element_size,
                     std::min(strip_width, matrices.columns - column) * element_size);
            }
        }
    }
}

// The vendor's code for this copy does what its manual says in simple cases only. This says where they part.
const char* find_departure(Type type, const Matrices& matrices, int64_t per_block) {
    if (matrices.count > 1 || matrices.nd_stride || matrices.nz_stride) {
        return "adds the strides between matrices once, to every matrix";
    }
    if (matrices.rows > 1 && matrices.nz_row_stride != per_block) {
        return "does not count dstNzNStride in blocks";
    }
    if (matrices.rows > 255 && matrices.nd_row_stride != matrices.columns) {
        return "takes dValue for srcDValue after 255 rows";
    }
    if (type == Type::float32 && matrices.columns > per_block && Unit::is_910b()) {
        return "gives a strip of floats 16 columns";
    }
    return matrices.columns % per_block ? "does not fill up the last strip with zeros" : nullptr;
}

}  // namespace

void copy_slice_in(const Operand& target, const void* source, const Slice& to, const Slice& from, int64_t rank) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::MTE2);
    Transfer transfer(call, source, target.type);
    for_each_piece(call, target.type, to, from, rank, [&](int64_t in_ub, int64_t in_global, size_t size) {
        transfer.load(view_from(call, target, in_ub), 0, in_global, size);
    });
}

void copy_slice_out(void* target, const Operand& source, const Slice& to, const Slice& from, int64_t rank) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::MTE3);
    Transfer transfer(call, target, source.type);
    for_each_piece(call, source.type, to, from, rank, [&](int64_t in_global, int64_t in_ub, size_t size) {
        transfer.store(in_global, view_from(call, source, in_ub), 0, size, false);
    });
}

void copy_to_strips(const Operand& target, const void* source, const Matrices& matrices) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::MTE2);
    call.require_type(target.type, i8 | u8 | movable_on_910b, of_8_bits | of_16_bits | of_32_bits);
    int64_t per_block = block_size / size_of(1, target.type);
    if (const char* departure = find_departure(target.type, matrices, per_block);
        departure && process.settings.checks) {
        report("device departs from manual", call.origin()).text("departure", departure);
    }
    Transfer transfer(call, source, target.type);
    for_each_strip_row(call, target.type, matrices, per_block, [&](int64_t in_global, int64_t in_ub, size_t size) {
        View row = view_from(call, target, in_ub);
        transfer.load(row, 0, in_global, size);
        std::memset(call.write(row, size, block_size - size), 0, block_size - size);
        row.set_defined(size, block_size - size, true);
    });
}

void copy_from_strips(void* target, const Operand& source, const Matrices& matrices) {
    constexpr int64_t strip_width = 16;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::MTE3);
    call.require_type(source.type, types::movable_on_910b, types::of_whole_bytes);
    Transfer transfer(call, target, source.type);
    for_each_strip_row(call, source.type, matrices, strip_width, [&](int64_t in_global, int64_t in_ub, size_t size) {
        transfer.store(in_global, view_from(call, source, in_ub), 0, size, true);
    });
}

}  // namespace asc_sim::vector
