/* The generalized sequential probability ratio test, on pentanomial counts. */
#pragma once
#include "arena/stats/tally.h"
#include "base/error.h"

enum { FF_SPRT_MAX_LOGISTIC = 400, FF_SPRT_MAX_NORMALIZED = 100 }; /* for a hypothesis, in Elo */

typedef struct {
    double elo0, elo1;  /* the hypotheses H0 and H1; elo0 < elo1 */
    double alpha, beta; /* the error rates: positive, and less than 1 together */
    bool normalized;    /* the hypotheses are in normalized Elo, not logistic */
} ff_sprt;

typedef enum { FF_UNDECIDED, FF_H0, FF_H1 } ff_verdict;

typedef struct {
    double llr, lower, upper; /* the log-likelihood ratio, and where it accepts H0 and H1 */
    ff_verdict verdict;
} ff_sprt_state;

FF_CHECKED ff_error *ff_sprt_test(const ff_sprt *sprt, const ff_tally *tally, ff_sprt_state *out);
/* "undecided", "H0" or "H1". */
const char *ff_verdict_name(ff_verdict verdict);
