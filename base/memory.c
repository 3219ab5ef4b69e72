#include "base/memory.h"
#include <string.h>
#include <sys/mman.h>

enum { LINE = 64, HUGE_PAGE = 2 << 20 };

void *ff_table_alloc(size_t bytes) {
    if (bytes > SIZE_MAX / 2) return NULL;
    const size_t unit = bytes >= HUGE_PAGE / 2 ? HUGE_PAGE : LINE;
    const size_t rounded = (bytes + LINE + unit - 1) / unit * unit; /* vector loads may overrun */
    void *table = aligned_alloc(unit, rounded);
    if (!table) return NULL;
#ifdef MADV_HUGEPAGE
    if (unit == HUGE_PAGE) madvise(table, rounded, MADV_HUGEPAGE);
#endif
    return memset(table, 0, rounded);
}

void ff_table_free(void *table) {
    free(table);
}
