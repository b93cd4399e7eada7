// The element-wise calls on registers. Each computes by a row of calls/operations.inc, as the tensor API does.

// clang-format off
//                         name             form                row                 types
ASC_SIM_REGISTER_OPERATION(Exp,             UNARY,              Exp,                floats)
ASC_SIM_REGISTER_OPERATION(Ln,              UNARY,              Ln,                 floats)
ASC_SIM_REGISTER_OPERATION(Log,             UNARY,              Ln,                 floats)
ASC_SIM_REGISTER_OPERATION(Log2,            UNARY,              Log2,               floats)
ASC_SIM_REGISTER_OPERATION(Log10,           UNARY,              Log10,              floats)
ASC_SIM_REGISTER_OPERATION(Sqrt,            UNARY,              Sqrt,               floats)
ASC_SIM_REGISTER_OPERATION(Abs,             UNARY,              Abs,                floats | signeds)
ASC_SIM_REGISTER_OPERATION(Neg,             UNARY,              Neg,                floats | signeds)
ASC_SIM_REGISTER_OPERATION(Relu,            UNARY,              Relu,               floats | i32 | i64)
ASC_SIM_REGISTER_OPERATION(Not,             UNARY,              Not,                floats | integers)

ASC_SIM_REGISTER_OPERATION(Add,             BINARY,             Add,                all_numbers | complexes)
ASC_SIM_REGISTER_OPERATION(Sub,             BINARY,             Sub,                all_numbers | complexes)
ASC_SIM_REGISTER_OPERATION(Mul,             BINARY,             Mul,                (all_numbers ^ bytes) | complexes)
ASC_SIM_REGISTER_OPERATION(Div,             BINARY,             Div,                floats | words | longs | complexes)
ASC_SIM_REGISTER_OPERATION(Max,             BINARY,             Max,                all_numbers)
ASC_SIM_REGISTER_OPERATION(Min,             BINARY,             Min,                all_numbers)
ASC_SIM_REGISTER_OPERATION(Prelu,           BINARY,             Prelu,              floats)
ASC_SIM_REGISTER_OPERATION(And,             BINARY,             And,                integers | only(Type::boolean))
ASC_SIM_REGISTER_OPERATION(Or,              BINARY,             Or,                 integers | only(Type::boolean))
ASC_SIM_REGISTER_OPERATION(Xor,             BINARY,             Xor,                integers | only(Type::boolean))
ASC_SIM_REGISTER_OPERATION(AbsSub,          BINARY,             AbsSub,             floats | i64)
ASC_SIM_REGISTER_OPERATION(FusedAbsSub,     BINARY,             AbsSub,             floats | i64)
ASC_SIM_REGISTER_OPERATION(MulAddDst,       BINARY,             ExactMulAddDst,     all_numbers ^ bytes)
ASC_SIM_REGISTER_OPERATION(Mula,            BINARY,             ExactMulAddDst,     all_numbers ^ bytes)
ASC_SIM_REGISTER_OPERATION(MulDstAdd,       BINARY,             ExactMulDstAdd,     floats | bf16)
ASC_SIM_REGISTER_OPERATION(FusedMulDstAdd,  BINARY,             ExactMulDstAdd,     floats | bf16)

ASC_SIM_REGISTER_OPERATION(Adds,            WITH_SCALAR,        Adds,               all_numbers | complexes)
ASC_SIM_REGISTER_OPERATION(Muls,            WITH_SCALAR,        Muls,               floats | words | longs | complexes)
ASC_SIM_REGISTER_OPERATION(Maxs,            WITH_SCALAR,        Maxs,               all_numbers)
ASC_SIM_REGISTER_OPERATION(Mins,            WITH_SCALAR,        Mins,               all_numbers)
ASC_SIM_REGISTER_OPERATION(LeakyRelu,       WITH_SCALAR,        LeakyRelu,          floats)
ASC_SIM_REGISTER_OPERATION(Axpy,            WITH_SCALAR,        Axpy,               floats | longs)

ASC_SIM_REGISTER_OPERATION(ShiftLeft,       SHIFT,              ShiftLeft,          integers)
ASC_SIM_REGISTER_OPERATION(ShiftRight,      SHIFT,              ShiftRight,         integers)
ASC_SIM_REGISTER_OPERATION(ShiftLefts,      SHIFT_BY_SCALAR,    ShiftLeft,          integers)
ASC_SIM_REGISTER_OPERATION(ShiftRights,     SHIFT_BY_SCALAR,    ShiftRight,         integers)
// clang-format on
