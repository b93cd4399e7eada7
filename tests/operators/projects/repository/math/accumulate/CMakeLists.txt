add_modules_sources(OPTYPE accumulate DEPENDENCIES helpers)  # DEPENDENCIES (of host code)
add_kernel_sources(KERNEL_SRC accumulate_all.cpp COMPUTE_UNITS ascend950 OPTIONS "-DFROM_CMAKE=1")
add_kernel_sources(COMPUTE_UNITS ascend910b AUTO_SYNC false)
