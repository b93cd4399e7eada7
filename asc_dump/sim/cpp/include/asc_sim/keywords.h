// The keywords of Ascend C.
#pragma once

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 3510
#endif

// These pass through the preprocessor unchanged. The rewriter acts on them and takes them out.
#define __global__ __global__
#define __aicore__ __aicore__
#define __vector__ __vector__
#define __simt_vf__ __simt_vf__
#define __launch_bounds__ __launch_bounds__
#define __ubuf__ __ubuf__
#define __gm__ __gm__

// These choose a core or a number of registers, which changes no result.
#define __host__
#define __callee__
#define __simt_callee__
#define __maxnreg__(count)

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
