/* A function that can fail returns NULL, or an error that its caller now owns. */
#pragma once
#include <stddef.h>
#include <stdio.h>

typedef enum {
    FF_FAILED = 1,       /* the values are the program's exit statuses */
    FF_BAD_USAGE = 2,    /* a flag or argument makes no sense */
    FF_NOT_MET = 3,      /* all went well, but the result is not the one required */
    FF_INTERRUPTED = 130 /* stopped on request, after saving */
} ff_error_kind;

typedef struct ff_error {
    ff_error_kind kind;     /* a wrapper has its cause's kind */
    struct ff_error *cause; /* owned; NULL at the root */
    char message[1024];
} ff_error;

#define FF_CHECKED __attribute__((warn_unused_result))
/* Has the compiler check the arguments from `first` on against the format before them. */
#ifdef __MINGW_PRINTF_FORMAT /* to MinGW, plain "printf" is Microsoft's, which lacks %zu */
#define FF_PRINTF(first) __attribute__((format(__MINGW_PRINTF_FORMAT, (first)-1, first)))
#else
#define FF_PRINTF(first) __attribute__((format(printf, (first)-1, first)))
#endif

/* Takes over `cause`, which may be NULL. Without memory, returns a static error instead. */
__attribute__((returns_nonnull)) FF_CHECKED ff_error *
ff_error_new(ff_error_kind kind, ff_error *cause, const char *format, ...) FF_PRINTF(4);
#define FF_FAIL(...) ff_error_new(FF_FAILED, NULL, __VA_ARGS__)
#define FF_USAGE(...) ff_error_new(FF_BAD_USAGE, NULL, __VA_ARGS__)
#define FF_WRAP(cause, ...) ff_error_new(FF_FAILED, (cause), __VA_ARGS__)
#define FF_NO_MEMORY() FF_FAIL("out of memory")
/* The message, followed by what errno says. */
#define FF_ERRNO(...) FF_WRAP(ff_error_from_errno(), __VA_ARGS__)
__attribute__((returns_nonnull)) ff_error *ff_error_from_errno(void);

/* Returns from the calling function if `call` fails. */
#define FF_TRY(call)                                                                               \
    do {                                                                                           \
        ff_error *failure_ = (call);                                                               \
        if (failure_) return failure_;                                                             \
    } while (0)

/* Writes "outer: inner: root" into `text`, with control characters replaced, and returns it. */
char *ff_error_text(const ff_error *error, char *text, size_t size);
void ff_error_free(ff_error *error);

/* Removes what is left of each UTF-8 character that "%.60s" or a buffer's end has cut. Errors and
 * notes of progress get this by themselves. */
void ff_drop_cut_characters(char *text);
