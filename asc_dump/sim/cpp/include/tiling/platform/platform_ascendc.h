// The cores and memories of the simulated chip, as tiling code asks for them.
#pragma once

#include <cstdint>
#include <string>

#ifndef ASC_SIM_HOST_CODE
#include "acl/acl.h"
#endif

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF,
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    NpuArch arch = NpuArch::DAV_RESV;
    uint32_t vector_cores = 0, cube_cores = 0;
    uint64_t usable_buffer = 0;  // bytes of UB

    bool is_950() const { return arch == NpuArch::DAV_3510; }

    // On a 910B, the sizes of UB and L1 that this class gives include a reserve. PlatformAscendC takes it off.
    uint64_t reserve() const { return is_950() ? 0 : 256; }

    uint32_t GetCoreNum() const { return vector_cores; }
    uint32_t GetCoreNumByType(const std::string& type) const {
        return type == "VectorCore" || type == "MIX_AIV" ? vector_cores : cube_cores;
    }

    void GetLocalMemSize(LocalMemType memory, uint64_t& size) const {
        constexpr uint64_t KiB = 1 << 10, MiB = 1 << 20, GiB = 1 << 30;
        switch (memory) {
            case LocalMemType::L0_A:
            case LocalMemType::L0_B: size = 64 * KiB; break;
            case LocalMemType::L0_C: size = (is_950() ? 256 : 128) * KiB; break;
            case LocalMemType::L1: size = 512 * KiB; break;
            case LocalMemType::L2: size = (is_950() ? 128 : 192) * MiB; break;
            case LocalMemType::UB: size = usable_buffer + reserve(); break;
            case LocalMemType::HBM: size = (is_950() ? 128 : 64) * GiB; break;
            default: size = 0;
        }
    }

    // An entry of the vendor's file about the chip. False for one that is not known here.
    bool GetPlatformRes(const std::string& /*section*/, const std::string& key, std::string& value) const {
        if (key == "Short_SoC_version") {
            value = is_950() ? "Ascend950" : "Ascend910B";
        } else if (key == "SoC_version") {
            value = is_950() ? "Ascend950PR_9599" : "Ascend910B1";
        } else if (key == "NpuArch") {
            value = std::to_string(uint32_t(arch));
        } else if (key == "vector_core_cnt") {
            value = std::to_string(vector_cores);
        } else if (key == "ai_core_cnt" || key == "cube_core_cnt") {
            value = std::to_string(cube_cores);
        } else if (key == "ub_size") {
            value = std::to_string(usable_buffer + reserve());
        } else if (key == "ubblock_size") {
            value = "32";
        } else {
            return false;
        }
        return true;
    }

    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
        return GetPlatformRes(section, key, value);
    }
};

}  // namespace fe

namespace asc_sim {

#ifdef ASC_SIM_HOST_CODE
// The server fills it in before each call of an operator's host code.
inline fe::PlatFormInfos& platform() {
    static fe::PlatFormInfos chip;
    return chip;
}
#else
inline fe::PlatFormInfos& platform() {
    auto count = [](aclrtDevAttr cores) {
        int64_t value = 0;
        aclrtGetDeviceInfo(0, cores, &value);
        return uint32_t(value);
    };
    static fe::PlatFormInfos chip{NpuArch(__NPU_ARCH__), count(ACL_DEV_ATTR_VECTOR_CORE_NUM),
                                  count(ACL_DEV_ATTR_CUBE_CORE_NUM), ASC_SIM_USABLE_BUFFER};
    return chip;
}
#endif

}  // namespace asc_sim

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_55,
    ASCEND310 = 8,
    ASCEND910_93 = 11,
    MC62 = 17,
    KIRINX90 = 19,
    KIRIN9030,
    ASCEND350 = 22,
    RESERVED_VERSION = 99999,
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* chip) : chip_(chip) {}

    NpuArch GetCurNpuArch() const { return chip_->arch; }
    SocVersion GetSocVersion() const { return chip_->is_950() ? SocVersion::ASCEND950 : SocVersion::ASCEND910B; }

    uint32_t GetCoreNum() const { return chip_->vector_cores; }
    uint32_t GetCoreNumAiv() const { return chip_->vector_cores; }
    uint32_t GetCoreNumAic() const { return chip_->cube_cores; }
    uint32_t GetCoreNumVector() const { return 0; }  // only a 310P has such cores
    uint32_t GetVecRegLen() const { return chip_->is_950() ? 256 : 0; }
    uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }

    void ReserveLocalMemory(ReservedSize size) { reserved_ = (8 << 10) << int(size); }

    void GetCoreMemSize(CoreMemType memory, uint64_t& size) const {
        chip_->GetLocalMemSize(fe::LocalMemType(memory), size);
        switch (memory) {
            case CoreMemType::UB: size -= chip_->reserve() + reserved_; break;
            case CoreMemType::L1: size -= chip_->reserve(); break;
            case CoreMemType::FB: size = chip_->is_950() ? 4096 : 2048; break;
            case CoreMemType::BT: size = chip_->is_950() ? 4096 : 1024; break;
            default: break;
        }
    }

    // The blocks for `slices` pieces of work, where a block is one cube core with its vector cores.
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        if (cube_cores == 0 || cube_cores > vector_cores) {
            return slices;
        }
        const uint32_t per_block = vector_cores / cube_cores, blocks = (slices + per_block - 1) / per_block;
        return per_block == 2 && blocks > cube_cores ? 0 : blocks;
    }

    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        return CalcTschNumBlocks(slices, cube_cores, vector_cores);
    }

private:
    fe::PlatFormInfos* chip_;
    uint64_t reserved_ = 0;
};

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* /*chip*/ = nullptr) {
        static PlatformAscendC platform(&asc_sim::platform());
        return &platform;
    }
};

}  // namespace platform_ascendc
