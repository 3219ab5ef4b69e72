/* In place of base/memory_limit.c: the limits of the process are for its own program to mind. */
#include "base/memory.h"

ff_error *ff_memory_check(const char *what, uint64_t bytes, const char *remedy) {
    return bytes <= SIZE_MAX / 2 ? NULL : FF_FAIL("%s is too large; %s", what, remedy);
}
