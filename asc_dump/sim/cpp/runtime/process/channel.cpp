#include "process/channel.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace asc_sim {
namespace {

volatile sig_atomic_t shields = 0, deferred_signal = 0;
char unsent[1 << 14];
size_t unsent_size = 0;

void send_all() {
    for (size_t sent = 0; sent < unsent_size;) {
        ssize_t count = write(settings.socket, unsent + sent, unsent_size - sent);
        if (count >= 0) {
            sent += count;
        } else if (errno != EINTR) {
            _exit(EXIT_FAILURE);
        }
    }
    unsent_size = 0;
}

void put(char byte) {
    if (unsent_size == sizeof unsent) {
        send_all();
    }
    unsent[unsent_size++] = byte;
}

void put_digits(uint64_t value) {
    if (value >= 10) {
        put_digits(value / 10);
    }
    put('0' + value % 10);
}

// Each byte becomes the character of that number, so text in any encoding arrives as it is.
void put_quoted(const char* text) {
    put('"');
    for (; *text; ++text) {
        unsigned char byte = *text;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') {
            const char* hex = "0123456789abcdef";
            for (char part : {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]}) {
                put(part);
            }
        } else {
            put(byte);
        }
    }
    put('"');
}

}  // namespace

void open_channel() {
    const char* text = getenv("ASC_SIM_SETTINGS");
    int parent, checks, early_return;
    if (!text ||
        sscanf(text, "%d %d %d %d %" SCNu64, &parent, &settings.socket, &checks, &early_return, &settings.seed) != 5) {
        fputs("this program runs under asc-dump simulate only\n", stderr);
        _exit(EXIT_FAILURE);
    }
    settings.checks = checks;
    settings.early_return = early_return;
    fcntl(settings.socket, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {  // it died before the line above
        _exit(EXIT_FAILURE);
    }
    setvbuf(stdout, nullptr, _IOLBF, 0);
}

Shield::Shield() {
    shields = shields + 1;
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

Shield::~Shield() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    shields = shields - 1;
    if (int signal = deferred_signal; signal && !shields) {
        deferred_signal = 0;
        raise(signal);
    }
}

bool Shield::defers(int signal) {
    if (shields) {
        deferred_signal = signal;
    }
    return shields;
}

Event::Event(const char* name) {
    unsent_size = 0;  // a crash may have cut the last event short
    put('{');
    text("event", name);
}

Event::~Event() {
    put('}');
    put('\n');
    send_all();
}

Event& Event::number(const char* key, int64_t value) {
    begin(key);
    if (value < 0) {
        put('-');
    }
    put_digits(value < 0 ? -uint64_t(value) : value);
    return *this;
}

Event& Event::text(const char* key, const char* value) {
    begin(key);
    put_quoted(value);
    return *this;
}

Event& Event::index(const char* key, dim3 value) {
    return open(key, '[').number(nullptr, value.x).number(nullptr, value.y).number(nullptr, value.z).close(']');
}

Event& Event::open(const char* key, char bracket) {
    begin(key);
    put(bracket);
    needs_comma_ = false;
    return *this;
}

Event& Event::close(char bracket) {
    put(bracket);
    needs_comma_ = true;
    return *this;
}

void Event::begin(const char* key) {
    if (needs_comma_) {
        put(',');
    }
    needs_comma_ = true;
    if (key) {
        put_quoted(key);
        put(':');
    }
}

bool answer() {
    char reply;
    ssize_t count;
    while ((count = read(settings.socket, &reply, 1)) < 0 && errno == EINTR) {
    }
    if (count != 1) {
        _exit(EXIT_FAILURE);
    }
    return reply == 'y';
}

}  // namespace asc_sim
