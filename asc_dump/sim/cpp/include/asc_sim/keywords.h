// The keywords of Ascend C.
#pragma once

// These pass through the preprocessor unchanged. The rewriter acts on them and takes them out.
#define __global__ __global__
#define __aicore__ __aicore__
#define __vector__ __vector__
#define __simt_vf__ __simt_vf__
#define __simt_callee__ __simt_callee__
#define __callee__ __callee__
#define __launch_bounds__ __launch_bounds__
#define __maxnreg__ __maxnreg__
#define __ubuf__ __ubuf__
#define __gm__ __gm__

#define __host__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
