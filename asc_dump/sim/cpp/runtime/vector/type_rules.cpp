#include "vector/type_rules.h"

namespace asc_sim::vector {

void require_pair(const Call& call, Type target, Type source, Types targets) {
    if (!(targets & only(target))) {
        report("wrong pair of types", call.origin())
            .number("target", int(target))
            .number("source", int(source))
            .number("targets", targets);
        stop_here();
    }
}

void require_count_for(const Call& call, Type type, const Lanes& lanes, Types types) {
    if (lanes.kind != Lanes::count && types & only(type)) {
        report("type needs a count", call.origin()).number("type", int(type));
        stop_here();
    }
}

}  // namespace asc_sim::vector
