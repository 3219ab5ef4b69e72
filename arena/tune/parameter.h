/* A player's option as something to tune. */
#pragma once
#include "arena/player.h"

typedef struct {
    char name[FF_OPTION_NAME_SIZE];
    double start, low, high;
    bool whole; /* it takes whole numbers only */
} ff_tuned_parameter;

/* Reads "NAME=START,MIN,MAX". Without a decimal point, the parameter is a whole number. */
FF_CHECKED ff_error *ff_tuned_parameter_parse(const char *text, ff_tuned_parameter *out);
/* Where `value` lies in the range, from 0 to 1. */
double ff_tuned_parameter_place(const ff_tuned_parameter *parameter, double value);
/* The value at a place, not yet rounded. */
double ff_tuned_parameter_value(const ff_tuned_parameter *parameter, double place);
/* Sets the player's option. A whole number is `value + rounding`, rounded down. */
FF_CHECKED ff_error *ff_tuned_parameter_set(const ff_tuned_parameter *parameter, double value,
                                            double rounding, ff_player *player);
/* The option's value in a player that has been given it. */
const char *ff_tuned_parameter_text(const ff_tuned_parameter *parameter, const ff_player *player);
