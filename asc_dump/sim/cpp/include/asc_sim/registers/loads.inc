// From UB to registers. transfers.h includes this twice, inside the namespace Reg.

template <typename T = DefaultType, LoadDist distribution = LoadDist::DIST_NORM, typename R,
          typename = decltype(R::REG_NUM)>
void LoadAlign(R& target, T* source, AddrReg offset = {}) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 1, "this mode takes two registers");
    asc_sim::registers::load(operand(target), after(source, offset.bytes), distribution);
}

template <typename T = DefaultType, PostLiteral mode, LoadDist distribution = LoadDist::DIST_NORM, typename R,
          typename = decltype(R::REG_NUM)>
void LoadAlign(R& target, T*& source, int32_t stride) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 1, "this mode takes two registers");
    asc_sim::registers::load(operand(target), stepped<mode>(source, stride * int64_t(sizeof(T))), distribution);
}

// Into two registers.

template <typename T = DefaultType, LoadDist distribution, typename R, typename = decltype(R::REG_NUM)>
void LoadAlign(R& even, R& odd, T* source, AddrReg offset = {}) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 2, "this mode takes one register");
    asc_sim::registers::load(operand(even), operand(odd), after(source, offset.bytes), distribution);
}

template <typename T = DefaultType, PostLiteral mode, LoadDist distribution, typename R,
          typename = decltype(R::REG_NUM)>
void LoadAlign(R& even, R& odd, T*& source, int32_t stride) {
    using namespace asc_sim::registers;
    static_assert(registers_for(distribution) == 2, "this mode takes one register");
    asc_sim::registers::load(operand(even), operand(odd), stepped<mode>(source, stride * int64_t(sizeof(T))),
                             distribution);
}

// Block by block. Both strides count blocks.

template <typename T = DefaultType, DataCopyMode, typename R, typename = decltype(R::REG_NUM)>
void LoadAlign(R& target, T* source, uint32_t block_stride, const MaskReg& mask) {
    using namespace asc_sim::registers;
    load_blocks(operand(target), source, block_stride, mask);
}

template <typename T = DefaultType, DataCopyMode, PostLiteral mode, typename R, typename = decltype(R::REG_NUM)>
void LoadAlign(R& target, T*& source, uint32_t block_stride, uint32_t repeat_stride, const MaskReg& mask) {
    using namespace asc_sim::registers;
    load_blocks(operand(target), stepped<mode>(source, int16_t(repeat_stride) * 32), block_stride, mask);
}

// Into a mask. The stride counts bytes.

template <typename T, MaskDist distribution = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& target, T* source, AddrReg offset = {}) {
    using namespace asc_sim::registers;
    asc_sim::registers::load(target, after(source, offset.bytes), distribution);
}

template <typename T, PostLiteral mode, MaskDist distribution = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& target, T*& source, int32_t stride) {
    using namespace asc_sim::registers;
    asc_sim::registers::load(target, stepped<mode>(source, stride), distribution);
}

// From any address.

template <typename T>
void LoadUnAlignPre(UnalignReg& remainder, T* source, AddrReg offset = {}) {
    using namespace asc_sim::registers;
    prepare_load(remainder, after(source, offset.bytes));
}

template <typename T = DefaultType, typename R, typename = decltype(R::REG_NUM)>
void LoadUnAlign(R& target, UnalignReg& remainder, T* source, AddrReg offset = {}, uint32_t /*unused*/ = 0) {
    using namespace asc_sim::registers;
    load_unaligned(operand(target), &remainder, after(source, offset.bytes), register_size);
}

template <typename T = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, typename R,
          typename = decltype(R::REG_NUM)>
void LoadUnAlign(R& target, UnalignReg& remainder, T*& source, uint32_t stride) {
    using namespace asc_sim::registers;
    load_unaligned(operand(target), &remainder, stepped<mode>(source, stride * sizeof(T)), stride * sizeof(T));
}

// Indices count elements, and offsets bytes.

template <typename = DefaultType, typename T, typename = DefaultType, typename R, typename Indices>
void Gather(R& target, T* base, const Indices& indices, const MaskReg& mask) {
    using namespace asc_sim::registers;
    static_assert(sizeof(typename R::ActualT) == (sizeof(T) == 1 ? 2 : sizeof(T)), "the register's type does not fit");
    asc_sim::registers::gather(operand(target), base, sizeof(T), operand(indices), mask);
}

template <typename T = DefaultType, typename R, typename Offsets>
void GatherB(R& target, T* base, const Offsets& offsets, const MaskReg& mask) {
    using namespace asc_sim::registers;
    gather_blocks(operand(target), base, operand(offsets), mask);
}
