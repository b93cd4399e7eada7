// The bytes of the host's memory that came from the device undefined. To copy them is fine, and to use them is not.
#pragma once

#include <atomic>
#include <bitset>
#include <memory>
#include <optional>
#include <unordered_map>

#include "memory/buffer.h"

namespace asc_sim {

// Where an undefined byte came from.
struct Download {
    const Buffer* buffer;
    Site copied_at;
    std::optional<Spill> spill;  // the kernel's copy that left it undefined; without one, nothing wrote it
};

class HostMemory {
public:
    // Quick, and safe without the device's lock. If it is false, all of the range is defined.
    bool may_be_undefined(uintptr_t address, size_t size) const {
        return size > page_size ? has_pages_.load(relaxed) : is_marked(address) || is_marked(address + size - 1);
    }

    // These follow a copy that has just been made.
    void note_download(uintptr_t to, const Buffer& from, size_t offset, size_t size);
    void note_upload(Buffer& to, size_t offset, uintptr_t from, size_t size);

    // These come before the access.
    void note_copy(uintptr_t to, uintptr_t from, size_t size);
    void note_write(uintptr_t address, size_t size);
    void check_use(uintptr_t address, size_t size, Address caller);

private:
    static constexpr size_t page_size = 4096, mark_count = 1 << 16;
    static constexpr auto relaxed = std::memory_order_relaxed;

    // A page remembers one source, which is enough for a finding's wording.
    struct HostPage {
        std::bitset<page_size> is_undefined;
        std::shared_ptr<const Download> source;
        int64_t offset_in_source;  // of the page's first byte
    };

    struct Run {
        uintptr_t start;
        size_t size;
        std::shared_ptr<const Download> source;
        int64_t offset_in_source;
    };

    bool is_marked(uintptr_t address) const { return marks_[address / page_size % mark_count].load(relaxed); }
    void add(const Run& run);
    std::vector<Run> undefined_runs(uintptr_t address, size_t size);

    std::unordered_map<uintptr_t, HostPage> pages_;
    std::atomic<bool> has_pages_ = false, marks_[mark_count] = {};
    Address last_caller_ = 0;
    Site last_site_ = 0;
};

}  // namespace asc_sim
