// ACLRT_LAUNCH_KERNEL. building/launch_headers.py writes each kernel's aclrtlaunch_NAME.h, which calls this.
#pragma once

#include "acl/acl.h"
#include "asc_sim/launch.h"

#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel

namespace asc_sim {

// The host gives each buffer as a pointer of any type, and a struct by its address.
template <typename Parameter, typename Given>
Parameter as_parameter(Given given) {
    if constexpr (std::is_pointer_v<Parameter>) {
        return (Parameter)given;
    } else if constexpr (std::is_pointer_v<Given>) {
        return *given;
    } else {
        return given;
    }
}

template <typename... Parameters, typename... Given>
uint32_t launch_by_acl(void (*kernel)(Parameters...), uint32_t blocks, aclrtStream stream, Given... given) {
    static_assert(sizeof...(Given) == sizeof...(Parameters), "give the blocks, the stream, and the kernel's arguments");
    Launch(blocks, nullptr, stream), kernel(as_parameter<Parameters>(given)...);
    return ACL_SUCCESS;
}

}  // namespace asc_sim
