// The socket to Python, which gets one JSON object a line. It owns the rings, the limits and all wording.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asc_sim/indices.h"

namespace asc_sim {

struct Settings {
    int socket = -1;
    bool checks = true;
    bool early_return = false;
    uint64_t seed = 0;  // 0 runs blocks and threads in order
};

inline Settings settings;

void open_channel();

// While one of these lives, a request to stop waits, so that it finds no half-written event or table.
class Shield {
public:
    Shield();
    ~Shield();

    // For the signal's handler. If it is true, the signal comes again when the last shield goes.
    static bool defers(int signal);
};

// One event, sent when it goes out of scope. It allocates nothing, since a signal's handler sends events too.
class Event {
public:
    explicit Event(const char* name);
    Event(const Event&) = delete;
    ~Event();

    // A null key makes an item of the list that is open.
    Event& number(const char* key, int64_t value);
    Event& text(const char* key, const char* value);
    Event& index(const char* key, dim3 value);
    Event& open(const char* key, char bracket);
    Event& close(char bracket);

private:
    void begin(const char* key);

    Shield shield_;
    bool needs_comma_ = false;
};

// Waits for Python's yes or no to the last event.
bool answer();

}  // namespace asc_sim
