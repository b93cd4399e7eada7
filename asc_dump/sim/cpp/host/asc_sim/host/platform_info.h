// How inference functions ask about the chip, since their contexts do not tell.
#pragma once

#include "asc_sim/host/registry.h"

namespace fe {

struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
    struct {
        uint32_t ai_core_cnt, vector_core_cnt;
    } soc_info;
};

struct OptionalInfo {
    std::string soc_version;
};

struct PlatformInfoManager {
    static PlatformInfoManager& Instance() {
        static PlatformInfoManager manager;
        return manager;
    }

    ge::graphStatus GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
        const PlatFormInfos& chip = asc_sim::platform();
        info.soc_info = {chip.cube_cores, chip.vector_cores};
        chip.GetPlatformRes("version", "Short_SoC_version", info.str_info.short_soc_version);
        chip.GetPlatformRes("version", "SoC_version", optional.soc_version);
        return ge::GRAPH_SUCCESS;
    }
};

}  // namespace fe
