// The main function of cpp_kernel: it launches one kernel on arguments that Python has put in a file.
#pragma once

#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdlib>
#include <utility>

#include "asc_sim/launch.h"

namespace asc_sim {

// The file holds a Request, an Entry for each argument, a Region for each buffer, and then the data of both.
struct Request {
    uint64_t grid[3], block[3], shared_bytes, regions;
};

// A pointer is `offset` bytes into a region. A value is at `offset` in the file.
struct Entry {
    uint64_t region, offset;
};

struct Region {
    uint64_t offset, size;
};

template <typename T>
void describe() {
    using Item = Plain<std::remove_pointer_t<T>>;
    if constexpr (std::is_enum_v<Item>) {
        describe_parameter(type_name<std::underlying_type_t<Item>>(), sizeof(Item), std::is_pointer_v<T>);
    } else {
        describe_parameter(type_name<Item>(), size_of<Item>(), std::is_pointer_v<T>);
    }
}

template <typename T>
T unpack(char* file, char** buffers, Entry entry) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(buffers[entry.region] + entry.offset);
    } else {
        return *reinterpret_cast<T*>(file + entry.offset);
    }
}

template <typename... Parameters>
void launch_with(const Request& request, void (*kernel)(Parameters...), std::decay_t<Parameters>... arguments) {
    dim3 grid(request.grid[0], request.grid[1], request.grid[2]);
    dim3 block(request.block[0], request.block[1], request.block[2]);
    auto form = block.x * block.y * block.z == 1 ? Configuration::either : Configuration::simt;
    auto body = [=]() mutable { kernel(arguments...); };
    Configuration configuration{form, grid, block, request.shared_bytes, request.shared_bytes};
    configuration.for_vf = closure(body);
    Launch pending(configuration);
    body();
}

template <typename... Parameters, size_t... positions>
void drive(int descriptor, void (*kernel)(Parameters...), std::index_sequence<positions...>) {
    struct stat status;
    fstat(descriptor, &status);
    auto file = static_cast<char*>(mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, descriptor, 0));
    auto request = reinterpret_cast<Request*>(file);
    auto entries = reinterpret_cast<Entry*>(request + 1);
    auto regions = reinterpret_cast<Region*>(entries + sizeof...(Parameters));
    char* buffers[sizeof...(Parameters) + 1] = {};  // the one after the last region stays null, for None
    for (size_t i = 0; i < request->regions; ++i) {
        buffers[i] = static_cast<char*>(adopt(descriptor, regions[i].offset, regions[i].size));
    }
    launch_with(*request, kernel, unpack<std::decay_t<Parameters>>(file, buffers, entries[positions])...);
}

// With no argument it describes the kernel's parameters. Else the argument is the file's descriptor.
template <typename... Parameters>
int drive(int argc, char** argv, void (*kernel)(Parameters...)) {
    if (argc < 2) {
        (describe<std::decay_t<Parameters>>(), ...);
    } else {
        drive(std::atoi(argv[1]), kernel, std::index_sequence_for<Parameters...>());
    }
    return 0;
}

}  // namespace asc_sim
