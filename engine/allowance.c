#include "engine/allowance.h"
#include "base/clock.h"

bool ff_allowance_share(const ff_allowance *allowance, ff_search_limits *step) {
    const ff_search_limits *whole = allowance->limits;
    const double elapsed = ff_now() - allowance->began;
    if (whole->seconds > 0 && elapsed >= whole->seconds) return false;
    if (whole->nodes && allowance->nodes >= whole->nodes) return false;
    if (whole->stop && atomic_load(whole->stop)) return false;
    step->seconds = whole->seconds > 0 ? whole->seconds - elapsed : 0;
    step->nodes = whole->nodes ? whole->nodes - allowance->nodes : 0;
    step->stop = whole->stop;
    return true;
}
