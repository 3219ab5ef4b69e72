/* In place of base/system/memory_limit.c: a program minds its own limits. */
#include "base/memory.h"

ff_error *ff_memory_check(const char *what, uint64_t bytes, const char *remedy) {
    return bytes <= SIZE_MAX / 2 ? NULL : FF_FAIL("%s is too large; %s", what, remedy);
}
