#include "base/number.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { KILOBYTE = 1 << 10, MEGABYTE = 1 << 20, GIGABYTE = 1 << 30 };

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
    const double value = strtod(text, &end);
    if (end == text || *end || strpbrk(text, "xX") || !(value >= low && value <= high))
        return FF_USAGE("%s must be a number from %g to %g, not '%.60s'", name, low, high, text);
    *out = value;
    return NULL;
}

/* The bytes in a unit such as K, MB or GiB; 0 if it is none. */
static double bytes_in(const char *unit) {
    static const char letters[] = "KMGT";
    if (!*unit) return MEGABYTE;
    const char *letter = strchr(letters, toupper((unsigned char)*unit));
    const char *rest = unit + 1;
    if (!letter || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0)) return 0;
    return pow(KILOBYTE, (double)(letter - letters + 1));
}

ff_error *ff_parse_bytes(const char *name, const char *text, uint64_t low, uint64_t high,
                         uint64_t *out) {
    char *end = NULL;
    const double number = strtod(text, &end);
    const double unit = bytes_in(end + strspn(end, " ")), value = number * unit;
    if (unit == 0 || !isdigit((unsigned char)*text) ||
        !(value >= (double)low && value <= (double)high))
        return FF_USAGE("%s must be a size such as 500M or 2G, from %gM to %gG, not '%.60s'", name,
                        (double)low / MEGABYTE, (double)high / GIGABYTE, text);
    *out = (uint64_t)value;
    return NULL;
}
