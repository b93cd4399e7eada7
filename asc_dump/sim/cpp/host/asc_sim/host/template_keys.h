// Packs the template arguments of a kernel into a tiling key, the first in the lowest bits.
// sim/operators/kernel/template_keys.py unpacks them.
#pragma once

#include "asc_sim/host/types.h"

namespace asc_sim::host {

struct TemplateParameter {
    const char* name;
    uint32_t bits;
    std::vector<uint64_t> choices = {};  // if it has any, the key holds the position of the argument among them
};

// `declared` is the kind of list, and then its numbers. Those of a range or a mix start with the count of ranges.
inline std::vector<uint64_t> uint_choices(const std::vector<uint64_t>& declared) {
    std::vector<uint64_t> choices;
    auto next = declared.begin() + 1;
    for (uint64_t ranges = declared[0] == ASCENDC_TPL_UI_LIST ? 0 : *next++; ranges > 0; --ranges, next += 2) {
        for (uint64_t value = next[0]; value <= next[1]; ++value) {
            choices.push_back(value);
        }
    }
    choices.insert(choices.end(), next, declared.end());
    return choices;
}

template <class... Arguments>
uint64_t pack_key(const std::vector<TemplateParameter>& parameters, Arguments... arguments) {
    const std::vector<uint64_t> values = {uint64_t(arguments)...};
    uint64_t key = 0;
    for (size_t i = 0, shift = 0; i < std::min(parameters.size(), values.size()); shift += parameters[i++].bits) {
        const std::vector<uint64_t>& choices = parameters[i].choices;
        const uint64_t position = std::find(choices.begin(), choices.end(), values[i]) - choices.begin();
        if (!choices.empty() && position == choices.size()) {
            std::fprintf(stderr, "%s is %" PRIu64 ", which its ASCENDC_TPL_UINT_DECL does not list\n",
                         parameters[i].name, values[i]);
            return ~uint64_t{0};
        }
        key |= (choices.empty() ? values[i] : position) << shift;
    }
    return key;
}

}  // namespace asc_sim::host

namespace AscendC {}  // namespace AscendC

constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

// clang-format off
#define ASCENDC_TPL_BOOL_DECL(name, ...) {#name, 1}
#define ASCENDC_TPL_DTYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_FORMAT_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) {#name, bits, ::asc_sim::host::uint_choices({__VA_ARGS__})}
#define ASCENDC_TPL_ARGS_DECL(op, ...) \
    static const std::vector<::asc_sim::host::TemplateParameter> g_tilingDeclareParams{__VA_ARGS__}
// clang-format on

#define ASCENDC_TPL_SEL(...)
#define GET_TPL_TILING_KEY(...) ::asc_sim::host::pack_key(g_tilingDeclareParams, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
