#include "process/fiber.h"

#include <sys/mman.h>

#include <algorithm>

#include "process/pages.h"

namespace asc_sim {

Fiber::Fiber(size_t stack_size, size_t number) : stack_size_(stack_size) {
    char* guard = static_cast<char*>(map_zeros(guard_size + stack_size));
    mprotect(guard, guard_size, PROT_NONE);
    bottom_ = reinterpret_cast<uintptr_t>(guard + guard_size);
    top_ = bottom_ + stack_size - number % 64 * 448;
}

Fiber::Snapshot Fiber::snapshot() const {
    return {context, {reinterpret_cast<char*>(lowest_in_use()), reinterpret_cast<char*>(top_)}};
}

void Fiber::restore(const Snapshot& snapshot) {
    context = snapshot.context;
    std::copy_backward(snapshot.used_stack.begin(), snapshot.used_stack.end(), reinterpret_cast<char*>(top_));
#ifdef ASC_SIM_PORTABLE_FIBERS
    frame_at_switch_ = top_ - snapshot.used_stack.size() + switch_frame_size;
#endif
}

#ifdef ASC_SIM_PORTABLE_FIBERS

void switch_context(Context& from, Context& to) { swapcontext(&from, &to); }

void Fiber::switch_to(Context& other) {
    frame_at_switch_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    swapcontext(&context, &other);
}

uintptr_t Fiber::lowest_in_use() const { return frame_at_switch_ - switch_frame_size; }

void Fiber::restart(void (*entry)()) {
    getcontext(&context);
    context.uc_stack.ss_sp = reinterpret_cast<void*>(bottom_);
    context.uc_stack.ss_size = top_ - bottom_;
    context.uc_link = nullptr;
    makecontext(&context, entry, 0);
}

#else

// asc_sim_switch pushes the registers that a callee must keep, changes stacks, and pops them.
// A new stack is laid out so that the pops return to asc_sim_start, with the entry function in a register.
extern "C" __attribute__((visibility("hidden"))) void asc_sim_switch(void** from, void* to);
extern "C" __attribute__((visibility("hidden"))) void asc_sim_start();

#ifdef __x86_64__
constexpr int saved_words = 7, entry_word = 4, return_word = 6;
asm(R"(
    .pushsection .text
asc_sim_switch:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret

    .cfi_startproc
    .cfi_undefined rip
asc_sim_start:
    call *%rbx
    ud2
    .cfi_endproc
    .popsection
)");
#else
constexpr int saved_words = 20, entry_word = 0, return_word = 11;
asm(R"(
    .pushsection .text
    .balign 4
asc_sim_switch:
    sub sp, sp, #160
    stp x19, x20, [sp, #0];   stp x21, x22, [sp, #16];  stp x23, x24, [sp, #32]
    stp x25, x26, [sp, #48];  stp x27, x28, [sp, #64];  stp x29, x30, [sp, #80]
    stp d8, d9, [sp, #96];    stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    ldp x19, x20, [sp, #0];   ldp x21, x22, [sp, #16];  ldp x23, x24, [sp, #32]
    ldp x25, x26, [sp, #48];  ldp x27, x28, [sp, #64];  ldp x29, x30, [sp, #80]
    ldp d8, d9, [sp, #96];    ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]
    add sp, sp, #160
    ret

    .cfi_startproc
    .cfi_undefined x30
asc_sim_start:
    blr x19
    brk #0
    .cfi_endproc
    .popsection
)");
#endif

void switch_context(Context& from, Context& to) { asc_sim_switch(&from, to); }
void Fiber::switch_to(Context& other) { asc_sim_switch(&context, other); }
uintptr_t Fiber::lowest_in_use() const { return reinterpret_cast<uintptr_t>(context); }

void Fiber::restart(void (*entry)()) {
    auto words = reinterpret_cast<uintptr_t*>(top_) - saved_words;
    std::fill_n(words, saved_words, 0);
    words[entry_word] = reinterpret_cast<uintptr_t>(entry);
    words[return_word] = reinterpret_cast<uintptr_t>(asc_sim_start);
    context = words;
}

#endif

}  // namespace asc_sim
