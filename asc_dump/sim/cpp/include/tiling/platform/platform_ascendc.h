// How many cores the simulated device has: those of an Ascend 950.
#pragma once

#include <cstdint>

#include "acl/acl.h"

namespace platform_ascendc {

class PlatformAscendC {
public:
    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    uint32_t GetCoreNumAic() const { return count(ACL_DEV_ATTR_CUBE_CORE_NUM); }
    uint32_t GetCoreNumAiv() const { return count(ACL_DEV_ATTR_VECTOR_CORE_NUM); }

private:
    static uint32_t count(aclrtDevAttr cores) {
        int64_t value = 0;
        aclrtGetDeviceInfo(0, cores, &value);
        return value;
    }
};

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* /*chip*/ = nullptr) {
        static PlatformAscendC platform;
        return &platform;
    }
};

}  // namespace platform_ascendc
