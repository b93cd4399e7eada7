// REG_OP describes an operator for graphs. Some host code includes that description, and nothing here reads it.
#pragma once

#include "asc_sim/host/registry.h"

namespace asc_sim::host {

struct Prototype {
    constexpr Prototype part() const { return {}; }
};

}  // namespace asc_sim::host

#define REG_OP(op) [[maybe_unused]] static constexpr auto ASC_SIM_UNIQUE(asc_sim_op_) = ::asc_sim::host::Prototype()
#define INPUT(...) part()
#define OPTIONAL_INPUT(...) part()
#define DYNAMIC_INPUT(...) part()
#define OUTPUT(...) part()
#define DYNAMIC_OUTPUT(...) part()
#define ATTR(...) part()
#define REQUIRED_ATTR(...) part()
#define DATATYPE(...) part()
#define OP_END_FACTORY_REG(op) part();
