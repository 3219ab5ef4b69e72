#include "base/number.h"
#include "base/system/c_locale.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { KILOBYTE = 1 << 10 };
static const char unit_letters[] = "KMGT";

double ff_strtod(const char *text, char **end) {
    FF_IN_C_LOCALE;
    return strtod(text, end);
}

ff_error *ff_parse_u64(const char *name, const char *text, uint64_t low, uint64_t high,
                       uint64_t *out) {
    char *end = NULL;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[*text == '+']) || *end || errno || value < low || value > high)
        return FF_USAGE("%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%.60s'",
                        name, low, high, text);
    *out = value;
    return NULL;
}

ff_error *ff_parse_int(const char *name, const char *text, int low, int high, int *out) {
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < low || value > high)
        return FF_USAGE("%s must be a whole number from %d to %d, not '%.60s'", name, low, high,
                        text);
    *out = (int)value;
    return NULL;
}

ff_error *ff_parse_real(const char *name, const char *text, double low, double high, double *out) {
    char *end = NULL;
    const double value = ff_strtod(text, &end);
    if (end == text || *end || strpbrk(text, "xX") || !(value >= low && value <= high))
        return FF_USAGE("%s must be a number from %g to %g, not '%.60s'", name, low, high, text);
    *out = value;
    return NULL;
}

/* The bytes in a unit such as K, MB or GiB; 0 if it is none. */
static double bytes_in(const char *unit) {
    if (!*unit || strcasecmp(unit, "B") == 0) return 1;
    const char *letter = strchr(unit_letters, toupper((unsigned char)*unit));
    const char *rest = unit + 1;
    if (!letter || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0)) return 0;
    return pow(KILOBYTE, (double)(letter - unit_letters + 1));
}

const char *ff_bytes_text(uint64_t bytes, char text[FF_BYTES_TEXT]) {
    int unit = 0;
    for (; bytes && bytes % KILOBYTE == 0 && unit_letters[unit]; unit++) bytes /= KILOBYTE;
    snprintf(text, FF_BYTES_TEXT, "%" PRIu64 "%.*s", bytes, unit > 0,
             unit_letters + (unit ? unit - 1 : 0));
    return text;
}

/* The unit that was most likely left out of a number too small for bytes, or 0. */
static char forgotten_unit(double number, uint64_t low, uint64_t high) {
    /* What may be as small as a few kilobytes is usually given in them. */
    for (const char *letter = low <= KILOBYTE ? "KMG" : "MGK"; *letter; letter++) {
        const double value = number * bytes_in((char[]){*letter, '\0'});
        if (value >= (double)low && value <= (double)high) return *letter;
    }
    return 0;
}

ff_error *ff_parse_bytes(const char *name, const char *text, uint64_t low, uint64_t high,
                         uint64_t *out) {
    FF_IN_C_LOCALE;
    char *end = NULL;
    const double number = strtod(text, &end);
    const double unit_bytes = bytes_in(end + strspn(end, " "));
    const double value = number * unit_bytes;
    const bool is_size = isdigit((unsigned char)*text) && !strpbrk(text, "xX") && unit_bytes > 0;
    if (is_size && value >= (double)low && value <= (double)high) {
        *out = (uint64_t)value;
        return NULL;
    }
    char least[FF_BYTES_TEXT];
    char most[FF_BYTES_TEXT];
    const char unit = is_size && !*end ? forgotten_unit(number, low, high) : 0;
    if (unit)
        return FF_USAGE(
            "%s %.60s means that many bytes, and the least is %s; did you mean %.60s%c?", name,
            text, ff_bytes_text(low, least), text, unit);
    return FF_USAGE("%s must be a size such as 256K, 500M or 2G, from %s to %s, not '%.60s'", name,
                    ff_bytes_text(low, least), ff_bytes_text(high, most), text);
}
