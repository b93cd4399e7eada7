// What the rewriter turns launches and kernels into, and asc_vf_call.
#pragma once

#include "asc_sim/runtime.h"
#include "asc_sim/types.h"

namespace asc_sim {

// k<<<a, b>>>(x) becomes (Launch(a, b), k(x)), so the compiler picks the overload and converts the arguments.
class Launch {
public:
    Launch(dim3 grid, dim3 block, size_t shared_bytes, void* stream)
        : Launch(Configuration{Configuration::simt, grid, block, shared_bytes, 0, stream}) {}

    template <typename Second = std::nullptr_t, typename Third = int>
    explicit Launch(dim3 grid, Second second = nullptr, Third third = 0) : Launch(read(grid, second, third)) {}

    explicit Launch(Configuration configuration) : configuration_(configuration) { push_configuration(configuration_); }
    Launch(const Launch&) = delete;
    ~Launch() { pop_configuration(); }

private:
    // <<<blocks, shared bytes or nullptr, stream>>> is for a vector kernel, and <<<grid, block, shared bytes>>> is pure
    // SIMT.
    template <typename Second, typename Third>
    static Configuration read(dim3 grid, Second second, Third third) {
        constexpr bool has_stream = std::is_null_pointer_v<Third> || std::is_pointer_v<Third>;
        const void* stream = nullptr;
        if constexpr (has_stream) {
            stream = third;
        }
        if constexpr (std::is_null_pointer_v<Second> || std::is_pointer_v<Second>) {
            return {Configuration::vector, grid, 1, 0, 0, stream};
        } else if constexpr (has_stream) {
            return {Configuration::vector, grid, 1, 0, size_t(second), stream};
        } else {
            return {Configuration::either, grid, dim3(second), size_t(third), dim3(second).x};
        }
    }

    Configuration configuration_;
};

template <typename Lambda>
__attribute__((no_sanitize("thread"))) void call_lambda(void* lambda) {
    (*static_cast<Lambda*>(lambda))();
}

template <typename Lambda>
Closure closure(const Lambda& lambda) {
    return {call_lambda<Lambda>, &lambda, sizeof lambda};
}

// The second overload is for a pointer to void or to an incomplete type.
template <typename T, size_t item_size = sizeof(std::enable_if_t<std::is_object_v<T>, T>)>
Argument argument(const char* name, T* pointer, int) {
    return {name, pointer, {item_size, is_short_vector<T>()}};
}

template <typename T>
Argument argument(const char* name, T* pointer, long) {
    return {name, (const volatile void*)pointer, {}};
}

// For TILING_KEY_IS, which may also stand in `if constexpr`.
constexpr bool tests_key(bool matches) {
    if (!__builtin_is_constant_evaluated()) {
        note_key_test(matches);
    }
    return matches;
}

// The most threads that a kernel can have, as its qualifiers decide.
template <int64_t threads = ASC_SIM_DEFAULT_LAUNCH_BOUND>
constexpr uint32_t bound_by_launch_bounds() {
    static_assert(threads >= 1 && threads <= ASC_SIM_MOST_THREADS, "__launch_bounds__ takes from 1 to 2048 threads");
    return threads;
}

// A thread gets 16, 32, 64 or 128 registers, of a number that is the same for every block.
template <int64_t registers>
constexpr uint32_t bound_by_maxnreg() {
    static_assert(registers >= 1 && registers <= 128, "__maxnreg__ takes from 1 to 128 registers");
    return ASC_SIM_MOST_THREADS / (registers <= 16 ? 1 : registers <= 32 ? 2 : registers <= 64 ? 4 : 8);
}

}  // namespace asc_sim

template <auto function, typename... Arguments>
void asc_vf_call(dim3 threads, Arguments... arguments) {
    asc_sim::vf_call(threads, asc_sim::closure([=]() mutable { function(arguments...); }));
}
