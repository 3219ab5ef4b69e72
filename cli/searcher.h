/* The weights and search of the commands that work on one position at a time. */
#pragma once
#include "cli/options.h"
#include "search/search.h"

typedef struct {
    const char *weights_name; /* NULL: the shipped evaluator */
    uint64_t hash_bytes;      /* 0: the command's choice */
    int threads;
    ff_weights *weights;
    ff_search *search;
    int hash_bits;
} ff_searcher;

enum { FF_PLAY_HASH_BITS = 22 };

/* Opens the weights, and a search whose table has `hash_bits` unless --hash was given. */
FF_CHECKED ff_error *ff_searcher_open(ff_searcher *searcher, int hash_bits);
/* Makes the search, or makes it anew if its table should have another size. */
FF_CHECKED ff_error *ff_searcher_resize(ff_searcher *searcher, int hash_bits);
void ff_searcher_close(ff_searcher *searcher);
#define FF_SEARCHER __attribute__((cleanup(ff_searcher_close))) ff_searcher

#define FF_WEIGHTS_OPTION(searcher)                                                                \
    {                                                                                              \
        .name = "weights", .type = FF_TEXT, .value = &(searcher).weights_name, .argument = "W",    \
        .help = "the evaluator (default: the shipped one)"                                         \
    }
#define FF_HASH_OPTION(searcher)                                                                   \
    {                                                                                              \
        .name = "hash", .type = FF_BYTES, .value = &(searcher).hash_bytes, .argument = "SIZE",     \
        .help = "the most memory for the hash table, such as 256M", .low = 0x1p16, .high = 0x1p34  \
    }
#define FF_SEARCH_THREADS_OPTION(searcher)                                                         \
    {                                                                                              \
        .name = "threads", .type = FF_INT, .value = &(searcher).threads, .argument = "N",          \
        .help = "threads on one position (default: 1)", .low = 1, .high = FF_MAX_THREADS           \
    }
#define FF_MOVETIME_OPTION(target)                                                                 \
    {                                                                                              \
        .name = "movetime", .type = FF_INT, .value = (target), .argument = "MS",                   \
        .help = "the most milliseconds for a position", .low = 1, .high = 2e9                      \
    }
