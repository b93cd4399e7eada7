#include "memory/host_memory.h"

#include <utility>

#include "process/process.h"

namespace asc_sim {

void HostMemory::note_download(uintptr_t to, const Buffer& from, size_t offset, size_t size) {
    note_write(to, size);
    std::shared_ptr<Download> source;
    const Spill* last_spill = nullptr;
    for (size_t at = offset, end = offset + size; (at = from.defined.find(false, at, end - at)) < end;) {
        size_t count = from.defined.find(true, at, end - at) - at;
        if (const Spill* spill = from.spill_at(at); !source || spill != last_spill) {
            Site site = source ? source->copied_at : process.sites.unwound();
            source = std::make_shared<Download>(Download{&from, site, spill ? std::optional(*spill) : std::nullopt});
            last_spill = spill;
        }
        // A vector call makes any value of undefined lanes. `undefined_runs` needs them to be poison.
        std::memset(reinterpret_cast<void*>(to + at - offset), poison, count);
        add({to + at - offset, count, source, int64_t(at)});
        at += count;
    }
}

void HostMemory::note_upload(Buffer& to, size_t offset, uintptr_t from, size_t size) {
    size == to.size ? to.defined.define_all() : to.defined.define(offset, size);
    for (const Run& run : undefined_runs(from, size)) {
        to.defined.undefine(offset + run.start - from, run.size);
    }
}

void HostMemory::note_copy(uintptr_t to, uintptr_t from, size_t size) {
    std::vector<Run> runs = undefined_runs(from, size);
    note_write(to, size);
    for (Run& run : runs) {
        run.start += to - from;
        add(run);
    }
}

void HostMemory::note_write(uintptr_t address, size_t size) {
    for (uintptr_t end = address + size, next; address < end && !pages_.empty(); address = next) {
        next = std::min(end, (address | (page_size - 1)) + 1);
        auto page = pages_.find(address / page_size);
        if (page != pages_.end() && next - address == page_size) {
            pages_.erase(page);
        } else if (page != pages_.end()) {
            for (uintptr_t byte = address; byte < next; ++byte) {
                page->second.is_undefined[byte % page_size] = false;
            }
        }
    }
}

void HostMemory::check_use(uintptr_t address, size_t size, Address caller) {
    std::vector<Run> runs = undefined_runs(address, size);
    if (runs.empty()) {
        return;
    }
    // Unwinding is slow, and a loop may use a million such bytes.
    if (std::exchange(last_caller_, caller) != caller) {
        last_site_ = process.sites.unwound();
    }
    const Run& first = runs[0];
    const Download& source = *first.source;
    Event event = report("undefined on host", {last_site_}, source.spill ? source.spill->copy.site : 0);
    add_origin(event, "download", {source.copied_at});
    add_spill(event, source.spill ? &*source.spill : nullptr);
    add_spot(event, {*source.buffer, first.offset_in_source, size});
}

void HostMemory::add(const Run& run) {
    has_pages_.store(true, relaxed);
    for (uintptr_t address = run.start, end = address + run.size; address < end;) {
        uintptr_t number = address / page_size;
        marks_[number % mark_count].store(true, relaxed);
        HostPage& page = pages_[number];
        page.source = run.source;
        page.offset_in_source = run.offset_in_source + (number * page_size - run.start);
        for (; address < end && address / page_size == number; ++address) {
            page.is_undefined[address % page_size] = true;
        }
    }
}

// No hook sees what a library writes, as fread does, or that memory is given to a new owner. So a run counts only while
// it holds poison. A short one is followed a little past the range, since one byte could be poison by chance.
std::vector<HostMemory::Run> HostMemory::undefined_runs(uintptr_t address, size_t size) {
    constexpr size_t sample = 16;
    std::vector<Run> runs;
    for (uintptr_t end = address + size, next; address < end && !pages_.empty(); address = next) {
        next = std::min(end, (address | (page_size - 1)) + 1);
        auto entry = pages_.find(address / page_size);
        if (entry == pages_.end()) {
            continue;
        }
        const HostPage& page = entry->second;
        auto bytes = reinterpret_cast<const uint8_t*>(address / page_size * page_size);
        for (size_t at = address % page_size, stop = at + (next - address); at < stop;) {
            size_t run_end = at;
            while (run_end < std::max(stop, at + sample) && run_end < page_size && page.is_undefined[run_end]) {
                ++run_end;
            }
            if (run_end > at && std::all_of(bytes + at, bytes + run_end, [](uint8_t byte) { return byte == poison; })) {
                auto start = reinterpret_cast<uintptr_t>(bytes + at);
                runs.push_back({start, std::min(run_end, stop) - at, page.source, page.offset_in_source + int64_t(at)});
            }
            at = std::max(run_end, at + 1);
        }
    }
    return runs;
}

}  // namespace asc_sim
