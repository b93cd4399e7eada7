#include "registers/store_log.h"

namespace asc_sim::registers {
namespace {

constexpr MemType access_kinds[] = {MemType::VEC_STORE, MemType::VEC_LOAD, MemType::SCALAR_STORE, MemType::SCALAR_LOAD};

bool is_scalar(MemType kind) { return kind == MemType::SCALAR_STORE || kind == MemType::SCALAR_LOAD; }
bool is_store(MemType kind) { return kind == MemType::VEC_STORE || kind == MemType::SCALAR_STORE; }

bool includes(MemType named, MemType kind) {
    return named == kind || named == (is_scalar(kind) ? MemType::SCALAR_ALL : MemType::VEC_ALL);
}

}  // namespace

void StoreLog::start_function() {
    if (last() > INT32_MAX) {
        *this = {};
    }
    before_function_ = before_barrier_ = last();
    stores_.clear();
    stored_ = stored_since_barrier_ = {};
    for (Kind& kind : kinds_) {
        std::fill(kind.awaited, std::end(kind.awaited), last());
    }
}

void StoreLog::add_barrier(MemType earlier, MemType later) {
    before_barrier_ = last();
    stored_since_barrier_ = {};
    for (MemType store : {MemType::VEC_STORE, MemType::SCALAR_STORE}) {
        for (MemType access : access_kinds) {
            if (includes(earlier, store) && includes(later, access)) {
                kind_of(store).awaited[int(access)] = last();
            }
        }
    }
}

void StoreLog::add_store(const Buffer& buffer, size_t offset, size_t size, const Accessor& store) {
    stores_.push_back({store, false});
    stored_.add(buffer.start + offset, size);
    stored_since_barrier_.add(buffer.start + offset, size);
    Kind& kind = kind_of(store.kind);
    std::fill_n(last_stores_to(buffer) + offset, size, kind.last = last());
    if (is_scalar(store.kind)) {  // scalar code runs in order
        kind.awaited[int(MemType::SCALAR_STORE)] = kind.awaited[int(MemType::SCALAR_LOAD)] = last();
    }
}

std::optional<Conflict> StoreLog::find_conflict(const Buffer& buffer, size_t offset, size_t end,
                                                const Accessor& access) {
    Number surely_awaited = last();
    for (Kind& kind : kinds_) {
        Number awaited = kind.awaited[int(access.kind)];
        surely_awaited = kind.last > awaited ? std::min(surely_awaited, awaited) : surely_awaited;
        if (!is_store(access.kind)) {  // later stores wait for this load, and so for all that it has waited for
            Number& by_stores = kind.awaited[int(MemType::VEC_STORE)];
            by_stores = std::max(by_stores, awaited);
        }
    }
    const Extent& in_doubt = surely_awaited >= before_barrier_ ? stored_since_barrier_ : stored_;
    if (surely_awaited == last() || !in_doubt.overlaps({buffer.start + offset, buffer.start + end})) {
        return {};
    }
    const Number* numbers = last_stores_to(buffer);
    Number newest = 0;
    for (size_t i = offset; i < end; ++i) {
        newest = std::max(newest, numbers[i]);
    }
    for (size_t next; newest > surely_awaited && offset < end; offset = next) {
        Number number = numbers[offset];
        next = std::find_if(numbers + offset, numbers + end, [&](Number other) { return other != number; }) - numbers;
        if (number <= surely_awaited) {
            continue;
        }
        Store& store = stores_[number - before_function_ - 1];
        if (access.variable.is_same_as(store.accessor.variable)) {
            store.is_loaded_back |= !is_store(access.kind);
        } else if (number > kind_of(store.accessor.kind).awaited[int(access.kind)] &&
                   !(store.is_loaded_back && is_store(access.kind))) {
            store.is_loaded_back |= !is_store(access.kind);  // one finding is enough for a load and its store
            return Conflict{store.accessor, offset, next - offset, number <= before_barrier_};
        }
    }
    return {};
}

StoreLog::Number* StoreLog::last_stores_to(const Buffer& buffer) {
    std::vector<Number>& numbers = last_stores_[&buffer];
    numbers.resize(buffer.capacity);
    return numbers.data();
}

}  // namespace asc_sim::registers
