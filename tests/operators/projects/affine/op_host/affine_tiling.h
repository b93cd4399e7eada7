#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(Share)
TILING_DATA_FIELD_DEF(uint32_t, per_block);
END_TILING_DATA_DEF;

// Each field but the first needs padding before it.
BEGIN_TILING_DATA_DEF(AffineTiling)
TILING_DATA_FIELD_DEF(uint8_t, fault);
TILING_DATA_FIELD_DEF_ARR(int16_t, 2, marks);
TILING_DATA_FIELD_DEF_STRUCT(Share, share);
TILING_DATA_FIELD_DEF(float, alpha);
TILING_DATA_FIELD_DEF(size_t, length);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(ShareOp, Share)
REGISTER_TILING_DATA_CLASS(Affine, AffineTiling)
}  // namespace optiling
