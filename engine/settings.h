/* How the engine plays, and the flags that say so: the same in `flipforge engine` and in an
 * exported engine. */
#pragma once
#include "engine/any_search.h"
#include "engine/book.h"
#include "search/player.h"

typedef enum {
    FF_ENGINE_EITHER, /* the first command that one of them knows decides */
    FF_ENGINE_NBOARD,
    FF_ENGINE_GTP
} ff_engine_protocol;

enum { FF_EXACT_BY_LEVEL = -1 };

typedef struct {
    ff_engine_protocol protocol;
    /* The depth is a level (engine/level.h), and holds until NBoard sets another; 0 is as deep as
     * the other limits allow, or 12 without any. `exact_empties` may be FF_EXACT_BY_LEVEL, and
     * `selective` prunes at every level. The clock is the controller's. */
    ff_search_player_settings player;
    const ff_book *book; /* may be NULL */
    int vary;            /* what a move may lose against the best, in score units */
    uint64_t seed;       /* of the choice among such moves; 0: a new one each time */
    bool ponder;
    const char *name;         /* NULL: flipforge */
    ff_any_search own_search; /* all zero: the built-in one */
} ff_engine_settings;

/* What the flags have said so far. It points into itself and to their texts, so do not copy it. */
typedef struct {
    ff_engine_settings settings;
    ff_search_parameters parameters;
    const char *weights, *book; /* for the caller to open; NULL unless given */
    bool no_book;
} ff_engine_options;

typedef struct {
    const char *name;     /* without the dashes */
    const char *argument; /* NULL if it takes none, and then so is `text` */
    const char *help;
    ff_error *(*take)(ff_engine_options *options, const char *text);
    bool common;        /* among the few that most people need */
    bool built_in_only; /* it means nothing to an author's own search */
} ff_engine_flag;

enum { FF_ENGINE_FLAGS = 14 };
extern const ff_engine_flag ff_engine_flags[FF_ENGINE_FLAGS];

void ff_engine_options_init(ff_engine_options *options);
/* Takes "--name", "--name VALUE" and "--name=VALUE". `words` ends with NULL. */
FF_CHECKED ff_error *ff_engine_options_parse(ff_engine_options *options, const char *const *words);
/* Reads discs, and gives score units. `name` begins the message. */
FF_CHECKED ff_error *ff_parse_vary(const char *name, const char *text, int *vary);
