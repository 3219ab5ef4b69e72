/* The tables of base/memory.h. Windows has no aligned_alloc, nor has C99. */
#include "base/memory.h"
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

/* The table lies within a larger block, whose address is kept just before it. */
void *ff_table_alloc(size_t bytes) {
    if (bytes > SIZE_MAX / 2) return NULL;
    size_t unit = LINE_BYTES;
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE_BYTES / 2) unit = HUGE_PAGE_BYTES;
#endif
    const size_t rounded = (bytes + LINE_BYTES + unit - 1) / unit * unit; /* loads may overrun */
    char *block = malloc(sizeof block + unit + rounded);
    if (!block) return NULL;
    char *table = block + sizeof block;
    table += unit - (uintptr_t)table % unit;
    memcpy(table - sizeof block, &block, sizeof block);
#ifdef MADV_HUGEPAGE /* lookups are scattered, and small pages would miss the TLB */
    if (unit == HUGE_PAGE_BYTES) madvise(table, rounded, MADV_HUGEPAGE);
#endif
    return memset(table, 0, rounded);
}

void ff_table_free(void *table) {
    if (!table) return;
    char *block;
    memcpy(&block, (char *)table - sizeof block, sizeof block);
    free(block);
}
