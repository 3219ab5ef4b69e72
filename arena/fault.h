/* Why a player forfeits a game, and how many such games a result can bear. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FF_NO_FAULT,
    FF_FAULT_MISSING,
    FF_FAULT_CRASH,
    FF_FAULT_HANG,
    FF_FAULT_FLOOD,
    FF_FAULT_ILLEGAL,
    FF_FAULT_PROTOCOL,
    FF_FAULT_TIME,
    FF_FAULT_RESIGN,
    FF_FAULTS
} ff_fault;

enum { FF_DETAIL_SIZE = 512 }; /* of the text that explains one */

#define FF_DEFAULT_MAX_FAULTS 2.0 /* percent of a player's games */

const char *ff_fault_name(ff_fault fault);

/* To resign is a way of playing; any other forfeit says nothing of strength. */
static inline bool ff_fault_is_failure(ff_fault fault) {
    return fault != FF_NO_FAULT && fault != FF_FAULT_RESIGN;
}

/* Whether `failures` in `games` are over `max_percent`, and too many to be a mishap. While more
 * games are to come, that takes more of them than in the `final` count. */
bool ff_too_many_failures(int64_t failures, int64_t games, double max_percent, bool final);
