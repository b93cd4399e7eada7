// The checks on a thread's own variables, and those that -fsanitize=bounds,alignment makes the compiler call.
#include "asc_sim/runtime.h"
#include "entries/accesses.h"

namespace asc_sim {
namespace {

// These are laid out as the compilers pass them to UndefinedBehaviorSanitizer's library.
struct SourcePlace {
    const char* file;
    uint32_t line, column;
};

struct TypeDescription {
    uint16_t kind;
    uint16_t integer_form;  // the lowest bit says that it is signed, and the others give the log of its width
    char name[1];
};

struct BadIndex {
    SourcePlace place;
    const TypeDescription *array, *index;
};

struct BadPointer {
    SourcePlace place;
    const TypeDescription* type;
    uint8_t log_of_alignment;
};

int64_t value_of(uintptr_t bits, const TypeDescription& type) {
    int unused_bits = std::max(0, 64 - (1 << (type.integer_form >> 1)));
    return type.integer_form & 1 ? int64_t(bits << unused_bits) >> unused_bits : int64_t(bits);
}

}  // namespace

// Python knows how large the stack is, since a program can change that.
void note_local_arrays(size_t bytes) {
    Frame* call = current ? current->calls.innermost_call() : nullptr;
    if (!call) {
        return;
    }
    current->calls.address = ASC_SIM_CALLER;
    call->array_bytes = std::min<size_t>(bytes, UINT32_MAX);
    size_t total = 0;
    for (const Frame& frame : current->calls) {
        total += frame.array_bytes;
    }
    report("local arrays", current->origin()).number("bytes", total);
}

void report_index_at_end(size_t length) {
    if (current && process.settings.checks) {
        report("bad index", kernel_thread(ASC_SIM_CALLER).origin()).number("index", length);
        stop_here();
    }
}

#pragma GCC visibility push(default)

extern "C" void __ubsan_handle_out_of_bounds(const BadIndex* bad, uintptr_t index) {
    if (!current || !process.settings.checks) {
        return;
    }
    Origin origin = kernel_thread(ASC_SIM_CALLER).origin();
    if (process.sites.has_mark(origin.site, Sites::only_takes_address)) {
        return;
    }
    if (Event("is address taken").text("file", bad->place.file).number("line", bad->place.line).ask()) {
        process.sites.mark(origin.site, Sites::only_takes_address);
        return;
    }
    report("bad index", origin).text("type", bad->array->name).number("index", value_of(index, *bad->index));
    stop_here();
}

// Where a variable lies on a stack is this compiler's choice, so only the device's buffers are judged.
extern "C" void __ubsan_handle_type_mismatch_v1(const BadPointer* bad, uintptr_t address) {
    const Buffer* buffer = current && process.settings.checks ? device.arena.near(address) : nullptr;
    if (buffer && buffer->holds(address, 1)) {  // else the access itself is about to be reported
        report_misaligned(kernel_thread(ASC_SIM_CALLER), *buffer, address, bad->type->name, 1 << bad->log_of_alignment);
    }
}

#pragma GCC visibility pop

}  // namespace asc_sim
