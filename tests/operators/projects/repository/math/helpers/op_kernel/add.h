#pragma once
#include "../inc/constants.h"

template <class T>
__aicore__ inline void AddTo(__gm__ T* total, __gm__ T* part, int64_t length, T factor) {
    for (int64_t i = 0; i < length; ++i) {
        total[i] += FROM_THE_REPOSITORY * factor * part[i];
    }
}
