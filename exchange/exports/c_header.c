/* A C header: the tables of the weights' formula, the helpers of c_header.h.in, and a loop for each
 * step. The largest table is written as strings, which compilers read many times faster than
 * numbers. */
#include "base/destination.h"
#include "base/memory.h"
#include "exchange/exports/portable.h"
#include "exchange/exports/prefix.h"
#include "exchange/model_formula.h"
#include "exchange/sources.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define HELPERS "exchange/exports/c_header.h.in"
enum {
    LINE_BYTES = 64,
    LINE_NUMBERS = 16,
    LANES = 8,
    BLOCK = 16, /* so many values from a multiple of it lie within one line of strings */
    ZERO = 'O', /* with this added to each byte, small values are printable */
};

static const char preamble[] =
    "/* " FF_MARK " */\n"
    "/* An Othello evaluator. C99 or C++11; include it in one source file.\n"
    " *\n"
    " *     int ffeval_score(uint64_t mover, uint64_t opponent);\n"
    " *\n"
    " * Bit 0 is a1, bit 7 is h1 and bit 63 is h8. The score is the mover's expected final\n"
    " * margin, with FFEVAL_DISC units in a disc. It knows nothing of passes or the end. */\n"
    "#ifndef FFEVAL_H\n#define FFEVAL_H\n#include <stddef.h>\n#include <stdint.h>\n\n";

/* ---- Tables: each is read by ffeval_NAME(start, i), which gives the value at start + i ---- */

static void begin_reader(ff_bytes *out, const ff_tensor *table) {
    ff_bytes_print(out, "\nstatic inline int32_t ffeval_%s(size_t start, int i) {\n", table->name);
}

/* Compilers multiply narrow values faster. */
static int bits_needed(const ff_tensor *table) {
    for (size_t i = 0, count = ff_tensor_count(table); i < count; i++)
        if (ff_tensor_at(table, i) != (int16_t)ff_tensor_at(table, i)) return 32;
    return 16;
}

static void add_numbers(ff_bytes *out, const ff_tensor *table) {
    const size_t count = ff_tensor_count(table);
    ff_bytes_print(out, "\nstatic const int%d_t ffeval_%s_values[%zu] = {", bits_needed(table),
                   table->name, count);
    for (size_t i = 0; i < count; i++)
        ff_bytes_print(out, "%s%d,", i % LINE_NUMBERS ? "" : "\n", ff_tensor_at(table, i));
    ff_bytes_add_text(out, "\n};\n");
    begin_reader(out, table);
    ff_bytes_print(out, "    return (ffeval_%s_values + start)[i];\n}\n", table->name);
}

static void add_character(ff_bytes *out, uint8_t byte) {
    const char octal[4] = {'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)};
    if (byte >= ' ' && byte <= '~' && !strchr("\"\\?", byte)) /* ? would start trigraphs */
        ff_bytes_add(out, &byte, 1);
    else
        ff_bytes_add(out, octal, sizeof octal);
}

/* The table has values of 8 or 16 bits. */
static void add_strings(ff_bytes *out, const ff_tensor *table, const char *prefix) {
    const size_t size = (size_t)table->type;
    ff_bytes_print(out,
                   "\n/* The %s: little-endian int%zu_t values, plus 'O' for each byte. */\n"
                   "static const char %s_weights[][%d] = {\n\"",
                   table->name, 8 * size, prefix, LINE_BYTES + 1);
    for (size_t i = 0, count = ff_tensor_count(table); i < count; i++) {
        if (i && i * size % LINE_BYTES == 0) ff_bytes_add_text(out, "\",\n\"");
        const uint32_t value = (uint32_t)(ff_tensor_at(table, i) + (ZERO << 8 | ZERO));
        for (size_t b = 0; b < size; b++) add_character(out, (uint8_t)(value >> 8 * b));
    }
    ff_bytes_add_text(out, "\"};\n");
}

static void add_strings_reader(ff_bytes *out, const ff_tensor *table) {
    const int in_a_line = LINE_BYTES / (int)table->type;
    begin_reader(out, table);
    ff_bytes_print(out,
                   "    const char *bytes = ffeval_weights[start / %d] + start %% %d * %d + i * "
                   "%d;\n    return %s;\n}\n",
                   in_a_line, in_a_line, table->type, table->type,
                   table->type == FF_INT8
                       ? "(int8_t)(*bytes - 'O')"
                       : "(int16_t)((uint8_t)bytes[0] + 256 * (uint8_t)bytes[1] - 257 * 'O')");
}

/* ---- Steps: step number N fills the array vN ---- */

/* Item i of each step that goes item by item. A and B stand for item i of its inputs, a and b for
 * those arrays, N for its number, X for that as a bitboard, and T for its table's reader. */
static const char *const expressions[FF_OP_COUNT] = {[FF_OP_MOVER] = "mover",
                                                     [FF_OP_OPPONENT] = "opponent",
                                                     [FF_OP_SQUARES] = "$X",
                                                     [FF_OP_AND] = "$A & $B",
                                                     [FF_OP_OR] = "$A | $B",
                                                     [FF_OP_NOT] = "~$A",
                                                     [FF_OP_MOVE] =
                                                         "ffeval_move($A, $N > 0 ? i : i ^ 4)",
                                                     [FF_OP_AT_LEAST] = "ffeval_at_least($a, $N)",
                                                     [FF_OP_BITS] = "(int64_t)($A >> i & 1)",
                                                     [FF_OP_NUMBER] = "$N",
                                                     [FF_OP_ADD] = "$A + $B",
                                                     [FF_OP_MULTIPLY] = "$A * $B",
                                                     [FF_OP_SHIFT] = "$A >> $B",
                                                     [FF_OP_MIN] = "ffeval_min($A, $B)",
                                                     [FF_OP_MAX] = "ffeval_max($A, $B)",
                                                     [FF_OP_WRAP] = "ffeval_wrap($A, $N)",
                                                     [FF_OP_COLUMN] = "$a[$K / $L * i + $N]",
                                                     [FF_OP_TAKE] = "$T((size_t)$A, 0)"};

/* The other steps. V is the step's own array, L its length and K that of its first input. S is how
 * many values of a row are read from one start. W is L in whole vectors: at -O2, compilers
 * vectorise only a loop that leaves no remainder. */
static const char sum_code[] = "    $V[0] = 0;\n"
                               "    for (int k = 0; k < $K; k++) $V[0] += $a[k];\n";
static const char join_code[] = "    for (int i = 0; i < $K; i++) $V[i] = $a[i];\n"
                                "    for (int i = $K; i < $L; i++) $V[i] = $b[i - $K];\n";
static const char sum_rows_code[] =
    "    {\n"
    "        int32_t sums[$L] = {0};\n"
    "        for (int k = 0; k < $K; k++)\n"
    "            for (int part = 0; part < $L; part += $S)\n"
    "                for (int i = 0; i < $S; i++)\n"
    "                    sums[part + i] += $T((size_t)($a[k] * $L + part), i);\n"
    "        for (int i = 0; i < $L; i++) $V[i] = sums[i];\n"
    "    }\n";
static const char dot_code[] =
    "    {\n"
    "        uint32_t sums[$L] = {0};\n"
    "        for (int k = 0; k < $K; k++) {\n"
    "            const size_t row = (size_t)($b[0] * $K + k) * $L;\n"
    "            const uint32_t x = (uint32_t)$a[k];\n"
    "            if (!x) continue;\n"
    "            for (int i = 0; i < $W; i++) sums[i] += x * (uint32_t)$T(row, i);\n"
    "            for (int i = $W; i < $L; i++) sums[i] += x * (uint32_t)$T(row, i);\n"
    "        }\n"
    "        for (int i = 0; i < $L; i++) $V[i] = (int32_t)sums[i];\n"
    "    }\n";
static const char *const statements[FF_OP_COUNT] = {[FF_OP_SUM] = sum_code,
                                                    [FF_OP_JOIN] = join_code,
                                                    [FF_OP_SUM_ROWS] = sum_rows_code,
                                                    [FF_OP_DOT] = dot_code};

static void add_item(ff_bytes *out, const ff_formula *formula, int step) {
    ff_bytes_print(out, "v%d[%s]", step, formula->steps[step].length == 1 ? "0" : "i");
}

static void add_placeholder(ff_bytes *out, const ff_formula *formula, int number, char letter) {
    const ff_step *step = &formula->steps[number];
    if (letter == 'A' || letter == 'B') add_item(out, formula, step->inputs[letter - 'A']);
    if (letter == 'a' || letter == 'b') ff_bytes_print(out, "v%d", step->inputs[letter - 'a']);
    if (letter == 'V') ff_bytes_print(out, "v%d", number);
    if (letter == 'N') ff_bytes_print(out, "%" PRId64, step->number);
    if (letter == 'X') ff_bytes_print(out, "0x%016" PRIx64 "u", (uint64_t)step->number);
    if (letter == 'T') ff_bytes_print(out, "ffeval_%s", step->table->name);
    if (letter == 'L') ff_bytes_print(out, "%d", step->length);
    if (letter == 'K') ff_bytes_print(out, "%d", formula->steps[step->inputs[0]].length);
    if (letter == 'W') ff_bytes_print(out, "%d", step->length / LANES * LANES);
    if (letter == 'S') ff_bytes_print(out, "%d", step->length % BLOCK ? 1 : BLOCK);
}

static void add_code(ff_bytes *out, const ff_formula *formula, int number, const char *code) {
    for (; *code; code++)
        if (*code == '$')
            add_placeholder(out, formula, number, *++code);
        else
            ff_bytes_add(out, code, 1);
}

static void add_step(ff_bytes *out, const ff_formula *formula, int number) {
    const ff_step *step = &formula->steps[number];
    ff_bytes_print(out, "    %sint64_t v%d[%d];", ff_step_gives_sets(step) ? "u" : "", number,
                   step->length);
    if (step->label) ff_bytes_print(out, " /* %s */", step->label);
    ff_bytes_add_text(out, "\n");
    if (statements[step->operation]) {
        add_code(out, formula, number, statements[step->operation]);
        return;
    }
    const bool loops = step->length > 1 || step->operation == FF_OP_COLUMN;
    add_code(out, formula, number,
             loops ? "    for (int i = 0; i < $L; i++) $V[i] = " : "    $V[0] = ");
    add_code(out, formula, number, expressions[step->operation]);
    ff_bytes_add_text(out, ";\n");
}

/* All that follows the strings, with a zero byte after it. */
static void add_rest(ff_bytes *out, const ff_formula *formula) {
    add_strings_reader(out, &formula->tables[0]);
    for (int t = 1; t < formula->table_count; t++) add_numbers(out, &formula->tables[t]);
    ff_bytes_add_text(out, ff_source_text(HELPERS));
    ff_bytes_add_text(out,
                      "\nstatic inline int ffeval_score(uint64_t mover, uint64_t opponent) {\n");
    for (int number = 0; number < formula->step_count; number++) add_step(out, formula, number);
    ff_bytes_print(out, "    return (int)v%d[0];\n}\n\n#define FFEVAL_DISC %d\n#endif\n",
                   formula->step_count - 1, FF_DISC);
    ff_bytes_add(out, "", 1);
}

ff_error *ff_export_c(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out) {
    ff_formula *formula = NULL;
    FF_TRY(ff_model_formula(weights, &formula));
    ff_bytes rest = {0};
    add_rest(&rest, formula);
    out->failed |= rest.failed;
    ff_add_with_prefix(out, preamble, settings->prefix);
    add_strings(out, &formula->tables[0], settings->prefix); /* which may spell any word */
    if (!rest.failed) ff_add_with_prefix(out, (const char *)rest.data, settings->prefix);
    free(rest.data);
    free(formula);
    return NULL;
}
