// The element-wise operations. A row is all that one needs: vector/elementwise.h makes its overloads from it, and the
// runtime its loops. Whoever includes this file defines the macro.
//
// The form says what the operation takes besides its destination. The two sets of types, from calls/arithmetic.h, are
// those that each chip takes. The result is in terms of the sources `a` and `b`, and the destination's old value `d`.
// It is worked out in float, int64_t or uint64_t, with the functions of runtime/vector/formulas.h, and then narrowed.

// clang-format off
//                name          form                2201                3510                    result
ASC_SIM_OPERATION(Exp,          UNARY,              floats,             floats,                 exponential(a))
ASC_SIM_OPERATION(Ln,           UNARY,              floats,             floats,                 std::log(a))
ASC_SIM_OPERATION(Sqrt,         UNARY,              floats,             floats,                 std::sqrt(a))
ASC_SIM_OPERATION(Rsqrt,        UNARY,              floats,             floats,                 1 / std::sqrt(a))
ASC_SIM_OPERATION(Reciprocal,   UNARY,              floats,             floats | longs,         quotient(decltype(a)(1), a))
ASC_SIM_OPERATION(Abs,          UNARY,              floats,             floats | signeds,       magnitude(a))
ASC_SIM_OPERATION(Relu,         UNARY,              floats | i32,       floats | i32 | i64,     larger(a, decltype(a)(0)))
ASC_SIM_OPERATION(Add,          BINARY,             numbers,            all_numbers,            a + b)
ASC_SIM_OPERATION(Sub,          BINARY,             numbers,            all_numbers,            a - b)
ASC_SIM_OPERATION(Mul,          BINARY,             numbers,            all_numbers,            a * b)
ASC_SIM_OPERATION(Div,          BINARY,             floats,             floats | integers,      quotient(a, b))
ASC_SIM_OPERATION(Max,          BINARY,             numbers,            all_numbers,            larger(a, b))
ASC_SIM_OPERATION(Min,          BINARY,             numbers,            all_numbers,            smaller(a, b))
ASC_SIM_OPERATION(MulAddDst,    BINARY_INTO,        floats,             all_numbers,            a * b + d)
ASC_SIM_OPERATION(Adds,         WITH_SCALAR,        numbers,            all_numbers,            a + b)
ASC_SIM_OPERATION(Muls,         WITH_SCALAR,        numbers,            all_numbers,            a * b)
ASC_SIM_OPERATION(Maxs,         WITH_SCALAR,        numbers,            all_numbers,            larger(a, b))
ASC_SIM_OPERATION(Mins,         WITH_SCALAR,        numbers,            all_numbers,            smaller(a, b))
ASC_SIM_OPERATION(LeakyRelu,    WITH_SCALAR,        floats,             floats,                 a > 0 ? a : a * b)
ASC_SIM_OPERATION(Axpy,         WITH_SCALAR_INTO,   floats,             floats | bf16 | longs,  a * b + d)
// clang-format on
