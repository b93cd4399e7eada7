#include "process/tallies.h"

#include <unistd.h>

namespace asc_sim {

Event Tallies::report(const char* kind, const Origin& origin, Site rival) {
    Shield shield;
    Tally& tally = tallies_[{kind, origin.site, rival}];
    if (tally.id) {
        if (!tally.crowd.fits(origin)) {
            send(tally);
        }
        ++tally.repeats;
        tally.crowd.add(origin);
        return Event(nullptr);
    }
    tally.id = int64_t(getpid()) << 32 | tallies_.size();  // a forked child's ids must differ from its parent's
    Event event(kind);
    add_origin(event.number("id", tally.id), "origin", origin);
    return event;
}

void Tallies::send() {
    for (auto& [key, tally] : tallies_) {
        send(tally);
    }
}

void Tallies::send(Tally& tally) {
    if (tally.repeats) {
        tally.crowd.add_to(Event("tally").number("id", tally.id).number("repeats", tally.repeats));
        tally.repeats = 0;
        tally.crowd.clear();
    }
}

}  // namespace asc_sim
