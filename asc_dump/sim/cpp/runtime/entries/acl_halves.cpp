// AscendCL's conversions between floats and halves, for the host.
#include "acl/acl.h"
#include "vector/numbers.h"

float aclFloat16ToFloat(aclFloat16 value) {
    float result;
    asc_sim::vector::widen(&result, &value, asc_sim::vector::Type::float16, 1);
    return result;
}

aclFloat16 aclFloatToFloat16(float value) {
    aclFloat16 result;
    asc_sim::vector::narrow(&result, asc_sim::vector::Type::float16, &value, 1);
    return result;
}
