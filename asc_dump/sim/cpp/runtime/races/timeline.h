// Which block and which threads each stamp of a launch belongs to.
#pragma once

#include <algorithm>
#include <vector>

#include "races/clock.h"

namespace asc_sim {

class Timeline {
public:
    // Epochs in a row that belong to one set of threads. Each asc_vf_call starts a new phase, and so does a block
    // that goes on after others have run.
    struct Phase {
        Epoch first;
        Serial serial;
        dim3 shape;
        Tick tick;  // of the asc_vf_call, on pipe V
    };

    void start_launch(dim3 grid) {
        grid_ = grid;
        blocks_.clear();
        phases_.clear();
        last_epoch_ = 0;
    }

    Serial add_block(uint32_t number, uint32_t core) {
        blocks_.push_back({number, core});
        return blocks_.size() - 1;
    }

    Epoch last_epoch() const { return last_epoch_; }

    // One more in the last phase.
    Epoch add_epoch() { return ++last_epoch_; }

    Epoch add_phase(Serial serial, dim3 shape, Tick tick) {
        phases_.push_back({add_epoch(), serial, shape, tick});
        return last_epoch_;
    }

    const Phase& phase_of(Epoch epoch) const {
        auto precedes = [](Epoch epoch, const Phase& phase) { return epoch < phase.first; };
        return *(std::upper_bound(phases_.begin(), phases_.end(), epoch, precedes) - 1);
    }

    // To the pipes, all that the threads of one asc_vf_call do is one call on pipe V.
    Moment moment_of(Stamp stamp) const {
        if (stamp.is_pipe()) {
            return {stamp.serial(), blocks_[stamp.serial()].core, stamp.pipe(), stamp.tick(), stamp.is_raw()};
        }
        const Phase& phase = phase_of(stamp.epoch());
        return {phase.serial, blocks_[phase.serial].core, Pipe::V, phase.tick};
    }

    Origin origin_of(Stamp stamp) const {
        if (stamp.is_pipe()) {
            return {stamp.site(), Origin::pipe, blocks_[stamp.serial()].number, 0, stamp.pipe(), grid_};
        }
        const Phase& phase = phase_of(stamp.epoch());
        return {stamp.site(), Origin::thread, blocks_[phase.serial].number, stamp.thread(), Pipe::V,
                grid_,        phase.shape};
    }

private:
    struct StartedBlock {
        uint32_t number, core;
    };

    dim3 grid_;
    std::vector<StartedBlock> blocks_;  // by serial
    std::vector<Phase> phases_;
    Epoch last_epoch_ = 0;
};

}  // namespace asc_sim
