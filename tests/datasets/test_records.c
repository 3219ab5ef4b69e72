/* Hand-made records, in each format's many spellings. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/reader.h"
#include "support/support.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SHORT "e6f4e3f6g5d6e7f5c5" /* over after nine moves: 64-0 */
#define PASSING "d3c3b3b2f5a3a1c1" /* Black must pass */
#define BOARD "------------------X--------XX------OXX-----O--------------------" /* f5d6c3 */
#define START "---------------------------O*------*O---------------------------"
#define GGF "(;GM[Othello]BO[8 " START " *]"

/* Each record as its moves, the count of its rows, and its first row's label; then the skipped. */
static ff_error *describe(const void *data, size_t size, bool skip_bad, char *out) {
    ff_records *records = NULL;
    assert_ok(ff_records_open_memory("in", data, size, skip_bad, &records));
    ff_error *error = NULL;
    *out = '\0';
    for (const ff_record *record = NULL; !(error = ff_records_next(records, &record)) && record;) {
        char moves[FF_TRANSCRIPT_TEXT];
        ff_position rows[FF_RECORD_ROWS];
        const size_t count = ff_record_rows(record, rows);
        out += sprintf(out, "%s%s/%zu", rows[0].flags & FF_WHITE_TO_MOVE ? "W:" : "",
                       ff_game_format(&record->game, moves), count);
        if (!isnan(rows[0].label))
            out += sprintf(out, "%s%g", rows[0].flags & FF_EXACT ? "==" : "=", rows[0].label);
        out += sprintf(out, " ");
    }
    const ff_record_counts counts = ff_records_counts(records);
    if (counts.bad || counts.other)
        sprintf(out, "bad %d other %d", (int)counts.bad, (int)counts.other);
    ff_records_close(records);
    return error;
}

static void expect(const char *text, bool skip_bad, const char *expected) {
    char found[1024];
    assert_ok(describe(text, strlen(text), skip_bad, found));
    if (strcmp(found, expected) != 0) fail_msg("%s\ngave '%s', not '%s'", text, found, expected);
}

static void one_game_reads_the_same_in_every_spelling(void **state) {
    (void)state;
    static const char *const spellings[] = {
        SHORT,
        "E6F4E3F6G5D6E7F5C5 pa pa\r\n\r\n",
        "e6, f4, e3, f6, g5, d6, e7, f5, c5",
        "E6-F4-E3-F6-G5-D6-E7-F5-C5 # short, and sweet",
        "e6\u00a0f4 e3 f6 g5 d6 e7 f5 c5 +64",
        "My games\n========\n% note\n1. e6 f4 2. e3 f6 3. g5 d6 4. e7 f5 5. c5 64-0\n; the end",
        "id,winner,moves\n7,1," SHORT "\n,,\nid,winner,moves\n",
        "sep=;\nname;Game Moves\n\"Bo; \"\"b\"\"\";\"e6,f4,e3,f6,g5,d6,e7,f5,c5\"",
        "moves,line,note\n9," SHORT ",\"two\nlines\"",
        "#N/A\t" SHORT "\t1",
        "\"" SHORT "\"",
        START " *;" SHORT,
        "[Event \"a1\"]\n[Result \"0-1\"]\n\n1. e6 f4 2. e3 {not\nc4} f6 3. g5! (3. c4 (a1)) d6\n"
        "4. e7 $1 f5 ; c4\n5. c5 {over} 1-0\n",
        "[Event \"none\"]\n\n[Event \"x\"][Variant \"xot\"]\n1. E6 F4\n3. E3 F6 5. G5\nD6 E7 F5 "
        "C5 ",
        "1 (;GM[othello]PB[a\\]TY[8k]RE[-3.5]KB[d3/1/2]BO[8 " START " *]B[e6//1]W[F4/-2.5/3]B[e3]\n"
        "W[f6]B[g5]W[d6]B[e7]W[f5]B[c5];)",
        "(\n;FF[4]C[a \\] (;GM[1\\]]GM[2];B[ef];W[fd];B[ec];W[ff](;B[ge];W[df];B[eg];W[fe];B[ce])"
        "(;B[aa]))",
        "(;GM[2]SZ[8]AB[e4][d5]AW[d4][e5]PL[B]B[E6];W[F4];B[E3];W[F6];B[G5];W[D6];B[E7];W[F5];"
        "B[C5];)",
    };
    for (size_t i = 0; i < FF_COUNT(spellings); i++) expect(spellings[i], false, SHORT "/9=64 ");
}

static void passes_may_be_written_or_implied(void **state) {
    (void)state;
    static const char *const passes[] = {"", "pa", " PASS ", "--", "@@@@", "ps"};
    static const char *const sgf_passes[] = {"", ";B[]", ";B[tt]", ";B[PA]"};
    char text[512];
    for (size_t i = 0; i < 2 * FF_COUNT(passes); i++) {
        snprintf(text, sizeof text, "%s" PASSING "%se3", i % 2 ? "[A \"b\"]\n" : "", passes[i / 2]);
        expect(text, false, PASSING "e3/10 ");
    }
    for (size_t i = 0; i < FF_COUNT(sgf_passes); i++) {
        snprintf(text, sizeof text,
                 "(;GM[2];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1]%s;W[e3])", sgf_passes[i]);
        expect(text, false, PASSING "e3/10 ");
    }
}

static void positions_and_other_starts_are_read(void **state) {
    (void)state;
    expect(BOARD " O; F4:-2; D3:+4; G5:-4;\n% note\n" BOARD "O; +2;\n" BOARD " White", false,
           "W:/1==4 W:/1==2 W:/1 ");
    expect("board score\n" BOARD " -2\n" BOARD ",1.5\n" BOARD " x 3\n" BOARD ";O;\u22122,5", false,
           "/1=-2 /1=1.5 /1=3 W:/1=-2.5 ");
    expect("label;side;board;exact\n2,5;O;" BOARD ";0\n4;X;" BOARD ";TRUE", false,
           "W:/1=2.5 /1==4 ");
    expect(BOARD " O;d3c4", false, "W:d3c4/3 ");
    expect("[FEN \"8/8/3P4/3Ppp2/3pp3/2p5/8/8 w\"]\n1... d3 *", false, "W:d3/2 ");
    expect("(;GM[2]AB[c3][dd:ed][ee:fe]AW[d5:d6];W[d3])", false, "W:d3/2 ");
    expect("d4e4d5e5f3", false, "d4e4d5e5f3/2 ");
    expect(GGF "RE[+64.00:r]B[f5];)", false, "f5/2 "); /* a resignation is no label */
}

static void other_games_are_counted_and_never_given(void **state) {
    (void)state;
    expect("2 " GGF "TY[s8ra]B[f5];)(;GM[Othello]TY[10]B[a10];)\n(;GM[Othello]BO[88 --];)" GGF
           "B[d3];)(;GM[2]SZ[6];B[bc])",
           false, "d3/2 bad 0 other 4");
    expect("[Variant \"Anti\"]\n1. f5\n[Size \"10\"]\n1. j10\n[A \"b\"]\n1. c4", false,
           "c4/2 bad 0 other 2");
}

static void a_bad_record_is_named_or_skipped(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"f5d6a1\nc4", "in, line 1: move 3 (a1) is illegal"},
        {"z9d6c3d3c4\nc4", "line 1: move 1: 'z9"},
        {"f5 z9 c3\nc4", "line 1: move 2: 'z9"},
        {"f5d6,c3d3,zz\nc4", "line 1: move 5: 'zz"},
        {"c4\n\nf5pa", "line 3: move 2 (pass)"},
        {"id,moves\n1,f5f5\n2,c4", "line 2: move 2 (f5)"},
        {"id,moves\n1,c4\n2", "line 3: column 2"},
        {"[A \"b\"]\n1. f5 d6\n2. a1 d3\n[A \"c\"]\nc4", "line 3: move 3 (a1)"},
        {"[FEN \"8/8 b\"]\n1. f5\n[A \"c\"]\nc4", "line 1: the FEN"},
        {GGF "B[f5]\nB[d6];)" GGF "B[c4];)", "line 2: move 2 (d6) is illegal: it is not"},
        {GGF "B[f5]W[d\n" GGF "B[c4];)", "line 1: the game is cut short"},
        {"(;GM[1];B[pd])(;GM[2];B[c4])", "not Othello"},
        {BOARD " O; A1:+2;\nc4", "a1 is illegal"},
        {BOARD " 65\nc4", "'65' is not a score"},
        {BOARD " nan\nc4", "'nan' is not a score"},
        {BOARD "-X O\nc4", "more than 64 squares"},
        {&(BOARD " -2\nc4")[1], "64 squares"},
        {&(BOARD " O; +2;\nc4")[1], "64 squares"},
    };
    char text[1024];
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        assert_fails(describe(cases[i][0], strlen(cases[i][0]), false, text), cases[i][1]);
        expect(cases[i][0], true, "c4/2 bad 1 other 0");
    }
    assert_fails(describe("Dear Ann,\n", 10, true, text), "line 1: this is not a game");
}

static void wthor_faults_are_named(void **state) {
    (void)state;
    const uint8_t good[16 + 68] = {20, 15, 9,  30, 1,  [12] = 8, [14] = 24, [22] = 64, 64,
                                   56, 64, 53, 66, 75, 46,       57,        65,        35};
    static const struct {
        int at, value;
        const char *cause;
    } faults[] = {{4, 2, "game 2: the file is cut short"},
                  {12, 10, "size 10"},
                  {13, 1, "puzzles"},
                  {22, 40, "its moves give 64"},
                  {23, 65, "above 64"},
                  {26, 11, "game 1: move 3 (a1)"},
                  {26, 19, "move 3 (code 19)"},
                  {26, 0, "move 3 is missing"}};
    char text[1024];
    uint8_t bytes[sizeof good];
    for (size_t i = 0; i < FF_COUNT(faults); i++) {
        memcpy(bytes, good, sizeof good);
        bytes[faults[i].at] = (uint8_t)faults[i].value;
        assert_fails(describe(bytes, sizeof bytes, false, text), faults[i].cause);
    }
    /* An unfinished game takes the recorded result, not the count of its last board. */
    memcpy(bytes, good, sizeof good);
    bytes[22] = 10, bytes[32] = 0;
    assert_ok(describe(bytes, sizeof bytes, false, text));
    assert_string_equal(text, "f5d6c5f6e7f4g5e6/9=-44 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_game_reads_the_same_in_every_spelling),
        cmocka_unit_test(passes_may_be_written_or_implied),
        cmocka_unit_test(positions_and_other_starts_are_read),
        cmocka_unit_test(other_games_are_counted_and_never_given),
        cmocka_unit_test(a_bad_record_is_named_or_skipped),
        cmocka_unit_test(wthor_faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
