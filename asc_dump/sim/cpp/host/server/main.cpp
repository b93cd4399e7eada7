// The main function of an operator's host code. It answers each line of standard input with two lines, on the
// descriptor that its argument names: the reply in JSON, and how the call ended, as 0, an exit code or minus a signal.
// Each call runs in a fork, so a crash or a changed global variable does not reach the next one.
#include <execinfo.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "calls.h"

namespace asc_sim::host {
namespace {

int replies;

// The reply is then the addresses of the calls, innermost first: the very instruction, and those that calls return to.
void on_crash(int signal) {
    void* calls[64];
    const int count = backtrace(calls, std::size(calls));
    dprintf(replies, "{\"calls\":[0");
    for (int i = 0; i < count; ++i) {
        dprintf(replies, ",%" PRIuPTR, reinterpret_cast<uintptr_t>(calls[i]));
    }
    dprintf(replies, "]}");
    if (signal == SIGSEGV && gert::Tensor::has_given_null) {
        dprintf(STDERR_FILENO, "note: GetData gave null, as it does for an input without ValueDepend\n");
    }
    raise(signal);
}

void catch_crashes() {
    static char handler_stack[64 << 10];  // the crash may be a stack overflow
    const stack_t stack = {handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = on_crash;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
        sigaction(signal, &action, nullptr);
    }
    void* first;
    backtrace(&first, 1);  // its first call loads a library, which a handler must not do
    const rlimit no_core_file = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
}

int run_in_fork(const std::string& request) {
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dprintf(replies, "%s", answer(request).text.c_str());
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace
}  // namespace asc_sim::host

int main(int, char** arguments) {
    using namespace asc_sim::host;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    replies = std::atoi(arguments[1]);
    std::setvbuf(stdout, nullptr, _IONBF, 0);  // a crash must not lose what was printed
    catch_crashes();
    for (std::string request; std::getline(std::cin, request);) {
        dprintf(replies, "\n%d\n", run_in_fork(request));
    }
}
