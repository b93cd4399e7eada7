// The keywords of Ascend C.
#pragma once

// These pass through the preprocessor unchanged. The rewriter acts on them and takes them out.
#define __global__ __global__
#define __aicore__ __aicore__
#define __vector__ __vector__
#define __simt_vf__ __simt_vf__
#define __simt_callee__ __simt_callee__
#define __simd_vf__ __simd_vf__
#define __simd_callee__ __simd_callee__
#define __callee__ __callee__
#define __launch_bounds__ __launch_bounds__
#define __maxnreg__ __maxnreg__
#define __ubuf__ __ubuf__
#define __gm__ __gm__

// A mixed kernel has so many cube and vector cores for each block. One with a cube core gets a message.
#define __mix__(cube_cores, vector_cores) ASC_SIM_MIX_WITH_##cube_cores
#define ASC_SIM_MIX_WITH_0 __vector__
#define ASC_SIM_MIX_WITH_1 __cube__

#define __host__
#define __no_simd_vf_fusion__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
