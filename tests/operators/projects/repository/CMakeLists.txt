# A repository laid out as ops-math is.
