#include "process/channel.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <utility>

#include "process/process.h"

namespace asc_sim {
namespace {

void put(char byte) { process.channel.put(byte); }

void put_digits(uint64_t value) {
    if (value >= 10) {
        put_digits(value / 10);
    }
    put('0' + value % 10);
}

// Each byte becomes the character of that number, so text in any encoding arrives as it is.
void put_quoted(const char* text, size_t size) {
    put('"');
    for (size_t i = 0; i < size; ++i) {
        unsigned char byte = text[i];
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

Shield::Shield() {
    count_ = count_ + 1;
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

Shield::~Shield() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    count_ = count_ - 1;
    if (int signal = deferred_signal_; signal && !count_) {
        deferred_signal_ = 0;
        raise(signal);
    }
}

bool Shield::defers(int signal) {
    if (count_) {
        deferred_signal_ = signal;
    }
    return count_;
}

Channel::Channel(const Settings& settings) : socket_(settings.socket) {
    fcntl(socket_, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != settings.parent) {  // it died before the line above
        _exit(EXIT_FAILURE);
    }
}

void Channel::begin_line() {
    unsent_size_ = 0;  // a crash may have cut the last event short
    set_lock(F_WRLCK);
}

void Channel::put(char byte) {
    if (unsent_size_ == sizeof unsent_) {
        send_all();
    }
    unsent_[unsent_size_++] = byte;
}

void Channel::end_line() {
    put('\n');
    send_all();
    set_lock(F_UNLCK);
}

bool Channel::end_line_and_wait_for_answer() {
    put('\n');
    send_all();
    char reply;
    ssize_t count;
    while ((count = read(socket_, &reply, 1)) < 0 && errno == EINTR) {
    }
    if (count != 1) {
        _exit(EXIT_FAILURE);
    }
    set_lock(F_UNLCK);
    return reply == 'y';
}

void Channel::send_all() {
    for (size_t sent = 0; sent < unsent_size_;) {
        ssize_t count = write(socket_, unsent_ + sent, unsent_size_ - sent);
        if (count >= 0) {
            sent += count;
        } else if (errno != EINTR) {
            _exit(EXIT_FAILURE);
        }
    }
    unsent_size_ = 0;
}

void Channel::set_lock(short type) const {
    struct flock whole_file = {};
    whole_file.l_type = type;
    while (is_shared_ && fcntl(socket_, F_SETLKW, &whole_file) < 0 && errno == EINTR) {
    }
}

Event::Event(const char* name) : is_open_(name) {
    if (is_open_) {
        process.channel.begin_line();
        put('{');
        text("event", name);
    }
}

Event::Event(Event&& other) : is_open_(std::exchange(other.is_open_, false)), needs_comma_(other.needs_comma_) {}

Event::~Event() {
    if (is_open_) {
        put('}');
        process.channel.end_line();
    }
}

bool Event::ask() {
    put('}');
    is_open_ = false;
    return process.channel.end_line_and_wait_for_answer();
}

Event& Event::number(const char* key, int64_t value) {
    if (is_open_) {
        begin(key);
        if (value < 0) {
            put('-');
        }
        put_digits(value < 0 ? -uint64_t(value) : value);
    }
    return *this;
}

Event& Event::text(const char* key, const char* value) {
    return is_open_ ? bytes(key, value, std::strlen(value)) : *this;
}

Event& Event::bytes(const char* key, const void* data, size_t size) {
    if (is_open_) {
        begin(key);
        put_quoted(static_cast<const char*>(data), size);
    }
    return *this;
}

Event& Event::index(const char* key, dim3 value) {
    return open(key, '[').number(nullptr, value.x).number(nullptr, value.y).number(nullptr, value.z).close(']');
}

Event& Event::open(const char* key, char bracket) {
    if (is_open_) {
        begin(key);
        put(bracket);
        needs_comma_ = false;
    }
    return *this;
}

Event& Event::close(char bracket) {
    if (is_open_) {
        put(bracket);
        needs_comma_ = true;
    }
    return *this;
}

void Event::begin(const char* key) {
    if (std::exchange(needs_comma_, true)) {
        put(',');
    }
    if (key) {
        put_quoted(key, std::strlen(key));
        put(':');
    }
}

}  // namespace asc_sim
