/* One board a line: OBF problems, board-and-score text, and a board followed by moves. */
#include "core/notation.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <string.h>

#define DISCS "XxOo*BbWw"
#define GAPS " \t,;|"

/* Loose, so that a board with a fault is still taken for one, and its fault named. */
bool ff_looks_like_board(const char *text) {
    int seen = 0, squares = 0, discs = 0;
    for (; *text && seen < 32; text++) {
        if (*text == ' ' || *text == '\t') continue;
        seen++;
        discs += strchr("XxOoBbWw", *text) != NULL;
        squares += strchr(DISCS "-.", *text) != NULL;
    }
    return squares >= 30 && (discs || strpbrk(text, "XxOoBbWw"));
}

bool ff_board_line_recognise(ff_source *source, const char *line) {
    (void)source;
    return ff_looks_like_board(line);
}

/* Where no side to move is named, X is the mover, and counts as Black. */
static ff_error *scan_board(char **text, ff_game *game) {
    char board[FF_BOARD_TEXT] = "", *at = *text;
    int count = 0;
    for (; count < 64 && *(at += strspn(at, " \t")) && !strchr(GAPS "+", *at); at++) {
        if (isdigit((unsigned char)at[*at == '-']) && count && isspace((unsigned char)at[-1]))
            break;
        board[count++] = *at;
    }
    char *side = at + strspn(at, GAPS);
    const size_t word = strspn(side, "ABCEHIKLOTWXabcehiklotwx*");
    const bool spelt = strncasecmp(side, "black", 5) == 0 || strncasecmp(side, "white", 5) == 0;
    const bool named =
        spelt || (word == 1 && strchr(DISCS, *side) && !isdigit((unsigned char)side[1]));
    if (count == 64) board[64] = named ? *side : 'X';
    ff_board start = {0};
    ff_colour colour = FF_BLACK;
    const char *rest = NULL;
    FF_TRY(ff_board_scan(board, &start, &colour, &rest));
    if (!named && *at && !strchr(GAPS "+", *at))
        return FF_FAIL("the board has more than 64 squares");
    /* With one square short, the side to move would pass for the last square. */
    if (!named && isspace((unsigned char)at[-2]))
        return FF_FAIL("the board needs exactly 64 squares, then the side to move or a score");
    *game = ff_game_from(start, colour);
    *text = named ? side + (spelt ? 5 : 1) : at;
    return NULL;
}

/* OBF's "move:score;" items. The position is worth the largest. */
static ff_error *read_items(char *text, ff_record *record) {
    const float sign = record->game.colour == FF_BLACK ? 1 : -1;
    char *state = NULL;
    for (char *item = NULL; (item = strtok_r(item ? NULL : text, ";,", &state));) {
        if (!*(item = ff_text_trim(item))) continue;
        int move = 0;
        const char *after = ff_move_scan(item, &move);
        if (after) after += strspn(after, " \t");
        if (!after || *after != ':')
            return FF_FAIL("'%.20s' is not a move with its score, such as G8:+18", item);
        if (!ff_board_is_legal(record->game.board, move))
            return FF_FAIL("the scored move %s is illegal", ff_move_name(move));
        ff_record scored = *record;
        FF_TRY(ff_record_set_score(&scored, after + 1 + strspn(after + 1, " \t"), true));
        scored.known.move = move;
        if (record->known.empties < 0 || sign * scored.known.score > sign * record->known.score)
            *record = scored;
    }
    return NULL;
}

ff_error *ff_board_line_parse(char *text, ff_record *record) {
    FF_TRY(scan_board(&text, &record->game));
    text += strspn(text, GAPS);
    if (!*text) return NULL;
    if (strchr(text, ':')) return read_items(text, record);
    int move = 0;
    if (ff_move_scan(text, &move)) return ff_game_play_text(&record->game, text);
    size_t length = strlen(text);
    const bool obf = text[length - 1] == ';';
    while (strchr(GAPS, text[length - 1])) text[--length] = '\0';
    return ff_record_set_score(record, text, obf);
}
