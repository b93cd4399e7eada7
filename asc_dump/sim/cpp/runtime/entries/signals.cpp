// The start of the process, and its end: by returning, by a crash, or because Python asks it to stop.
#include <cxxabi.h>
#include <pthread.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <typeinfo>

#include "asc_sim/runtime.h"
#include "launch/device.h"

extern __attribute__((weak, visibility("default"))) const char users_main[] asm("main");

namespace asc_sim {
namespace {

constexpr int stop_signal = SIGTERM;

// Sites are not safe to make in a handler, so this gives the addresses themselves.
void report_signal(int signal, uintptr_t address) {
    bool has_overflowed = signal == SIGSEGV && current && current->fiber && current->fiber->guards(address);
    Event event("signal");
    event.number("process", getpid()).number("signal", signal);
    event.number("stack_size", has_overflowed ? current->fiber->stack_size() : 0)
        .open("origin", '{')
        .open("calls", '[');
    current ? current->calls.add_addresses(event) : Sites::add_unwound_addresses(event);
    event.close(']');
    if (current) {
        event.index("block", asc_sim_block_index);
        current->is_scalar() ? event.text("pipe", name_of(Pipe::S)) : event.index("thread", current->index);
    }
    event.close('}');
}

void on_signal(int signal, siginfo_t* details, void*) {
    if (signal == stop_signal && Shield::defers(signal)) {
        return;
    }
    process.tallies.send();
    report_signal(signal, reinterpret_cast<uintptr_t>(details->si_addr));
    // A thread's own record of its calls lacks the very instruction. Unwinding may fail, so it comes after the rest.
    if (current && signal != stop_signal) {
        Event event("unwound");
        Sites::add_unwound_addresses(event.number("process", getpid()).open("calls", '['));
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

void after_fork_in_child() {
    process.channel.note_fork();
    process.tallies.forget();
}

bool start_process() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    Event("start").number("main", process.image.of_call(users_main + 1));
    pthread_atfork(nullptr, [] { process.channel.note_fork(); }, after_fork_in_child);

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
    return true;
}

// The runtime is a library of the program, so this runs before any of the user's constructors.
[[maybe_unused]] const bool has_started = start_process();

__attribute__((destructor)) void end_process() { process.tallies.send(); }

}  // namespace
}  // namespace asc_sim
