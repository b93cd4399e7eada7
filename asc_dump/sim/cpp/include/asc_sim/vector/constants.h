// The sizes and limits that the vendor's headers name, and that kernels use.
//
// Their types are the vendor's, since those decide overloads and narrowing. A name that only one chip has is absent on
// the other, where a kernel may declare its own.
#pragma once

#include <cstdint>

namespace AscendC {

// Blocks and repeats
inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256, DEFAULT_C0_SIZE = 32;
inline constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_REDUCE_DST_REP_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4,
                         ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr int32_t MIN_REPEAT_TIMES = 0, MAX_REPEAT_TIMES = 255;
inline constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
inline constexpr uint16_t MAX_HALF_MASK_LEN = 64;

// Elements
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8, HALF_FACTOR = 2, DOUBLE_FACTOR = 2;
inline constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4;
inline constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64;
inline constexpr uint32_t MAX_REPEAT_HALF_SIZE = 255 * 128, MAX_REPEAT_FLOAT_SIZE = 255 * 64;
inline constexpr uint32_t F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000, F32_NAN = 0x7FC00000;

// Single calls
inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr uint32_t BRCB_BROADCAST_NUMBER = 8, BRCB_MAX_REPEAT_SIZE = 255 * 8;
inline constexpr uint32_t REDUCEV2_MODE_ONE = 1, REDUCEV2_MODE_TWO = 2, REDUCEV2_MODE_THREE = 3,
                          REDUCEV2_MODE_SEVEN = 7;
inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16, VREDUCE_PER_REP_OUTPUT = 2, K_MAX_DIM = 8;

// The tiles of the NZ layout
inline constexpr int32_t BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512;

// The chip
inline constexpr uint32_t TMP_UB_SIZE = 8 << 10, CACHE_LINE_SIZE = 64, VECTOR_REG_WIDTH = 256;
#if __NPU_ARCH__ == 2201
inline constexpr uint32_t TOTAL_UB_SIZE = 192 << 10, TMP_UB_OFFSET = 184 << 10;
#else
inline constexpr uint32_t TOTAL_UB_SIZE = 248 << 10, TMP_UB_OFFSET = 248 << 10;
inline constexpr uint32_t ONE_BLOCK_SIZE = 32, VECTOR_REG_WIDTH_2XVL = 512, B64_DATA_NUM_PER_REPEAT = 32;
#endif
inline constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;

}  // namespace AscendC
