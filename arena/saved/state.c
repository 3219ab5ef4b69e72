#include "arena/saved/state.h"
#include "arena/words.h"
#include "base/memory.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#define FORMAT "flipforge-match-state"
enum { VERSION = 1, CHECKSUM_WIDTH = 17, MAX_HEADER = 1 << 21, MAX_PAIR = 1 << 16 };
#define MAX_COUNT ((json_int_t)1 << 50) /* keeps the sums of a whole match in range */

/* Releases `object`. */
static ff_error *write_line(FILE *stream, json_t *object) {
    FF_SCOPED char *text = FF_OWN(object ? json_dumps(object, JSON_COMPACT) : NULL);
    json_decref(object);
    if (!text) return FF_NO_MEMORY();
    fprintf(stream, "%016" PRIx64 " %s\n", (uint64_t)XXH3_64bits(text, strlen(text)), text);
    return NULL;
}

static json_t *read_line(FILE *stream, int limit) {
    FF_SCOPED char *line = FF_OWN(malloc((size_t)limit));
    if (!line || !fgets(line, limit, stream)) return NULL;
    const size_t length = strlen(line);
    if (length <= CHECKSUM_WIDTH || line[length - 1] != '\n') return NULL;
    const char *text = line + CHECKSUM_WIDTH;
    if (strtoull(line, NULL, 16) != XXH3_64bits(text, length - CHECKSUM_WIDTH - 1)) return NULL;
    return json_loads(text, 0, NULL);
}

ff_error *ff_journal_write_header(FILE *stream, json_t *settings) {
    return write_line(
        stream, json_pack("{sssisO}", "format", FORMAT, "version", VERSION, "settings", settings));
}

static const char *value_text(const json_t *value, char *text, size_t size) {
    FF_SCOPED char *dumped = FF_OWN(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10)));
    ff_copy_printable(text, size, dumped && !json_is_null(value) ? dumped : "not set");
    return text;
}

static ff_error *check_header(json_t *header, json_t *settings) {
    const char *format = "", *key = NULL;
    json_int_t version = 0;
    if (json_unpack(header, "{sssI}", "format", &format, "version", &version) != 0 ||
        strcmp(format, FORMAT) != 0)
        return FF_FAIL("it is damaged, or not a saved match; use another --out");
    if (version > VERSION)
        return FF_FAIL("it has version %lld, newer than this program's %d; upgrade flipforge",
                       version, VERSION);
    json_t *saved = json_object_get(header, "settings"), *now = NULL;
    json_object_foreach(settings, key, now) {
        const json_t *before = json_object_get(saved, key);
        if (json_equal(before, now)) continue;
        char old_text[256], new_text[256];
        return FF_USAGE("the setting '%s' was %s and is now %s; repeat the first command, or use "
                        "another --out",
                        key, value_text(before, old_text, sizeof old_text),
                        value_text(now, new_text, sizeof new_text));
    }
    return NULL;
}

ff_error *ff_journal_check_header(FILE *stream, json_t *settings) {
    json_t *header = read_line(stream, MAX_HEADER);
    ff_error *error = check_header(header, settings);
    json_decref(header);
    return error;
}

#define GAME_SHAPE "{si ss ss sI s[IIF] s[IIF] sF ss}"
#define GAME_SHAPE_OUT "{si ss ss sI s[IIf] s[IIf] sf ss}"

static json_t *game_json(const ff_game_result *game, const char *ggf) {
    const ff_effort *black = &game->effort[FF_BLACK], *white = &game->effort[FF_WHITE];
    return json_pack(GAME_SHAPE_OUT, "margin", game->margin, "fault", ff_fault_name(game->fault),
                     "detail", game->detail, "hash", (json_int_t)game->hash, "black", black->moves,
                     black->nodes, black->seconds, "white", white->moves, white->nodes,
                     white->seconds, "adjudication", game->adjudication_seconds, "ggf", ggf);
}

ff_error *ff_journal_write_pair(FILE *stream, const ff_saved_pair *pair) {
    return write_line(stream,
                      json_pack("{sIsfs[oo]}", "pair", pair->number, "wall", pair->wall_seconds,
                                "games", game_json(&pair->result.games[0], pair->ggf[0]),
                                game_json(&pair->result.games[1], pair->ggf[1])));
}

static bool is_sane(const ff_effort *effort) {
    return effort->moves >= 0 && effort->moves <= 64 && effort->nodes >= 0 &&
           effort->nodes < MAX_COUNT && effort->seconds >= 0 && effort->seconds < 1e12;
}

static bool read_game(json_t *object, ff_game_result *game, char ggf[FF_GGF_SIZE]) {
    ff_effort *black = &game->effort[FF_BLACK], *white = &game->effort[FF_WHITE];
    const char *fault = "", *detail = "", *text = "";
    if (json_unpack(object, GAME_SHAPE, "margin", &game->margin, "fault", &fault, "detail", &detail,
                    "hash", &game->hash, "black", &black->moves, &black->nodes, &black->seconds,
                    "white", &white->moves, &white->nodes, &white->seconds, "adjudication",
                    &game->adjudication_seconds, "ggf", &text) != 0)
        return false;
    ff_copy_printable(game->detail, sizeof game->detail, detail);
    snprintf(ggf, FF_GGF_SIZE, "%s", text);
    game->fault = FF_NO_FAULT;
    while (game->fault < FF_FAULTS && strcmp(fault, ff_fault_name(game->fault)) != 0) game->fault++;
    return game->fault < FF_FAULTS && game->margin >= -64 && game->margin <= 64 && is_sane(black) &&
           is_sane(white);
}

bool ff_journal_read_pair(FILE *stream, ff_saved_pair *pair) {
    json_t *line = read_line(stream, MAX_PAIR), *games[2] = {NULL, NULL};
    const bool whole = json_unpack(line, "{sIsFs[oo]}", "pair", &pair->number, "wall",
                                   &pair->wall_seconds, "games", &games[0], &games[1]) == 0 &&
                       read_game(games[0], &pair->result.games[0], pair->ggf[0]) &&
                       read_game(games[1], &pair->result.games[1], pair->ggf[1]);
    json_decref(line);
    return whole;
}
