/* Memory for large tables, and buffers freed with their scope. */
#pragma once
#include "base/error.h"
#include <stdint.h>
#include <stdlib.h>

/* Zeroed, aligned to a cache line, on huge pages where the system has them. NULL without memory. */
void *ff_table_alloc(size_t bytes);
void ff_table_free(void *table);

/* Refuses, with both sizes, a need that is beyond the machine's memory, a quota
 * (base/system/quota.h) or a ulimit. Allocating it might succeed, and get the process killed later.
 */
FF_CHECKED ff_error *ff_memory_check(const char *what, uint64_t bytes, const char *remedy);
/* The same for the whole budget of a job that trains. Under a ulimit it needs more, for what its
 * threads and OpenBLAS map and hardly touch. */
FF_CHECKED ff_error *ff_memory_check_budget(const char *what, uint64_t bytes, const char *remedy);
/* A default budget: `usual`, or whole megabytes that leave some room below that limit. */
uint64_t ff_memory_default(uint64_t usual);
/* The bytes that can still be mapped under `ulimit -v` and `ulimit -d`; INFINITY without them. */
double ff_address_space_left(void);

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
