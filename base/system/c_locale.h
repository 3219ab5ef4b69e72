/* A program that holds our code may have chosen a locale in which a half is "0,5", or in which the
 * capital of i is not I. Our files and protocols are the same everywhere.
 *
 *     FF_IN_C_LOCALE;
 *
 * gives the calling thread the C locale until the end of the block. It belongs at the top of each
 * function through which such a program has text read or written. Threads that base/threads.h
 * starts are in the C locale throughout. */
#pragma once
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#ifdef _WIN32
#include <stdlib.h>
#include <string.h>

typedef struct {
    int sharing;
    char *name; /* NULL if it was the C locale already */
} ff_host_locale;

/* The older of Windows's C libraries has no locales for threads, and changes the whole process's.
 */
static inline ff_host_locale ff_enter_c_locale(void) {
    ff_host_locale host = {0};
    if (strcmp(setlocale(LC_ALL, NULL), "C") == 0) return host;
    host.sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    host.name = _strdup(setlocale(LC_ALL, NULL));
    if (host.name) setlocale(LC_ALL, "C");
    return host;
}

static inline void ff_leave_c_locale(const ff_host_locale *host) {
    if (host->name) setlocale(LC_ALL, host->name);
    if (host->sharing > 0) _configthreadlocale(host->sharing);
    free(host->name);
}

#else
typedef locale_t ff_host_locale; /* 0 if it is still in use */

static inline ff_host_locale ff_enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static inline void ff_leave_c_locale(const ff_host_locale *host) {
    if (*host) freelocale(uselocale(*host));
}
#endif

#define FF_IN_C_LOCALE                                                                             \
    __attribute__((cleanup(ff_leave_c_locale), unused)) const ff_host_locale host_locale_ =        \
        ff_enter_c_locale()
