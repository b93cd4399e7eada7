// A file of cases is one program, whose arguments are a case's name and, for its faulty twin, `bug`.
// test_cases.py reads the comments: `finds CODE` marks a line that the twin's findings may be on, and one must be.
// `warns CODE` is the same for a warning, `says TEXT` is a part of their messages, and `with OPTIONS` is for the
// command. Each belongs to the next CASE below it.
#pragma once

#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "acl/acl.h"

inline std::map<std::string, void (*)(bool)> cases;
inline bool is_faulty;

#define CASE(name)                                               \
    void run_##name(bool bug);                                   \
    const bool has_##name = (cases[#name] = run_##name, true);   \
    void run_##name([[maybe_unused]] bool bug)

#define EXPECT(...) assert(is_faulty || (__VA_ARGS__))

template <typename T>
T* reserve(size_t count) {
    T* device = nullptr;
    aclrtMalloc(&device, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
    return device;
}

template <typename T>
T* filled(size_t count, T value = {}) {
    T* device = reserve<T>(count);
    std::vector<T> host(count, value);
    aclrtMemcpy(device, count * sizeof(T), host.data(), count * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
    return device;
}

template <typename T>
T at(const T* device, size_t index = 0) {
    T value;
    aclrtSynchronizeDevice();
    aclrtMemcpy(&value, sizeof value, device + index, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
    return value;
}

int main(int argc, char** argv) { cases.at(argv[1])(is_faulty = argc > 2); }
