#include "arena/fault.h"

enum { FORGIVEN_AT_THE_END = 1, FORGIVEN_ON_THE_WAY = 4 };

const char *ff_fault_name(ff_fault fault) {
    static const char *const names[FF_FAULTS] = {
        [FF_NO_FAULT] = "none",           [FF_FAULT_MISSING] = "missing",
        [FF_FAULT_CRASH] = "crash",       [FF_FAULT_HANG] = "hang",
        [FF_FAULT_FLOOD] = "flood",       [FF_FAULT_ILLEGAL] = "illegal",
        [FF_FAULT_PROTOCOL] = "protocol", [FF_FAULT_TIME] = "time",
        [FF_FAULT_RESIGN] = "resign"};
    return names[fault];
}

bool ff_too_many_failures(int64_t failures, int64_t games, double max_percent, bool final) {
    return failures > (final ? FORGIVEN_AT_THE_END : FORGIVEN_ON_THE_WAY) &&
           100 * (double)failures > max_percent * (double)games;
}
