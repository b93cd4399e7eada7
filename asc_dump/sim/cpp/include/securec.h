// The checked memory and string functions of the vendor's securec library.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#define EOK 0
using errno_t = int;

inline errno_t memmove_s(void* to, size_t room, const void* from, size_t size) {
    if (!to || !from) {
        return EINVAL;
    }
    if (room == 0 || size > room) {
        return ERANGE;
    }
    std::memmove(to, from, size);
    return EOK;
}

inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t size) {
    return memmove_s(to, room, from, size);
}

inline errno_t memset_s(void* to, size_t room, int value, size_t size) {
    if (!to) {
        return EINVAL;
    }
    std::memset(to, value, size < room ? size : room);
    return room == 0 || size > room ? ERANGE : EOK;
}

inline errno_t strcpy_s(char* to, size_t room, const char* from) {
    return from ? memcpy_s(to, room, from, std::strlen(from) + 1) : EINVAL;
}

inline errno_t strcat_s(char* to, size_t room, const char* from) {
    const size_t used = to ? strnlen(to, room) : 0;
    return strcpy_s(to + used, room - used, from);
}

// These give -1 if the text was cut.
inline int vsnprintf_s(char* to, size_t room, size_t most, const char* format, va_list arguments) {
    const size_t size = most < room ? most + 1 : room;
    const int length = std::vsnprintf(to, size, format, arguments);
    return size_t(length) < size ? length : -1;
}

template <class... Arguments>
int snprintf_s(char* to, size_t room, size_t most, const char* format, Arguments... arguments) {
    const size_t size = most < room ? most + 1 : room;
    const int length = std::snprintf(to, size, format, arguments...);
    return size_t(length) < size ? length : -1;
}

template <class... Arguments>
int sprintf_s(char* to, size_t room, const char* format, Arguments... arguments) {
    return snprintf_s(to, room, room, format, arguments...);
}
