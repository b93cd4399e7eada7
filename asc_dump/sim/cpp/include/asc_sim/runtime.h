// All that the headers ask of the runtime. The other headers give these functions the vendor's names and types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "asc_sim/indices.h"

#pragma GCC visibility push(default)
namespace asc_sim {

// Launches

// A lambda without its type. Each thread calls its own copy, as it has its own copy of a kernel's arguments.
struct Closure {
    void (*call)(void* copy);
    const void* data;
    size_t size;
};

// What is known of the type of a buffer's items.
struct Item {
    size_t size;           // 0 if it is unknown
    bool is_short_vector;  // such as float4, which unlike other structs never has padding
};

// A pointer parameter. Findings call a buffer by its name.
struct Argument {
    const char* name;
    const volatile void* pointer;
    Item item;
};

struct Kernel {
    uint32_t launch_bound;
    bool may_have_pipes;  // it is marked __vector__ or __aicore__
    std::initializer_list<Argument> arguments;
};

// What stands between <<< and >>>. The next kernel that is called takes it.
struct Configuration {
    // A `vector` kernel runs once in each block, as scalar code. It is hybrid if it then starts SIMT threads.
    enum Form { simt, vector, either };

    Form form;  // `either` is <<<a, b, c>>> or <<<a, b>>>, where only the kernel can tell what b means
    dim3 grid;
    dim3 block;
    size_t shared_bytes;
    size_t shared_bytes_if_vector;
    const void* stream = nullptr;
    Closure for_vf = {};  // cpp_kernel may launch a __simt_vf__ function, and each thread then runs this
    uint32_t site = 0;    // of the launch, which the runtime fills in
    bool taken = false;
    Configuration* outer = nullptr;
};

void push_configuration(Configuration& configuration);
void pop_configuration();
void launch(const Kernel& kernel, Closure body);
void vf_call(dim3 threads, Closure body);

// The first statement of a __simt_vf__ function. False if the host called it, and its body must not run.
bool enter_vf(const Kernel& function);

// For TILING_KEY_IS. A launch in which no test is true, and which writes nothing, is a finding.
void note_key_test(bool has_matched);

// Threads

bool on_device();
uint32_t lane();
void barrier();
void fence(bool device_wide);

// Ends this thread with an `exception` finding. On the host it ends the program.
[[noreturn]] void fail(const char* cause);

// The rewriter puts these around each loop and its body, so that lanes meet in the same iteration only.
// An open-ended loop is a `while`, a `do` or a `for (;;)`.
void enter_loop(bool is_open_ended);
void step_loop();
void leave_loop();

// Warps. Each call waits for the active lanes: those that come to it by the same calls, in the same iterations.

uint32_t ballot(bool vote);

// False, with `bits` unchanged, if the source lane is not active.
bool shuffle(uint64_t& bits, uint32_t source_lane);

// Combines the active lanes' bits in tree order, neighbours first.
uint64_t reduce(uint64_t bits, uint64_t (*combine)(uint64_t, uint64_t));

// A barrier for the active lanes in `lanes`. Unlike the functions above, it orders their memory accesses.
void sync_lanes(uint32_t lanes);

// Memory

enum class Space { global, shared, local, other };

struct SharedArray {
    const char* name;
    size_t size;  // 0 for the dynamic one, whose size is given at the launch
    Item item;
    std::initializer_list<size_t> shape;
};

void* declare_shared(const SharedArray& array);
Space space_of(const volatile void* pointer);

// The rewriter puts this after a device function's large arrays. It takes the bytes of all those in scope.
void note_local_arrays(size_t bytes);
void report_index_at_end(size_t length);

// Findings then call a buffer from aclrtMalloc by this name, whatever a kernel's parameter is called.
void name_buffer(const void* buffer, const char* name, size_t item_size);

// After a launch: it is a finding if any byte of this output is undefined.
void expect_written(const void* buffer);

struct Atomic {
    static constexpr size_t widest = 16;

    const char* operation;  // such as "add"
    const char* type;       // as `type_name` gives it
    size_t size;
    bool reads;     // what it stores depends on the old value
    bool can_lock;  // it is how locks are taken, so a plain store may be what it waits for
    void (*compute)(void* new_value, const void* old_value, const void* operands);
};

void update_atomically(const Atomic& atomic, volatile void* address, const void* operands, void* old_value);

// A load that bypasses the core's cache, so that it can poll a flag as a volatile one does.
void load_uncached(const volatile void* address, void* value, size_t size);

// Messages

struct Slot {
    enum Kind : char { integer = 'i', binary32 = 'f', binary64 = 'D', unhandled = 'x', string = 's' };

    Kind kind;
    uint64_t bits;
};

// The body of a function that did not compile. It has no definition, so only a use of that function stops the build.
template <int number>
[[noreturn]] void set_aside();

void print(const char* format, std::initializer_list<Slot> slots);

// Scalar code adds its own message to that of the assert. A SIMT thread discards it.
[[noreturn]] void assert_failed(const char* condition, const char* file, uint32_t line, const char* function,
                                const char* format, std::initializer_list<Slot> slots);

// For cpp_kernel

void describe_parameter(const char* type, size_t size, bool is_pointer);

// Makes `size` bytes of an open file a device buffer.
void* adopt(int descriptor, size_t offset, size_t size);

}  // namespace asc_sim
#pragma GCC visibility pop
