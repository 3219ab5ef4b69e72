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

// clang-format off
#define FF_WEIGHTS_OPTION(searcher) {"weights", FF_TEXT, &(searcher).weights_name, "W", "the evaluator (default: the shipped one)", 0, 0, NULL}
#define FF_HASH_OPTION(searcher) {"hash", FF_BYTES, &(searcher).hash_bytes, "SIZE", "the most memory for the hash table, such as 256M", 0x1p16, 0x1p34, NULL}
#define FF_SEARCH_THREADS_OPTION(searcher) {"threads", FF_INT, &(searcher).threads, "N", "threads on one position (default: 1)", 1, FF_MAX_THREADS, NULL}
#define FF_MOVETIME_OPTION(value) {"movetime", FF_INT, (value), "MS", "the most milliseconds for a position", 1, 2e9, NULL}
// clang-format on
