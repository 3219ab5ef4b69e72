/* Memory for large tables, and buffers freed with their scope. */
#pragma once
#include "base/error.h"
#include <stdint.h>
#include <stdlib.h>

/* Zeroed, aligned to a cache line, on huge pages where the system has them. NULL without memory. */
void *ff_table_alloc(size_t bytes);
void ff_table_free(void *table);
/* Refuses, with both sizes, a need that is beyond this machine's memory. Allocating it might
 * succeed, and get the process killed later. */
FF_CHECKED ff_error *ff_memory_check(const char *what, uint64_t bytes, const char *remedy);

static inline void ff_free_scoped(void *pointer) {
    free(*(void **)pointer);
}
/* FF_SCOPED char *text = FF_OWN(malloc(n)); is freed on leaving the block. */
#ifdef __clang_analyzer__ /* it knows no cleanup attribute, and would report each one as a leak */
void *ff_analyzer_keep(void *pointer);
#define FF_OWN(pointer) ff_analyzer_keep(pointer)
#else
#define FF_OWN(pointer) (pointer)
#endif
#define FF_SCOPED __attribute__((cleanup(ff_free_scoped)))

#define FF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
