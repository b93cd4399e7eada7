// From registers to UB. transfers.h includes this twice, inside the namespace Reg.

template <typename T = DefaultType, StoreDist distribution = StoreDist::DIST_NORM, typename R,
          typename = decltype(R::REG_NUM)>
void StoreAlign(T* target, const R& source, const MaskReg& mask) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 1, "this mode takes two registers");
    asc_sim::registers::store(target, operand(source), distribution, mask);
}

template <typename T = DefaultType, StoreDist distribution = StoreDist::DIST_NORM, typename R,
          typename = decltype(R::REG_NUM)>
void StoreAlign(T* target, const R& source, AddrReg offset, const MaskReg& mask) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 1, "this mode takes two registers");
    asc_sim::registers::store(after(target, offset.bytes), operand(source), distribution, mask);
}

template <typename T = DefaultType, PostLiteral mode, StoreDist distribution = StoreDist::DIST_NORM, typename R,
          typename = decltype(R::REG_NUM)>
void StoreAlign(T*& target, const R& source, int32_t stride, const MaskReg& mask) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 1, "this mode takes two registers");
    asc_sim::registers::store(stepped<mode>(target, stride * int64_t(sizeof(T))), operand(source), distribution, mask);
}

// From two registers. A device ignores the mask.

template <typename T = DefaultType, StoreDist distribution, typename R, typename = decltype(R::REG_NUM)>
void StoreAlign(T* target, const R& even, const R& odd, const MaskReg&) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 2, "this mode takes one register");
    asc_sim::registers::store(target, operand(even), operand(odd), distribution);
}

template <typename T = DefaultType, StoreDist distribution, typename R, typename = decltype(R::REG_NUM)>
void StoreAlign(T* target, const R& even, const R& odd, AddrReg offset, const MaskReg&) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 2, "this mode takes one register");
    asc_sim::registers::store(after(target, offset.bytes), operand(even), operand(odd), distribution);
}

// Block by block. Both strides count blocks.

template <typename T = DefaultType, DataCopyMode, typename R, typename = decltype(R::REG_NUM)>
void StoreAlign(T* target, const R& source, uint32_t block_stride, const MaskReg& mask) {
    using namespace asc_sim::registers;
    store_blocks(target, operand(source), block_stride, mask);
}

template <typename T = DefaultType, DataCopyMode, PostLiteral mode, typename R, typename = decltype(R::REG_NUM)>
void StoreAlign(T*& target, const R& source, uint32_t block_stride, uint32_t repeat_stride, const MaskReg& mask) {
    using namespace asc_sim::registers;
    store_blocks(stepped<mode>(target, int16_t(repeat_stride) * 32), operand(source), block_stride, mask);
}

// From a mask. The stride counts bytes.

template <typename T, MaskDist distribution = MaskDist::DIST_NORM>
void StoreAlign(T* target, const MaskReg& source, AddrReg offset = {}) {
    using namespace asc_sim::registers;
    asc_sim::registers::store(after(target, offset.bytes), source, distribution);
}

template <typename T, PostLiteral mode, MaskDist distribution = MaskDist::DIST_NORM>
void StoreAlign(T*& target, const MaskReg& source, int32_t stride) {
    using namespace asc_sim::registers;
    asc_sim::registers::store(stepped<mode>(target, stride), source, distribution);
}

// To any address. Each stores as much as it steps on.

template <typename T = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, typename R,
          typename = decltype(R::REG_NUM)>
void StoreUnAlign(T*& target, const R& source, UnalignReg& remainder, uint32_t count) {
    using namespace asc_sim::registers;
    store_unaligned(target, operand(source), &remainder, count * sizeof(T));
    target += count;
}

template <typename T = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, typename R,
          typename = decltype(R::REG_NUM)>
void StoreUnAlign(T* target, const R& source, UnalignReg& remainder, AddrReg offset) {
    using namespace asc_sim::registers;
    store_unaligned(after(target, offset.bytes), operand(source), &remainder, offset.step);
}

template <typename T = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, typename R,
          typename = decltype(R::REG_NUM)>
void StoreUnAlign(T* base, const R& squeezed, UnalignReg& remainder) {
    using namespace asc_sim::registers;
    store_squeezed(base, operand(squeezed), remainder, mode == PostLiteral::POST_MODE_UPDATE);
}

template <typename T>
void StoreUnAlign(T*& target, const MaskReg& source, UnalignReg& remainder) {
    using namespace asc_sim::registers;
    store_unaligned(target, source, remainder, sizeof(T));
    target = after(target, register_size / sizeof(T) / 8);
}

template <typename T, PostLiteral mode = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& target, UnalignReg& remainder, int32_t stride) {
    using namespace asc_sim::registers;
    finish_stores(remainder);
    stepped<mode>(target, stride * int64_t(sizeof(T)));
}

template <typename T>
void StoreUnAlignPost(T*, UnalignReg& remainder, AddrReg = {}) {
    using namespace asc_sim::registers;
    finish_stores(remainder);
}

template <typename T = DefaultType, typename = DefaultType, typename R, typename Indices>
void Scatter(T* base, const R& source, const Indices& indices, const MaskReg& mask) {
    using namespace asc_sim::registers;
    asc_sim::registers::scatter(base, operand(source), operand(indices), mask);
}
