#include "vector/feeds.h"

namespace asc_sim::vector {

Feed::Feed(Call& call, const Argument& argument)
    : call_(call), type_(argument.operand.type), kind_(argument.kind), scalar_(argument.value) {
    if (kind_ == Argument::tensor) {
        view_.emplace(call.view(argument.operand));
    } else if (kind_ == Argument::element) {
        size_t size = size_of(1, type_);
        View view = call.view(argument.operand, size);
        std::memcpy(&scalar_, call.read(view, 0, size), size);
        is_scalar_defined_ = view.is_defined(0, size);
    }
}

Source Feed::read(int64_t offset, size_t count) {
    offset_ = offset;
    if (is_tensor()) {
        return {call_.read(*view_, offset, size_of(count, type_)), type_};
    }
    return kind_ == Argument::none ? Source{} : Source{&scalar_, type_, true};
}

bool Feed::is_defined(size_t first, size_t count) const {
    return is_tensor() ? view_->is_defined(offset_ + size_of(first, type_), size_of(count, type_)) : is_scalar_defined_;
}

size_t Feed::room_from(int64_t offset) const {
    return is_tensor() ? view_->room_from(offset) / size_of(1, type_) : SIZE_MAX;
}

Feeds::Feeds(Call& call, const Arguments& sources) : a(call, sources.a), b(call, sources.b) {
    if (!a.is_tensor() && !b.is_tensor()) {
        call.unit.refuse("form of this call with two scalars", call.pipe);
    }
    if (Unit::is_910b() && (!a.is_tensor() || sources.b.kind == Argument::element)) {
        call.unit.refuse("form of this call whose scalar comes first, or lies in a tensor", call.pipe);
    }
}

void Feeds::pass_on_definedness(const Stretch& target, size_t count, const OperationInfo& operation) const {
    if ((!a.is_tensor() && !a.is_defined(0, 1)) || (!b.is_tensor() && !b.is_defined(0, 1))) {
        return target.view.set_defined(target.offset, size_of(count, target.type), false);
    }
    Stretch result = target, x = (a.is_tensor() ? a : b).stretch(), y = (b.is_tensor() ? b : a).stretch();
    if (operation.is_bitwise) {  // by bytes, since the bits from a Compare may end within an element
        count = size_of(count, target.type);
        result.type = x.type = y.type = Type::uint8;
    }
    vector::pass_on_definedness(result, {x, y, operation.reads_target ? result : x}, count);
}

}  // namespace asc_sim::vector
