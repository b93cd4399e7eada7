// A case in a file that includes this runs on both chips, unless it has options of its own.
#pragma once

#include "cases.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t N = 64, BYTES = N * sizeof(float);

// Each kernel gets the same two buffers: x holds 0, 1, 2 and so on, and y is unwritten.
#define KERNEL(name) __global__ __vector__ void name(float* x, float* y, bool bug)
#define LAUNCH(name, blocks) name<<<blocks, 0, nullptr>>>(counting(8 * N), output = reserve<float>(8 * N), bug)

inline float* output;

inline float* counting(size_t count) {
    std::vector<float> host(count);
    for (size_t i = 0; i < count; ++i) host[i] = i;
    float* device = reserve<float>(count);
    aclrtMemcpy(device, count * sizeof(float), host.data(), count * sizeof(float), ACL_MEMCPY_HOST_TO_DEVICE);
    return device;
}

template <typename T>
GlobalTensor<T> global(T* data) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data);
    return tensor;
}

template <HardEvent flag>
void wait() {
    TEventID id = GetTPipePtr()->FetchEventID(flag);
    SetFlag<flag>(id);
    WaitFlag<flag>(id);
}

// A TPipe with two tensors that no queue orders.
struct Scratch {
    Scratch() {
        pipe.InitBuffer(first, BYTES);
        pipe.InitBuffer(second, BYTES);
        a = first.Get<float>();
        b = second.Get<float>();
    }

    TPipe pipe;
    TBuf<> first, second;
    LocalTensor<float> a, b;
};
