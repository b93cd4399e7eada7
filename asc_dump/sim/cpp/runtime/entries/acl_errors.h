// What aclrtGetLastError and aclGetRecentErrMsg tell. Each host thread has its own.
#pragma once

#include "acl/acl.h"

namespace asc_sim {

struct AclErrors {
    aclError last = ACL_SUCCESS;
    const char* message = nullptr;
};

inline thread_local AclErrors acl_errors;

inline aclError refuse(aclError error, const char* message) {
    acl_errors = {error, message};
    return error;
}

}  // namespace asc_sim
