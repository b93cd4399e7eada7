// The element-wise operations. A row is all that one needs: vector/elementwise.h makes its overloads from it, and the
// runtime its loops. Whoever includes this file defines the macro.
//
// The form says what the operation takes besides its destination:
//
//   UNARY, BINARY   one tensor or two
//   WITH_SCALAR     a tensor and a scalar. On the 950 they can be in either order
//   SHIFT           a tensor, and a scalar or a tensor with the number of bits
//   ..._ONTO        it reads the destination too
//   ..._INTO        the same, and halves can go into a destination of floats
//   ..._WIDENING    halves can go into a destination of floats
//   ..._BITWISE     each bit of the result comes from the same bit of the sources
//   INNER           no overloads: it is a step of another call
//
// The two sets of types, from calls/arithmetic.h, are those that each chip takes. The result is in terms of the sources
// `a` and `b`, and the destination's old value `d`. It is worked out in float, int64_t, uint64_t or a pair of floats,
// with the functions of runtime/vector/formulas.h, and then narrowed.

// clang-format off
//                name              form                2201                3510                            result
ASC_SIM_OPERATION(Exp,              UNARY,              floats,             floats,                         exponential(a))
ASC_SIM_OPERATION(Ln,               UNARY,              floats,             floats,                         std::log(a))
ASC_SIM_OPERATION(Sqrt,             UNARY,              floats,             floats,                         std::sqrt(a))
ASC_SIM_OPERATION(Rsqrt,            UNARY,              floats,             floats,                         1 / std::sqrt(a))
ASC_SIM_OPERATION(Reciprocal,       UNARY,              floats,             floats | longs,                 quotient(Number(1), a))
ASC_SIM_OPERATION(Abs,              UNARY,              floats,             floats | signeds,               magnitude(a))
ASC_SIM_OPERATION(Neg,              UNARY,              none,               floats | signeds,               -a)
ASC_SIM_OPERATION(Relu,             UNARY,              floats | i32,       floats | i32 | i64,             rectified(a))

ASC_SIM_OPERATION(Add,              BINARY,             numbers,            all_numbers | complexes,        a + b)
ASC_SIM_OPERATION(Sub,              BINARY,             numbers,            all_numbers | complexes,        a - b)
ASC_SIM_OPERATION(Mul,              BINARY,             numbers,            (all_numbers ^ bytes) | complexes, a * b)
ASC_SIM_OPERATION(Div,              BINARY,             floats,             floats | words | longs | complexes, quotient(a, b))
ASC_SIM_OPERATION(Max,              BINARY,             numbers,            all_numbers,                    larger(a, b))
ASC_SIM_OPERATION(Min,              BINARY,             numbers,            all_numbers,                    smaller(a, b))
ASC_SIM_OPERATION(Prelu,            BINARY,             none,               floats,                         a > 0 ? a : a * b)

ASC_SIM_OPERATION(Adds,             WITH_SCALAR,        numbers,            scalars | bytes | complexes,    a + b)
ASC_SIM_OPERATION(Subs,             WITH_SCALAR,        none,               scalars | complexes,            a - b)
ASC_SIM_OPERATION(Muls,             WITH_SCALAR,        numbers,            scalars | complexes,            a * b)
ASC_SIM_OPERATION(Divs,             WITH_SCALAR,        none,               floats | longs | complexes,     quotient(a, b))
ASC_SIM_OPERATION(Maxs,             WITH_SCALAR,        numbers,            scalars | bytes,                larger(a, b))
ASC_SIM_OPERATION(Mins,             WITH_SCALAR,        numbers,            scalars | bytes,                smaller(a, b))
ASC_SIM_OPERATION(LeakyRelu,        WITH_SCALAR,        floats,             floats,                         a > 0 ? a : a * b)

ASC_SIM_OPERATION(Not,              UNARY_BITWISE,      i16 | u16,          integers | floats,              ~a)
ASC_SIM_OPERATION(And,              BINARY_BITWISE,     i16 | u16,          integers,                       a & b)
ASC_SIM_OPERATION(Or,               BINARY_BITWISE,     i16 | u16,          integers,                       a | b)
ASC_SIM_OPERATION(Ands,             WITH_SCALAR_BITWISE, none,              i16 | u16 | longs,              a & b)
ASC_SIM_OPERATION(Ors,              WITH_SCALAR_BITWISE, none,              i16 | u16 | longs,              a | b)
ASC_SIM_OPERATION(ShiftLeft,        SHIFT,              words,              integers,                       shifted_left(a, b))
ASC_SIM_OPERATION(ShiftRight,       SHIFT,              words,              integers,                       shifted_right(a, b))

ASC_SIM_OPERATION(AddRelu,          BINARY,             floats | i16,       floats | i16 | longs,           rectified(a + b))
ASC_SIM_OPERATION(SubRelu,          BINARY,             floats | i16,       floats | i16 | longs,           rectified(a - b))
ASC_SIM_OPERATION(AbsSub,           BINARY,             none,               floats,                         magnitude(a - b))
ASC_SIM_OPERATION(ExpSub,           BINARY_WIDENING,    none,               f32,                            exponential(a - b))
ASC_SIM_OPERATION(FusedMulAdd,      BINARY_ONTO,        floats,             floats | bf16 | longs,          a * d + b)
ASC_SIM_OPERATION(MulAddRelu,       BINARY_ONTO,        floats,             floats | longs,                 rectified(a * d + b))
ASC_SIM_OPERATION(MulAddDst,        BINARY_INTO,        floats,             floats | longs,                 a * b + d)
ASC_SIM_OPERATION(Axpy,             WITH_SCALAR_INTO,   floats,             floats | bf16 | longs,          a * b + d)

ASC_SIM_OPERATION(Modulus,          INNER,              none,               complexes,                      modulus(a))
ASC_SIM_OPERATION(HighProduct,      INNER,              none,               i32 | u32,                      a * b >> 32)
ASC_SIM_OPERATION(RoundedShift,     INNER,              i16 | i32,          none,                           shifted_right(a, b) + (shifted_right(a, b - 1) & (b > 0)))

// Only registers have these, by the names in registers/operations.inc.
ASC_SIM_OPERATION(Log2,             INNER,              none,               floats,                         std::log2(a))
ASC_SIM_OPERATION(Log10,            INNER,              none,               floats,                         std::log10(a))
ASC_SIM_OPERATION(Xor,              INNER,              none,               integers,                       a ^ b)
ASC_SIM_OPERATION(ExactMulAddDst,   INNER_ONTO,         none,               all_numbers,                    multiply_add(a, b, d))
ASC_SIM_OPERATION(ExactMulDstAdd,   INNER_ONTO,         none,               floats | bf16,                  multiply_add(a, d, b))
// clang-format on
