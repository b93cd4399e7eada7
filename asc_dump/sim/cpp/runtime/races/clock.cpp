#include "races/clock.h"

namespace asc_sim {

bool Peers::covers(const Moment& moment) const {
    if (!cores_ || moment.core >= cores_->size()) {
        return false;
    }
    const Progress& known = (*cores_)[moment.core];
    return moment.serial == known.serial ? known.ticks.covers(moment) : moment.serial < known.serial;
}

Ticks Peers::about(uint32_t core, Serial serial) const {
    bool is_known = cores_ && core < cores_->size() && (*cores_)[core].serial == serial;
    return is_known ? (*cores_)[core].ticks : Ticks();
}

Peers Peers::with(uint32_t core, Serial serial, const Ticks& ticks) const {
    std::vector<Progress> cores = cores_ ? *cores_ : std::vector<Progress>();
    cores.resize(std::max<size_t>(cores.size(), core + 1));
    cores[core].join({serial, ticks});
    Peers joined;
    joined.cores_ = std::make_shared<const std::vector<Progress>>(std::move(cores));
    return joined;
}

void Peers::Progress::join(const Progress& other) {
    if (other.serial == serial) {
        ticks.join(other.ticks);
    } else if (other.serial > serial) {
        *this = other;
    }
}

// Where one side knows all that the other does, both end up with one pointer, and their next join is free.
void Peers::join_different(const Peers& other) {
    std::vector<Progress> cores = cores_ ? *cores_ : std::vector<Progress>();
    cores.resize(std::max(cores.size(), other.cores_->size()));
    for (size_t core = 0; core < other.cores_->size(); ++core) {
        cores[core].join((*other.cores_)[core]);
    }
    if (cores == *other.cores_) {
        cores_ = other.cores_;
    } else if (!cores_ || cores != *cores_) {
        cores_ = std::make_shared<const std::vector<Progress>>(std::move(cores));
    }
}

}  // namespace asc_sim
