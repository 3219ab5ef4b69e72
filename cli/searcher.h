/* The weights and player of the commands that work on one position at a time, and their flags. */
#pragma once
#include "cli/options.h"
#include "engine/book.h"
#include "search/player.h"

typedef struct {
    /* From the flags. */
    const char *weights_name; /* NULL: the shipped evaluator */
    const char *book_name;    /* NULL: none */
    uint64_t hash_bytes;      /* 0: a size that suits the work */
    int movetime_ms;
    ff_texts assignments; /* NAME=VALUE */
    ff_search_player_settings settings;

    ff_search_parameters parameters;
    ff_weights *weights;
    ff_book book;
    ff_search_player player; /* for the command to open, with `settings` */
} ff_searcher;

/* Completes the settings from the flags. */
FF_CHECKED ff_error *ff_searcher_settle(ff_searcher *searcher);
/* The same, and opens the weights and the book. */
FF_CHECKED ff_error *ff_searcher_open(ff_searcher *searcher);
void ff_searcher_close(ff_searcher *searcher);
#define FF_SEARCHER __attribute__((cleanup(ff_searcher_close))) ff_searcher

/* Lists the search's parameters, as text or as JSON. */
void ff_print_search_parameters(bool json);

#define FF_WEIGHTS_OPTION(searcher)                                                                \
    {                                                                                              \
        .name = "weights", .type = FF_TEXT, .value = &(searcher).weights_name, .argument = "W",    \
        .help = "the evaluator (default: the shipped one)"                                         \
    }
#define FF_BOOK_OPTION(searcher)                                                                   \
    {                                                                                              \
        .name = "book", .type = FF_TEXT, .value = &(searcher).book_name, .argument = "FILE",       \
        .help = "an opening book, whose moves need no search"                                      \
    }
#define FF_HASH_OPTION(searcher)                                                                   \
    {                                                                                              \
        .name = "hash", .type = FF_BYTES, .value = &(searcher).hash_bytes, .argument = "SIZE",     \
        .help = "the most memory for the hash table, such as 256M", .low = 0x1p16, .high = 0x1p34  \
    }
#define FF_SEARCH_THREADS_OPTION(searcher)                                                         \
    {                                                                                              \
        .name = "threads", .type = FF_INT, .value = &(searcher).settings.threads, .argument = "N", \
        .help = "threads on one position (default: 1)", .low = 1, .high = FF_MAX_THREADS           \
    }
#define FF_MOVETIME_OPTION(searcher)                                                               \
    {                                                                                              \
        .name = "movetime", .type = FF_INT, .value = &(searcher).movetime_ms, .argument = "MS",    \
        .help = "the most milliseconds for a position", .low = 1, .high = 2e9                      \
    }
#define FF_PARAMETER_OPTION(searcher)                                                              \
    {                                                                                              \
        .name = "option", .type = FF_TEXTS, .value = &(searcher).assignments,                      \
        .argument = "NAME=VALUE", .help = "set a search parameter; see engine --list-options"      \
    }
