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
    ff_input *input = NULL;
    const ff_reading reading = {.skip_bad = skip_bad};
    assert_ok(ff_input_open_memory("in", data, size, &input));
    assert_ok(ff_input_first(input));
    assert_ok(ff_records_open(input, &reading, NULL, false, &records));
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
    ff_input_close(input);
    return error;
}

static ff_record first_record(const char *text) {
    ff_input *input = NULL;
    ff_records *records = NULL;
    const ff_reading reading = {0};
    assert_ok(ff_input_open_memory(text, text, strlen(text), &input));
    assert_ok(ff_input_first(input));
    assert_ok(ff_records_open(input, &reading, NULL, false, &records));
    const ff_record *record = NULL;
    assert_ok(ff_records_next(records, &record));
    assert_non_null(record);
    const ff_record first = record ? *record : (ff_record){0};
    ff_records_close(records);
    ff_input_close(input);
    return first;
}

static void expect(const char *text, bool skip_bad, const char *expected) {
    char found[1024];
    ff_error *error = describe(text, strlen(text), skip_bad, found);
    if (error) ff_error_text(error, found, sizeof found);
    ff_error_free(error);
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
        "note,moves\n\"two\nlines\"," SHORT,
        "#N/A\t" SHORT "\t1",
        "\"" SHORT "\"",
        "+e6-f4+e3-f6+g5-d6+e7-f5+c5: +64 10",
        "\u25cfe6 \u25cbf4 \u25cfe3 \u25cbf6 \u25cfg5 \u25cbd6 \u25cfe7 \u25cbf5 \u25cfc5",
        "\u9ed2\uff25\uff16\u3001\u767d\uff26\uff14\u3000e3\u2013f6\u2192g5\u200bd6e7f5c5",
        "\u2460e6\u2461f4\u2462e3\u2463f6\u2464g5\u2465d6\u2466e7\u2467f5\u2468c5",
        "B:e6 W:f4 B:e3 W:f6 B:g5 W:d6 B:e7 W:f5 B:c5",
        "e6! (+2) f4?! {slow} e3 0:03 f6 1.5s g5/-2/1 d6 e7 f5 c5 Black wins",
        "['e6', 'f4', 'e3', 'f6', 'g5', 'd6', 'e7', 'f5', 'c5']",
        "(e6, f4, e3, f6, g5, d6, e7, f5, c5)",
        "Game #12, Paul - Bo (2019-03-04): " SHORT " 64-0 open",
        "A1 " SHORT,
        SHORT ",c4e3a1b2-11d3",
        "{\"moves\": [44, 29, 20, 45, 38, 43, 52, 37, 34]}",
        "\"id\",\"moves\"\n\"1\",7,\"" SHORT "\"",
        "https://example.org/play?moves=" SHORT "&theme=dark",
        "65 46 35 66 57 64 75 56 53",
        "[44, 29, 20, 45, 38, 43, 52, 37, 34]",
        "Black: Ann\nWhite: Bo\n1. e6 f4\n2. e3 f6\n\n3. g5 d6\n4. e7 f5\n5. c5\nBlack wins 64-0",
        "e6\nf4\ne3\nf6\ng5\nd6\ne7\nf5\nc5\n",
        "e6f4e3f6\ng5d6e7f5\nc5",
        "No,Black,White\n1,e6,f4\n2,e3,f6\n3,g5,d6\n4,e7,f5\n5,c5,",
        "1\tBlack\te6\n2\tWhite\tf4\n3\tBlack\te3\n4\tWhite\tf6\n5\tBlack\tg5\n6\tWhite\td6\n"
        "7\tBlack\te7\n8\tWhite\tf5\n9\tBlack\tc5",
        "| id | moves |\n|---:|:---|\n| 7 | " SHORT " |",
        "name,opening,kifu\nAnn\uff0c Bo,e6f4,=\"" SHORT "\"",
        "start,moves\n" START " *," SHORT,
        "Games after f5d6\n" SHORT,
        "--------% a rule\n" SHORT,
        "The best reply to f5 is d6.\n--------\n" SHORT,
        "id,ggf\n1,\"" GGF "B[e6]W[f4]B[e3]W[f6]B[g5]W[d6]B[e7]W[f5]B[c5];)\"",
        "[\"e6\", \"f4\", \"e3\", \"f6\", \"g5\", \"d6\", \"e7\", \"f5\", \"c5\"]",
        "[\n  \"" SHORT "\"\n]",
        "{\"id\": 1, \"moves\": \"" SHORT "\", \"note\": \"\u201cf5\u201d\"}\n",
        "{\"games\": [{\"winner\": \"b\", \"history\": [{\"move\": \"e6\", \"best\": \"f5\"}, "
        "\"f4\",\n"
        "\"e3\", \"f6\", \"g5\", \"d6\", \"e7\", \"f5\", \"c5\", {\"over\": true}]}]}",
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
    expect(BOARD " -2\n" BOARD ",1.5\n" BOARD " x 3\n" BOARD ";O;\u22122,5", false,
           "/1=-2 /1=1.5 /1=3 W:/1=-2.5 ");
    expect("label;side;board;exact\n2,5;O;" BOARD ";0\n4;X;" BOARD ";TRUE", false,
           "W:/1=2.5 /1==4 ");
    expect(BOARD " O;d3c4", false, "W:d3c4/3 ");
    expect("[FEN \"8/8/3P4/3Ppp2/3pp3/2p5/8/8 w\"]\n1... d3 *", false, "W:d3/2 ");
    expect("(;GM[2]AB[c3][dd:ed][ee:fe]AW[d5:d6];W[d3])", false, "W:d3/2 ");
    expect("d4e4d5e5f3", false, "d4e4d5e5f3/2 ");
    expect(GGF "RE[+64.00:r]B[f5];)", false, "f5/2 "); /* a resignation is no label */
}

static void one_board_reads_the_same_in_every_spelling(void **state) {
    (void)state;
    static const char *const spellings[] = {
        BOARD " O 4",
        BOARD " 4 O",
        BOARD "O4",
        BOARD " (White): 4",
        BOARD " O; D3:+4 F4:-2; G5:-127",
        "board count score\n" BOARD " O 3 4",
        "board,side,score\n1," BOARD ",O,4",
        BOARD " White to move, score=4",
        "O " BOARD " 4",
        "#40: see below\nProblem 1 - " BOARD " O +4 discs",
        BOARD " 4 % White to move",
        "% White to move\n" BOARD " 4",
        "White to play and win\n" BOARD " 4",
        BOARD "\nWhite 4",
        BOARD " 4\n\nturn: O",
        BOARD " O d3 +4",
        "[8 -------- -------- --*----- ---**--- ---O**-- ---O---- -------- -------- O] 4",
        "......../......../..b...../...bb.../...wbb../...w..../......../........ w 4",
        "8/8/3P4/3Ppp2/3pp3/2p5/8/8 w 4",
        "--------\n--------\n--X-----\n---XX---\n---OXX--\n---O----\n--------\n--------\nO 4",
        "  a b c d e f g h\n1 . . . . . . . . 1\n2 . . . . . . . . 2  O to move\n3 . . X * . . . . "
        "3\n"
        "4 . . . X X * . . 4\n5 . . . O X X * . 5\n6 . . . O . . . . 6\n7 . . . . . . . . 7\n"
        "8 . . . . . . . . 8\n  a b c d e f g h\n",
        "id,Position,Side to move,count,Eval (discs)\n7,'" BOARD ",white,3,4",
        "board,player,turn,who,winner,score\n" BOARD ",Ann,4,O,X,4",
        "board,black_to_move,label\n" BOARD ",FALSE,4.0",
        "# board stm score\n" BOARD " O 4",
        "7," BOARD ",O,4",
        "black,white,color,value\n0x3018040000,8830452760576,w,4",
        "mover\topponent\tturn\tlabel\n0000080800000000\t206561345536\tO\t4",
        "[{\"board\": \"" BOARD "\", \"toMove\": \"white\", \"nodes\": 12, \"score\": 4}]",
    };
    for (size_t i = 0; i < FF_COUNT(spellings); i++) {
        ff_record record = first_record(spellings[i]);
        ff_game expected;
        assert_ok(ff_game_parse("f5d6c3", &expected));
        const bool scored = record.known.empties != FF_NO_EMPTIES;
        if (!ff_board_equal(record.game.board, expected.board) || record.game.colour != FF_WHITE ||
            (scored ? record.known.score != -4 : !strstr(spellings[i], "a b c")))
            fail_msg("%s\nwas misread", spellings[i]);
    }
}

static void lines_join_only_where_they_must(void **state) {
    (void)state;
    expect("f5\nd3\nc4\ne6", false, "f5/2 d3/2 c4/2 e6/2 ");
    expect("f5d6\nc4", false, "f5d6/3 c4/2 ");
    expect("f5d6 C3 line\nf5f6 E6 line", false, "f5d6/3 f5f6/3 ");
    expect("1. f5d6\n2. c4e3", false, "f5d6/3 c4e3/3 ");
    expect("1. f5 d6\n2. c4\n1. c4 e3", false, "f5d6c4/4 c4e3/3 ");
    expect("Game 1\nf5\nd6\nc4\n\nGame 2\nc4\ne3", false, "f5d6c4/4 c4e3/3 ");
    expect("Tiger=f5d6c3\nCow: F5 D6 C5\nParallel   f5f4\nf5f6 Diagonal", false,
           "f5d6c3/4 f5d6c5/4 f5f4/3 f5f6/3 ");
    expect("{\"Tiger\": \"f5d6c3\", \"Cow\": \"f5d6c5\"}", false, "f5d6c3/4 f5d6c5/4 ");
    expect("1. f5 d6\n2. a1 d3\n3. c4 e3\n1. c4", true, "c4/2 bad 1 other 0");
}

static void a_name_is_never_a_move_and_loses_no_line(void **state) {
    (void)state;
    static const char *const lines[] = {"f5d6c3d3c4 F4 variation",
                                        "f5d6c3d3c4\tF4 variation",
                                        "f5d6c3d3c4,F4",

                                        "F5D6C3D3C4 F4 line",
                                        "f5d6c3d3c4 = F4",
                                        "f5d6c3d3c4 (F4 line)",
                                        "f5d6c3d3c4 F4-F6 line",
                                        "f5 d6 c3 d3 c4 = F4 line",
                                        "f5 d6 c3 d3 c4\tTiger",
                                        "f5 d6 c3 d3 c4 # F4",
                                        "F4 = f5d6c3d3c4",
                                        "F4 = f5 d6 c3 d3 c4",
                                        "F4: f5 d6 c3 d3 c4",
                                        "F4 f5d6c3d3c4",
                                        "F4 attack f5d6c3d3c4",
                                        "D3-E3 line = f5 d6 c3 d3 c4",
                                        "D3-E3 line,f5d6c3d3c4",
                                        "Tiger f5 d6 c3 d3 c4",
                                        "Pass the Tiger: f5d6c3d3c4",
                                        "\"B4 attack\",\"f5 d6 c3 d3 c4\"",
                                        "F5d6C3d3C4O-2",
                                        "f5d6c3d3c4 best=f4"};
    for (size_t i = 0; i < FF_COUNT(lines); i++) {
        char twice[256];
        snprintf(twice, sizeof twice, "%s\n%s", lines[i], lines[i]);
        expect(twice, true, "f5d6c3d3c4/6 f5d6c3d3c4/6 ");
    }
}

static void json_records_are_neither_joined_nor_made_of_stray_fields(void **state) {
    (void)state;
    expect("[\"f5\", \"f5d6\"]", false, "f5/2 f5d6/3 ");
    expect("[[\"f5\", \"d6\"], [\"c4\"]]", false, "f5d6/3 c4/2 ");
    expect("{\"title\": \"c4 and others\", \"a\": [\"f5d6\"], \"b\": [\"c4e3\"]}", false,
           "f5d6/3 c4e3/3 ");
    expect("{\"Start\": \"f5\", \"Cow\": \"f5d6\"}", false, "f5/2 f5d6/3 ");
    expect("[{\"name\": \"C4\", \"opening\": \"f5\"}]", false, "f5/2 ");
    expect("{\"notes\": [\"see f5d6c3 too\"], \"games\": [\"c4e3\"]}", false, "c4e3/3 ");
    expect("[\"oops\", \"f5d6\", \"c4\"]", true, "f5d6/3 c4/2 bad 1 other 0");
    expect("{\"version\": 1}\n{\"moves\": \"f5\"}", true, "f5/2 bad 1 other 0");
    expect("{\"board\": \"" BOARD " O\", \"score\": NaN, \"lines\": [\"d3c4\"]}", false, "W:/1 ");
#define GOOD "{\"board\": \"" BOARD " O\", \"line\": \"d3 c4\"}"
    static const char *const bad[] = {
        "{\"board\": \"XO-?\", \"solution\": \"f5 d6\"}", "{\"board\": null, \"line\": \"f5 d6\"}",
        "{\"id\": 2, \"answer\": \"f5d6\"}", "{\"id\": 2, \"hints\": [\"f5d6\", \"c4e3\"]}",
        "{\"board\": \"a board that went missing\", \"moves\": \"f5d6\"}"};
    static const char *const layouts[][2] = {{"[", ", " GOOD "]"},
                                             {"[" GOOD ", ", "]"},
                                             {"{\"problems\": [", ", " GOOD "]}"},
                                             {GOOD "\n", ""}};
    char text[1024];
    for (size_t i = 0; i < FF_COUNT(bad) * FF_COUNT(layouts); i++) {
        const char *const *layout = layouts[i % FF_COUNT(layouts)];
        snprintf(text, sizeof text, "%s%s%s", layout[0], bad[i / FF_COUNT(layouts)], layout[1]);
        expect(text, true, "W:/1 bad 1 other 0");
    }
    static const char *const refused[][2] = {
        {"[{\"move\": \"e6\"}, {\"move\": \"d6\"}]", "no game or board"},
        {"{\"answers\": [\"e6\", \"d6\"]}", "no game or board"},
        {"{\"board\": \"" START " *\", \"games\": [\"f5d6\"]}", "both 'board' and 'games'"},
        {"{\"a\": [1 2]}", "damaged"},
        {"[\"f5d6c3d3c4\", ", "cut short"}};
    for (size_t i = 0; i < FF_COUNT(refused); i++)
        assert_fails(describe(refused[i][0], strlen(refused[i][0]), true, text), refused[i][1]);
}

static void tags_give_the_players_and_how_the_game_ended(void **state) {
    (void)state;
    ff_game_tags tags =
        first_record("[Black \"\uff21nn \\\"A\\\" B\"]\n[White \"Bo\"]\n[Round \"3\"]\n"
                     "[Termination \"time forfeit\"]\n[Variant \"xot\"]\n"
                     "1. e6 f4 2. e3 f6 3. g5 d6 4. e7 f5 0-1")
            .tags;
    assert_string_equal(tags.names[FF_BLACK], "\uff21nn \"A\" B");
    assert_string_equal(tags.round, "3");
    assert_true(tags.ending == FF_GGF_OUT_OF_TIME && tags.margin == -1 && tags.opening_plies == 8);
    tags = first_record(GGF "PW[\uff22o]\nRE[+12.5:r]CO[opening plies: 1]B[f5];)").tags;
    assert_string_equal(tags.names[FF_WHITE], "\uff22o");
    assert_true(tags.ending == FF_GGF_RESIGNED && tags.margin == 12.5 && tags.opening_plies == 1);
}

static void two_readings_stop_and_name_the_flag(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"board,player\n" BOARD ",1", "--black-is"},
        {"board,stm\n" BOARD ",zweiter", "--black-is"},
        {"board,a,b\n" BOARD ",X,O", "--side-column"},
        {"0000000000000000001000000001100000021100000200000000000000000000,2,4", "--black-is"},
        {"board,wer,score\n" BOARD ",-1,4", "--side-column 2 with --black-is"},
        {BOARD " O,3,4", "--label-column"},
        {BOARD " O 3 4", "--label-column"},
        {"board,eval,result\n" BOARD " O,3,4", "--label-column"},
        {"board,black_score\n" BOARD " O,3", "--score-for"},
        {"before,after\n" START " X," BOARD " O", "--record-column"},
        {"..................b........bb......wbb.....w.................... 4", "--to-move"},
        {"White to move\n" BOARD "\nWhite\n", "both above and below"},
    };
    char text[1024];
    for (size_t i = 0; i < FF_COUNT(cases); i++) /* and --skip-bad does not get round it */
        assert_fails(describe(cases[i][0], strlen(cases[i][0]), true, text), cases[i][1]);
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
        {"f5 zz d3 c3\nc4", "line 1: move 2: 'zz"},
        {"z9 d3 c3 c4 e3\nc4", "line 1: move 1: 'z9"},
        {"f5 d6 c3 d3 \u04414\nc4", "line 1: move 5"},
        {"f5 d6 c3 d3 c4 F4 variation\nc4", "line 1: move 7: 'variation'"},
        {"f5d6\tz3d3\tc4f4\nc4", "line 1: move 3: 'z3d3"},
        {"f5d6c3 d3z4\nc4", "line 1: move 5: 'z4'"},
        {"c4\nI played f5d6c3 and lost", "line 2: move 1: 'I played"},
        {"c4\nD3-C3 line = f5z6c3", "line 2: move 2: 'z6c3"},
        {"[[\"z9\", \"d3\", \"c3\"], [\"c4\"]]", "line 1: move 1: 'z?"},
        {"moves,side,score\nlost,O,-6\nc4,X,2", "line 2: 'lost,O,-6' has no moves"},
        {"{\"moves\": [\"z9\", \"d6\"]}\n{\"moves\": [\"c4\"]}", "line 1"},
        {"id,moves\n1,none\n2,c4", "line 2: '1,none' has no moves"},
        {"id,moves\n1,c4\n2,f5,d6", "line 3: the row has 3 cells"},
        {"1,2,3,4,5,6,7,8,9\nc4", "line 1: these numbers"},
        {"c4\nnonsense", "line 2: 'nonsense' is not a game"},
        {"[{\"moves\": [\"f5\", 7, \"d6\"]},\n{\"moves\": \"c4\"}]", "line 1: move 2"},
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
    static const char rounded[] = "{\"black\": 3.46281738e+10, \"white\": 68853694464.0}";
    assert_fails(describe(rounded, strlen(rounded), false, text), "must be a whole number");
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
    bytes[22] = 10;
    bytes[32] = 0;
    assert_ok(describe(bytes, sizeof bytes, false, text));
    assert_string_equal(text, "f5d6c5f6e7f4g5e6/9=-44 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_game_reads_the_same_in_every_spelling),
        cmocka_unit_test(passes_may_be_written_or_implied),
        cmocka_unit_test(positions_and_other_starts_are_read),
        cmocka_unit_test(one_board_reads_the_same_in_every_spelling),
        cmocka_unit_test(lines_join_only_where_they_must),
        cmocka_unit_test(a_name_is_never_a_move_and_loses_no_line),
        cmocka_unit_test(json_records_are_neither_joined_nor_made_of_stray_fields),
        cmocka_unit_test(tags_give_the_players_and_how_the_game_ended),
        cmocka_unit_test(two_readings_stop_and_name_the_flag),
        cmocka_unit_test(other_games_are_counted_and_never_given),
        cmocka_unit_test(a_bad_record_is_named_or_skipped),
        cmocka_unit_test(wthor_faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
