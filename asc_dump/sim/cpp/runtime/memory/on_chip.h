// One core's own contents of the on-chip buffers: its UB, and the shared arrays of its SIMT threads.
//
// As on a device, every core sees these at the same addresses. So the buffers hold the running core's bytes, shadow and
// parts, and a core that waits takes those with it.
#pragma once

#include <list>

#include "memory/buffer.h"

namespace asc_sim {

class OnChipMemory {
public:
    // At a block's first use of a buffer, which then holds nothing.
    void claim(Buffer& buffer) {
        buffer.is_claimed = true;
        buffer.parts.clear();
        wipe(buffer, 0);
        claimed_.push_back(&buffer);
    }

    void put_aside() {
        for (Buffer* buffer : claimed_) {
            Contents& contents = aside_.emplace_back();
            contents.bytes.assign(buffer->data(), buffer->data() + buffer->ever_used());
            contents.pages.assign(buffer->pages, buffer->pages + contents.bytes.size() / Page::size + 1);
            contents.parts = buffer->parts;
            contents.defined.reserve(contents.bytes.size());
            contents.defined.copy(0, buffer->defined, 0, contents.bytes.size());
            buffer->is_claimed = false;
        }
    }

    void take_back() {
        for (Buffer* buffer : claimed_) {
            Contents& contents = aside_.front();
            std::copy(contents.bytes.begin(), contents.bytes.end(), buffer->data());
            std::copy(contents.pages.begin(), contents.pages.end(), buffer->pages);
            buffer->parts = contents.parts;
            buffer->defined.copy(0, contents.defined, 0, contents.bytes.size());
            wipe(*buffer, contents.bytes.size());
            buffer->is_claimed = true;
            aside_.pop_front();
        }
    }

    // At the block's end.
    void release() {
        for (Buffer* buffer : claimed_) {
            buffer->is_claimed = false;
        }
        claimed_.clear();
        aside_.clear();
    }

private:
    struct Contents {
        std::vector<char> bytes;
        std::vector<Page> pages;
        std::vector<Part> parts;
        DefinedBytes defined;
    };

    static void wipe(Buffer& buffer, size_t from) {
        buffer.defined.undefine(from, buffer.ever_used() - from);
        std::memset(buffer.data() + from, poison, buffer.ever_used() - from);
    }

    std::vector<Buffer*> claimed_;
    std::list<Contents> aside_;  // for each of those, while the core waits
};

}  // namespace asc_sim
