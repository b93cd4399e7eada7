#include "process/settings.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace asc_sim {
namespace {

// The variable has the form " name=1 other=2".
uint64_t setting(const std::string& name) {
    const char* all = std::getenv("ASC_SIM_SETTINGS");
    const char* entry = all ? std::strstr(all, (" " + name + "=").c_str()) : nullptr;
    if (!entry) {
        std::fputs("this program runs under asc-dump simulate only\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return std::strtoull(std::strchr(entry, '=') + 1, nullptr, 10);
}

}  // namespace

Settings read_settings() {
    Settings settings;
    settings.parent = setting("parent");
    settings.socket = setting("socket");
    settings.checks = setting("checks");
    settings.early_return = setting("early_return");
    settings.auto_sync = setting("auto_sync");
    settings.seed = setting("seed");
    settings.chip.arch = setting("arch");
    settings.chip.vector_cores = setting("vector_cores");
    settings.chip.cube_cores = setting("cube_cores");
    settings.chip.unified_buffer = setting("unified_buffer");
    settings.chip.usable_buffer = setting("usable_buffer");
    settings.chip.most_threads = setting("most_threads");
    return settings;
}

}  // namespace asc_sim
