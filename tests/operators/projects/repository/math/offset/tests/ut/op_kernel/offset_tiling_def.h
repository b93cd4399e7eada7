struct OffsetTiling {
    uint32_t length;
};

#define __aicore__
#define GET_TILING_DATA(name, address) OffsetTiling name = *(OffsetTiling*)(address)
