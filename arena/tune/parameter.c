#include "arena/tune/parameter.h"
#include "base/memory.h"
#include "base/number.h"
#include <math.h>
#include <string.h>

#define MAX_VALUE 1e15     /* whole numbers up to here are exact */
enum { RANGE_DIGITS = 4 }; /* a real is written to about a ten-thousandth of its range */

ff_error *ff_tuned_parameter_parse(const char *text, ff_tuned_parameter *out) {
    FF_SCOPED char *copy = FF_OWN(strdup(text));
    if (!copy) return FF_NO_MEMORY();
    char *rest = copy;
    const char *name = strsep(&rest, "=");
    *out = (ff_tuned_parameter){.whole = rest && !strpbrk(rest, ".eE")};
    double *const numbers[] = {&out->start, &out->low, &out->high};
    size_t count = 0;
    for (; rest && count < FF_COUNT(numbers); count++) {
        rest += strspn(rest, " ");
        FF_TRY(ff_parse_real(name, strsep(&rest, ","), -MAX_VALUE, MAX_VALUE, numbers[count]));
    }
    if (rest || count < FF_COUNT(numbers) || strlen(name) >= sizeof out->name)
        return FF_USAGE("write NAME=START,MIN,MAX, such as margin=100,0,400");
    if (out->low >= out->high || out->start < out->low || out->start > out->high)
        return FF_USAGE("MIN must be below MAX, with START between them");
    snprintf(out->name, sizeof out->name, "%s", name);
    return NULL;
}

double ff_tuned_parameter_place(const ff_tuned_parameter *parameter, double value) {
    return (value - parameter->low) / (parameter->high - parameter->low);
}

double ff_tuned_parameter_value(const ff_tuned_parameter *parameter, double place) {
    return parameter->low + place * (parameter->high - parameter->low);
}

ff_error *ff_tuned_parameter_set(const ff_tuned_parameter *parameter, double value, double rounding,
                                 ff_player *player) {
    int decimals = 0;
    if (parameter->whole)
        value = fmin(floor(value + rounding), parameter->high);
    else
        decimals = (int)fmax(1, RANGE_DIGITS - floor(log10(parameter->high - parameter->low)));
    char text[FF_OPTION_VALUE_SIZE];
    snprintf(text, sizeof text, "%.*f", decimals, value); /* not every engine reads an exponent */
    return ff_player_set_option(player, parameter->name, text);
}

const char *ff_tuned_parameter_text(const ff_tuned_parameter *parameter, const ff_player *player) {
    const ff_player_option *option = player->options;
    while (strcmp(option->name, parameter->name) != 0) option++;
    return option->value;
}
