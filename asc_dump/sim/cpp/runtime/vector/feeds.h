// The sources of a call that takes two, of which one may be a scalar.
#pragma once

#include "vector/elementwise.h"
#include "vector/numbers.h"

namespace asc_sim::vector {

// One source of a call, as the call goes from run to run.
class Feed {
public:
    Feed(Call& call, const Argument& argument);

    bool is_tensor() const { return kind_ == Argument::tensor; }

    // Moves on to a run. The next two functions are about that run.
    Source read(int64_t offset, size_t count);
    bool is_defined(size_t first, size_t count) const;
    Stretch stretch() const { return {*view_, type_, offset_}; }  // only for a tensor

    // How many elements from `offset` on lie within the tensor's part. A scalar has no end.
    size_t room_from(int64_t offset) const;

private:
    Call& call_;
    Type type_;
    Argument::Kind kind_;
    std::optional<View> view_;
    int64_t offset_ = 0;
    Scalar scalar_;
    bool is_scalar_defined_ = true;
};

struct Feeds {
    // Ends the block if the chip has no such form of the call.
    Feeds(Call& call, const Arguments& sources);

    void pass_on_definedness(const Stretch& target, size_t count, const OperationInfo& operation = {}) const;

    Feed a, b;
};

}  // namespace asc_sim::vector
