// The overloads of each row of calls/functions.inc. Most come with and without a scratch tensor and a count.
#pragma once

#include "asc_sim/library/configs.h"
#include "asc_sim/library/operands.h"

namespace AscendC {

// The last four arguments are lists in parentheses. The count defaults to the size of the parameter `a`.
// Its type is the vendor's, since kernels pass the likes of Cos<half, false> as pointers to functions.
// clang-format off
#define ASC_SIM_OVERLOADS(name, template_parameters, parameters, inputs, variant) \
    ASC_SIM_WITH_SCRATCH(name, template_parameters, \
        (const LocalTensor<T>& target, ASC_SIM_LIST parameters), (uint32_t count = asc_sim::library::whole_source), \
        apply(Function::name, operand(target), {ASC_SIM_LIST inputs}, count_in(a, count), scratch, \
              {ASC_SIM_LIST variant}))
// clang-format on

#define ASC_SIM_CLASSIC(name, parameters, inputs)                                                                \
    ASC_SIM_OVERLOADS(name, (typename T, bool reuses_source = false, const auto&... config), parameters, inputs, \
                      (reuses_source, (bool(config.algo) || ...)))

#define ASC_SIM_FORM_UNARY(name) ASC_SIM_CLASSIC(name, (const LocalTensor<T>& a), (input(a)))

#define ASC_SIM_FORM_BINARY(name) \
    ASC_SIM_CLASSIC(name, (const LocalTensor<T>& a, const LocalTensor<T>& b), (input(a), input(b)))

#define ASC_SIM_FORM_POWER(name)                                                                        \
    ASC_SIM_FORM_BINARY(name)                                                                           \
    ASC_SIM_CLASSIC(name, (const LocalTensor<T>& a, asc_sim::Plain<T> power), (input(a), input(power))) \
    ASC_SIM_CLASSIC(name, (asc_sim::Plain<T> base, const LocalTensor<T>& a), (input(base), input(a)))

#define ASC_SIM_FORM_GELU(name)                                                              \
    ASC_SIM_OVERLOADS(name, (typename T, bool is_precise = false, bool /*is_fast*/ = false), \
                      (const LocalTensor<T>& a), (input(a)), (false, is_precise))

#define ASC_SIM_FORM_CLAMP(name)                                                                                    \
    template <typename T, bool /*reuses_source*/ = false>                                                           \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, asc_sim::Plain<T> limit, int64_t count) { \
        using namespace asc_sim::library;                                                                           \
        apply(Function::name, operand(target), {input(source), input(limit)}, count);                               \
    }                                                                                                               \
    template <typename T, bool /*reuses_source*/ = false>                                                           \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<uint8_t>& /*scratch*/,  \
              asc_sim::Plain<T> limit, int64_t count) {                                                             \
        AscendC::name(target, source, limit, count);                                                                \
    }

// Its overloads are written out below.
#define ASC_SIM_FORM_OWN(name)

// The functions that came with the 950 take a config first.
#define ASC_SIM_NEW(name, parameters, inputs)                                                                     \
    using name##Config = asc_sim::library::NewConfig;                                                             \
    ASC_SIM_OVERLOADS(name, (const name##Config& = asc_sim::library::default_config, typename T, typename U = T), \
                      parameters, inputs, ())

#define ASC_SIM_FORM_NEW_UNARY(name) ASC_SIM_NEW(name, (const LocalTensor<U>& a), (input(a)))
#define ASC_SIM_FORM_NEW_BINARY(name) \
    ASC_SIM_NEW(name, (const LocalTensor<U>& a, const LocalTensor<U>& b), (input(a), input(b)))

#define ASC_SIM_FUNCTION(name, form, ...) ASC_SIM_FORM_##form(name)
#include "asc_sim/calls/functions.inc"
#undef ASC_SIM_FUNCTION

ASC_SIM_CLASSIC(SwiGLU, (const LocalTensor<T>& a, const LocalTensor<T>& b, float beta),
                (input(a), input(b), input(beta)))

template <typename T, bool /*reuses_source*/ = false>
void Swish(const LocalTensor<T>& target, const LocalTensor<T>& source, int64_t count, asc_sim::Plain<T> beta) {
    using namespace asc_sim::library;
    apply(Function::Swish, operand(target), {input(source), input(beta)}, count);
}

template <typename T, typename U, bool /*reuses_source*/ = false>
void Axpy(const LocalTensor<T>& target, const LocalTensor<U>& source, asc_sim::Plain<U> factor,
          const LocalTensor<uint8_t>& scratch, int64_t count) {
    using namespace asc_sim::library;
    apply(Function::Axpy, operand(target), {input(source), input(factor), input(target)}, count,
          ScratchTensor(scratch));
}

ASC_SIM_OVERLOADS(Exp, (typename T, uint8_t terms, bool reuses_source = false), (const LocalTensor<T>& a),
                  (input(a), input(terms)), (reuses_source && terms, false, terms > 0))

ASC_SIM_NEW(Fma, (const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c),
            (input(a), input(b), input(c)))

using ClampConfig = asc_sim::library::NewConfig;
using SinCosConfig = asc_sim::library::NewConfig;

template <const ClampConfig& = asc_sim::library::default_config, typename T, typename Least, typename Most>
void Clamp(const LocalTensor<T>& target, const LocalTensor<T>& source, const Least& least, const Most& most,
           int64_t count) {
    using namespace asc_sim::library;
    apply(Function::Clamp, operand(target), {input(source), input_of<T>(least), input_of<T>(most)}, count);
}

template <typename T, typename U>
void IsFinite(const LocalTensor<U>& target, const LocalTensor<T>& source, int64_t count) {
    using namespace asc_sim::library;
    apply(Function::IsFinite, operand(target), {input(source)}, count);
}

template <const SinCosConfig& = asc_sim::library::default_config, typename T, typename... ScratchAndCount>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& source,
            const ScratchAndCount&... rest) {
    static constexpr SinConfig precise{SinAlgo::RADIAN_REDUCTION};
    AscendC::Sin<T, false, precise>(sines, source, rest...);
    AscendC::Cos<T, false, precise>(cosines, source, rest...);
}

// Either operand may be a number. Of two tensors, the config says which gives only its first element.
#define ASC_SIM_WITH_ONE_VALUE(name)                                                                              \
    using name##sConfig = asc_sim::library::NewConfig;                                                            \
    template <const name##sConfig& config = asc_sim::library::default_config, typename T, typename A, typename B> \
    void name##s(const LocalTensor<T>& target, const A& a, const B& b, int64_t count) {                           \
        using namespace asc_sim::library;                                                                         \
        Input inputs[] = {input(a), input(b)};                                                                    \
        if (inputs[0].kind == inputs[1].kind) {                                                                   \
            inputs[config.scalarTensorIndex].kind = Input::element;                                               \
        }                                                                                                         \
        apply(Function::name, operand(target), {inputs[0], inputs[1]}, count);                                    \
    }

ASC_SIM_WITH_ONE_VALUE(LogicalAnd)
ASC_SIM_WITH_ONE_VALUE(LogicalOr)

}  // namespace AscendC
