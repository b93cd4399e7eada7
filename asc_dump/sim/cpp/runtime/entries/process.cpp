// The start of the process, and its end: by returning, by a crash, or because Python asks it to stop.
#include <cxxabi.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <typeinfo>

#include "asc_sim/runtime.h"
#include "process/findings.h"
#include "races/timeline.h"

extern __attribute__((weak, visibility("default"))) const char users_main[] asm("main");

namespace asc_sim {
namespace {

constexpr int stop_signal = SIGTERM;

void on_signal(int signal, siginfo_t* details, void*) {
    if (signal == stop_signal && Shield::defers(signal)) {
        return;
    }
    send_tallies();
    {
        auto address = reinterpret_cast<uintptr_t>(details->si_addr);
        bool overflowed = signal == SIGSEGV && current && current->fiber && current->fiber->guards(address);
        Event event("signal");
        add_origin(event.number("signal", signal).number("stack_size", overflowed ? Fiber::stack_size : 0));
    }
    // A thread's own record of its calls lacks the very instruction. Unwinding may fail, so it comes after the rest.
    if (current && signal != stop_signal) {
        Event event("unwound");
        add_unwound_addresses(event.open("calls", '['));
        event.close(']');
    }
    std::fflush(stdout);
    std::signal(signal, SIG_DFL);
    raise(signal);
}

[[noreturn]] void on_uncaught_exception() {
    const std::type_info* type = abi::__cxa_current_exception_type();
    const char* what = "";
    if (!type) {
        fail("std::terminate was called");
    }
    try {
        throw;
    } catch (const std::exception& error) {
        what = error.what();
    } catch (...) {
    }
    char cause[1024];
    const char* name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    std::snprintf(cause, sizeof cause, "uncaught %s%s%s", name ? name : type->name(), *what ? ": " : "", what);
    fail(cause);
}

// The runtime is a library of the program, so this runs before any of the user's constructors.
__attribute__((constructor)) void start_process() {
    open_channel();
    find_image();
    arena.reserve();
    Event("start").number("main", image.of_call(users_main + 1));

    constexpr size_t handler_stack_size = 256 << 10;
    stack_t stack = {};
    stack.ss_sp = map_zeros(stack.ss_size = handler_stack_size);
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigfillset(&action.sa_mask);
    for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, stop_signal}) {
        sigaction(signal, &action, nullptr);
    }
    std::set_terminate(on_uncaught_exception);
}

__attribute__((destructor)) void end_process() { send_tallies(); }

}  // namespace
}  // namespace asc_sim
