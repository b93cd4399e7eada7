// The order of a vector function's own accesses to UB.
//
// Its instructions overlap. A later access waits for a store only if a LocalMemBar of their two kinds lies between, or
// if both use one register. A store is taken to wait for earlier loads: the vendor's kernels rely on that throughout.
#pragma once

#include <map>
#include <optional>

#include "asc_sim/calls/register_transfers.h"
#include "memory/buffer.h"

namespace asc_sim::registers {

// Which register an access uses. The simulator takes each variable for a register of its own.
class Variable {
public:
    Variable() = default;  // for scalar code, which uses none
    Variable(const Register* variable) : address_(variable), declared_at_(variable->declared_at) {}
    Variable(const Mask* variable) : address_(variable) {}

    bool is_same_as(Variable other) const {
        return address_ && address_ == other.address_ && declared_at_ == other.declared_at_;
    }

private:
    const void *address_ = nullptr, *declared_at_ = nullptr;
};

// Who makes an access.
struct Accessor {
    MemType kind;
    Site site;
    Variable variable;
};

// Bytes of an earlier store that an access does not wait for.
struct Conflict {
    Accessor store;
    size_t offset, size;
    bool has_other_barrier;  // one of another direction lies between
};

class StoreLog {
public:
    void start_function();
    void add_barrier(MemType earlier, MemType later);
    void add_store(const Buffer& buffer, size_t offset, size_t size, const Accessor& store);

    // The first in a range.
    std::optional<Conflict> find_conflict(const Buffer& buffer, size_t offset, size_t end, const Accessor& access);

private:
    // Stores are numbered on from one function to the next, so that nothing has to be cleared between them.
    using Number = uint32_t;

    struct Store {
        Accessor accessor;
        bool is_loaded_back;  // into its own register. Whatever is stored there next comes after that load
    };

    // Vector stores, or scalar ones.
    struct Kind {
        Number last = 0;
        Number awaited[4] = {};  // by each kind of access: all stores up to this one
    };

    Number last() const { return before_function_ + stores_.size(); }
    Kind& kind_of(MemType store) { return kinds_[store == MemType::SCALAR_STORE]; }
    Number* last_stores_to(const Buffer& buffer);

    std::map<const Buffer*, std::vector<Number>> last_stores_;  // for each byte
    std::vector<Store> stores_;                                 // of the running function
    Number before_function_ = 0, before_barrier_ = 0;
    Extent stored_, stored_since_barrier_;  // addresses. Most accesses lie outside, and need no look-up
    Kind kinds_[2];
};

}  // namespace asc_sim::registers
