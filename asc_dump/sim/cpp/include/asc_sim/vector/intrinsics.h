// The compiler's intrinsics and the vendor's inner helpers that tensor kernels call, though neither is documented.
#pragma once

#include "asc_sim/calls/moves.h"
#include "asc_sim/vector/control.h"
#include "asc_sim/vector/copies.h"
#include "asc_sim/vector/core.h"
#include "asc_sim/vector/elementwise.h"

inline int64_t get_block_idx() { return AscendC::GetBlockIdx(); }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
[[noreturn]] inline void trap() { AscendC::Trap(); }

inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) { AscendC::SetVectorMask<half>(high, low); }
inline void set_atomic_none() { AscendC::DisableDmaAtomic(); }

inline void dcci(const volatile void* line, uint64_t is_entire_cache, uint64_t /*target*/ = 0) {
    asc_sim::vector::flush_data_cache(is_entire_cache ? nullptr : const_cast<const void*>(line));
}

namespace asc_sim::vector {

// Its bounds are those of the buffer that the address points into.
template <typename T>
AscendC::LocalTensor<T> tensor_from(T* address) {
    return {Local(reinterpret_cast<char*>(address), {}), 0, AscendC::TPosition::VECCALC};
}

}  // namespace asc_sim::vector

namespace AscendC {

template <typename T>
void DataCopyUB2GMImpl(T* target, T* source, const DataCopyParams& blocks) {
    DataCopy(GlobalTensor<T>(target, 0), asc_sim::vector::tensor_from(source), blocks);
}

template <typename T>
void DataCopyPadGm2UBImpl(T* target, T* source, const DataCopyExtParams& rows, const DataCopyPadExtParams<T>& pad) {
    DataCopyPad(asc_sim::vector::tensor_from(target), GlobalTensor<T>(source, 0), rows, pad);
}

template <typename T>
void DuplicateImpl(T* target, asc_sim::Plain<T> value, int32_t count) {
    Duplicate(asc_sim::vector::tensor_from(target), value, count);
}

struct AscendCUtils {
    static int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }
    static int32_t GetC0Size() { return ONE_BLK_SIZE; }
    static int32_t GetC0Count(int32_t element_size) { return ONE_BLK_SIZE / element_size; }
    static int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }
    static int64_t GetRsvdCnt() { return asc_sim::vector::last_gathered_count(); }
    static void SetOverflow(uint64_t overflows) { SetSaturationFlag<SaturationMode::FLOAT>(overflows != 1); }

    template <typename T, bool sets_mask = true, typename... Words>
    static void SetMask(Words... mask) {
        if (sets_mask) {
            SetVectorMask<T>(mask...);
        }
    }

    template <bool sets_mask = true>
    static void ResetMask() {
        SetMask<half, sets_mask>(FULL_MASK, FULL_MASK);
    }

    template <typename T>
    static void SetMaskCount() {
        set_mask_count();
    }

    template <typename T>
    static void SetMaskNorm() {
        set_mask_norm();
    }
};

// The bits of a value, as another type.
template <typename T, typename Result = uint64_t>
Result GetScalarBitcodeValue(T value) {
    return asc_sim::from_word<Result>(asc_sim::to_word(value));
}

}  // namespace AscendC
