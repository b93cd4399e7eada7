// The socket to Python, which gets one JSON object a line. Python owns the rings, the limits and all wording.
#pragma once

#include <csignal>
#include <cstddef>
#include <cstdint>

#include "asc_sim/indices.h"
#include "process/settings.h"

namespace asc_sim {

// While one of these lives, a request to stop waits, so that it finds no half-written event or table.
class Shield {
public:
    Shield();
    ~Shield();

    // For the signal's handler. If it is true, the signal comes again when the last shield goes.
    static bool defers(int signal);

private:
    static inline volatile sig_atomic_t count_ = 0, deferred_signal_ = 0;
};

class Channel {
public:
    explicit Channel(const Settings& settings);

    // After a fork, parent and child share the socket. They then take turns, each for an event and its answer.
    void note_fork() { is_shared_ = true; }

    void begin_line();
    void put(char byte);
    void end_line();
    bool end_line_and_wait_for_answer();

private:
    void send_all();
    void set_lock(short type) const;

    int socket_;
    bool is_shared_ = false;
    char unsent_[1 << 14];
    size_t unsent_size_ = 0;
};

// One event, sent when it goes out of scope. It allocates nothing, since a signal's handler sends events too.
class Event {
public:
    // With a null name the event takes fields and sends nothing, which is what the repeat of a finding gets.
    explicit Event(const char* name);
    Event(Event&& other);
    ~Event();

    explicit operator bool() const { return is_open_; }

    // A null key makes an item of the list that is open.
    Event& number(const char* key, int64_t value);
    Event& text(const char* key, const char* value);
    Event& bytes(const char* key, const void* data, size_t size);
    Event& index(const char* key, dim3 value);
    Event& open(const char* key, char bracket);
    Event& close(char bracket);

    // Sends the event now, and waits for Python's yes or no.
    bool ask();

private:
    void begin(const char* key);

    Shield shield_;
    bool is_open_;
    bool needs_comma_ = false;
};

}  // namespace asc_sim
