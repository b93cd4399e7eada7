// TPipe, and the queues, buffers and pools that it gives UB to. Their state is in the runtime.
#pragma once

#include <tuple>

#include "asc_sim/vector/tensors.h"

namespace AscendC {

struct DataCopyParams;
using TBufHandle = uint8_t*;

// These tune a device's bookkeeping, and change no order.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition source, TPosition target, int32_t depth, auto config = 0>
class TQueBind {
public:
    template <typename T>
    ASC_SIM_FREQUENT LocalTensor<T> AllocTensor() {
        return whole<T>(asc_sim::vector::allocate_tensor(id));
    }

    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor) {
        tensor = AllocTensor<T>();
    }

    template <typename T>
    ASC_SIM_FREQUENT bool EnQue(const LocalTensor<T>& tensor) {
        asc_sim::vector::enqueue(id, tensor.local, type.direction);
        return true;
    }

    template <TPosition from, TPosition to, typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        asc_sim::vector::enqueue(id, tensor.local, asc_sim::vector::direction_of(from, to));
        return true;
    }

    template <typename T>
    ASC_SIM_FREQUENT LocalTensor<T> DeQue() {
        return whole<T>(asc_sim::vector::dequeue(id, type.direction, nullptr));
    }

    template <TPosition from, TPosition to, typename T>
    LocalTensor<T> DeQue() {
        return whole<T>(asc_sim::vector::dequeue(id, asc_sim::vector::direction_of(from, to), nullptr));
    }

    // For a caller that still holds the tensor, and only waits for it.
    void DeQue() { asc_sim::vector::dequeue(id, type.direction, nullptr); }

    template <typename T>
    void DeQue(LocalTensor<T>& tensor) {
        asc_sim::vector::dequeue(id, type.direction, &tensor.local);
    }

    template <typename T>
    ASC_SIM_FREQUENT void FreeTensor(const LocalTensor<T>& tensor) {
        asc_sim::vector::free_tensor(id, tensor.local);
    }

    int32_t GetTensorCountInQue() { return asc_sim::vector::count_queued(id); }
    bool HasTensorInQue() { return GetTensorCountInQue() > 0; }
    bool VacantInQue() { return GetTensorCountInQue() < depth; }
    bool HasIdleBuffer() { return asc_sim::vector::has_free_buffer(id); }
    void FreeAllEvent() { asc_sim::vector::wait_for_freed(id); }

    // A kernel's own pool calls the first, and then the second for each buffer.
    void InitStartBufHandle(TBufHandle, uint8_t count, uint32_t /*size*/) { buffers_to_place_ = count; }

    template <typename Pool>
    void InitBufHandle(Pool* pool, uint32_t number, TBufHandle handle, uint32_t address, uint32_t size) {
        auto places = reinterpret_cast<uint32_t*>(handle);
        places[2 * number] = address;
        places[2 * number + 1] = size;
        if (number + 1 == buffers_to_place_) {
            id = asc_sim::vector::make_queue(id, pool->id, type, buffers_to_place_, 0, places);
        }
    }

    static constexpr TPosition position = target == TPosition::GM ? source : target;
    static constexpr asc_sim::vector::QueueType type{asc_sim::vector::direction_of(source, target), depth};
    asc_sim::vector::QueueId id = 0;

private:
    template <typename T>
    ASC_SIM_PURE static LocalTensor<T> whole(const asc_sim::vector::Local& buffer) {
        return {buffer, buffer.part.size, position};
    }

    uint8_t buffers_to_place_ = 0;
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, config> {};

// A buffer with no order of its own. It has a queue's functions, which do nothing.
template <TPosition position = TPosition::VECCALC>
class TBuf {
public:
    template <typename T>
    LocalTensor<T> Get() {
        return {buffer, buffer.part.size, position};
    }

    template <typename T>
    LocalTensor<T> Get(uint32_t count) {
        return GetWithOffset<T>(count, 0);
    }

    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) {
        return {{buffer.data + offset, buffer.part}, count * asc_sim::vector::element_bits<T> / 8, position};
    }

    template <typename T>
    LocalTensor<T> AllocTensor() {
        return Get<T>();
    }

    template <typename T>
    LocalTensor<T> DeQue() {
        return Get<T>();
    }

    template <typename T>
    void EnQue(const LocalTensor<T>&) {}

    template <typename T>
    void FreeTensor(const LocalTensor<T>&) {}

    void InitStartBufHandle(TBufHandle, uint8_t /*count*/, uint32_t /*size*/) {}

    template <typename Pool>
    void InitBufHandle(Pool*, uint32_t /*number*/, TBufHandle, uint32_t address, uint32_t size) {
        buffer = asc_sim::vector::tensor_at(address, size, is_in_ub(position));
    }

    asc_sim::vector::Local buffer;
};

}  // namespace AscendC

namespace asc_sim::vector {

// What TPipe and TBufPool have in common.
class Pool {
public:
    template <typename Queue, typename = decltype(Queue::type)>
    bool InitBuffer(Queue& queue, int64_t buffers, uint32_t size) {
        static_assert(AscendC::is_in_ub(Queue::position), "asc-dump: this needs the cube unit");
        queue.id = make_queue(queue.id, id, Queue::type, buffers, size, nullptr);
        return true;
    }

    template <AscendC::TPosition position>
    bool InitBuffer(AscendC::TBuf<position>& buffer, uint32_t size) {
        static_assert(AscendC::is_in_ub(position), "asc-dump: this needs the cube unit");
        buffer.buffer = make_buffer(id, size);
        return true;
    }

    template <typename Inner>
    bool InitBufPool(Inner& pool, uint32_t size) {
        pool.id = make_pool(pool.id, id, size, Inner::buffers, 0);
        return true;
    }

    template <typename Inner, typename Shared>
    bool InitBufPool(Inner& pool, uint32_t size, Shared& shared) {
        pool.id = make_pool(pool.id, id, size, Inner::buffers, shared.id);
        return true;
    }

    PoolId id = 0;
};

}  // namespace asc_sim::vector

namespace AscendC {

class TPipe : public asc_sim::vector::Pool {
public:
    TPipe() { Init(); }
    TPipe(const TPipe&) = delete;
    ~TPipe() { Destroy(); }

    void Init() { asc_sim::vector::open_pipe(this); }
    void Destroy() { asc_sim::vector::close_pipe(this, true); }
    void DestroyWithoutPipeAll() { asc_sim::vector::close_pipe(this, false); }
    void Reset() { asc_sim::vector::reset_pool(id); }

    using Pool::InitBuffer;

    // Each tuple is a buffer's address and size.
    template <typename Queue, typename... Addresses, typename... Sizes>
    bool InitBuffer(Queue& queue, const std::tuple<Addresses, Sizes>&... buffers) {
        const uint32_t places[][2] = {{uint32_t(std::get<0>(buffers)), uint32_t(std::get<1>(buffers))}...};
        queue.id = asc_sim::vector::make_queue(queue.id, id, Queue::type, sizeof...(buffers), 0, places[0]);
        return true;
    }

    // A kernel may also write InitBuffer(buffer, 1, size) for a TBuf.
    template <TPosition position>
    bool InitBuffer(TBuf<position>& buffer, int64_t count, uint32_t size) {
        return InitBuffer(buffer, count * size);
    }

    TEventID FetchEventID(HardEvent event) {
        return asc_sim::vector::find_event_id(asc_sim::vector::direction_of(event), false);
    }

    template <HardEvent event>
    TEventID FetchEventID() {
        return FetchEventID(event);
    }

    template <HardEvent event>
    TEventID AllocEventID() {
        return asc_sim::vector::find_event_id(asc_sim::vector::direction_of(event), true);
    }

    template <HardEvent event>
    void ReleaseEventID(TEventID event_id) {
        asc_sim::vector::release_event_id(asc_sim::vector::direction_of(event), event_id);
    }

    uint8_t AllocMutexID() { return asc_sim::vector::allocate_mutex(); }
    void ReleaseMutexID(uint8_t mutex) { asc_sim::vector::release_mutex(mutex); }

    // Global memory to spill tensors to. An amount is a count or DataCopyParams, and an offset counts elements.
    template <typename T>
    void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t /*size*/) {
        spill_space_ = workspace.GetPhyAddr(0);
    }

    template <typename T, typename Amount = DataCopyParams>
    void WriteSpmBuffer(const LocalTensor<T>& tensor, const Amount& amount, int32_t offset = 0) {
        using asc_sim::Pipe, asc_sim::vector::wait_inside_call;
        wait_inside_call({Pipe::V, Pipe::MTE3});
        wait_inside_call({Pipe::MTE2, Pipe::MTE3});
        DataCopy(GlobalTensor<T>(static_cast<T*>(spill_space_) + offset, 0), tensor, amount);
        wait_inside_call({Pipe::MTE3, Pipe::MTE2});
        wait_inside_call({Pipe::MTE3, Pipe::V});
    }

    template <typename T, typename Amount = DataCopyParams>
    void ReadSpmBuffer(const LocalTensor<T>& tensor, const Amount& amount, int32_t offset = 0) {
        using asc_sim::Pipe, asc_sim::vector::wait_inside_call;
        wait_inside_call({Pipe::V, Pipe::MTE2});
        DataCopy(tensor, GlobalTensor<T>(static_cast<T*>(spill_space_) + offset, 0), amount);
        wait_inside_call({Pipe::MTE2, Pipe::V});
        wait_inside_call({Pipe::MTE2, Pipe::MTE3});
    }

private:
    void* spill_space_ = nullptr;
};

template <TPosition position, uint32_t most_buffers = 4>
class TBufPool : public asc_sim::vector::Pool {
public:
    static constexpr uint32_t buffers = most_buffers;

    ~TBufPool() { Reset(); }

    void Reset() {
        if (id) {
            asc_sim::vector::reset_pool(id);
        }
    }
};

template <typename T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& tensor) {
    asc_sim::vector::Local space = asc_sim::vector::spare_space();
    tensor = {space, space.part.size, position};
    return space.part.size;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(asc_sim::vector::current_pipe()); }

namespace AscendC {
using ::GetTPipePtr;
}
