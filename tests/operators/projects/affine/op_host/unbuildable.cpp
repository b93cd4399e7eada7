// A third operator. It does not compile, which must not stop the other two.
#include "register/op_def_registry.h"

namespace ops {
struct Unbuildable : OpDef {
    matmul_tiling::MatmulApiTiling tiling;
};
OP_ADD(Unbuildable);
}  // namespace ops
