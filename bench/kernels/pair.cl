// The two kernels of pair.asc, in OpenCL.
#define BLOCK_SIZE 256

kernel void add(global const float* a, global const float* b, global float* sums) {
    uint item = get_global_id(0);
    sums[item] = a[item] + b[item];
}

kernel void reduce(global const float* a, global float* sums) {
    local float partial[BLOCK_SIZE];
    uint own = get_local_id(0);
    partial[own] = a[get_global_id(0)];
    for (uint half_width = BLOCK_SIZE / 2; half_width; half_width >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < half_width) {
            partial[own] += partial[own + half_width];
        }
    }
    if (own == 0) {
        sums[get_group_id(0)] = partial[0];
    }
}
