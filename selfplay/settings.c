#include "selfplay/settings.h"

enum { MOST_PLIES = 60, MOST_DISCS = 1000 /* far more than any score, and so as good as none */ };

ff_selfplay_settings ff_selfplay_defaults(void) {
    return (ff_selfplay_settings){.seed = 1,
                                  .depth = 2,
                                  .exact_empties = 8,
                                  .opening_moves = 16,
                                  .exploration = 0.4, /* where odd and even depths agree */
                                  .blend = 0.6,
                                  .margin = 1.5,
                                  .temperature = 3,
                                  .balance = 3,
                                  .carry = 1,
                                  .resign = 28,
                                  .lead = 6};
}

#define AT(member) .offset = offsetof(ff_selfplay_settings, member)

const ff_play_setting ff_play_settings[FF_PLAY_SETTINGS] = {
    {.name = "depth",
     .flag = "depth",
     .argument = "D",
     .help = "of each move's search",
     AT(depth),
     .whole = true,
     .low = 1,
     .high = MOST_PLIES,
     .since_0_1 = true},
    {.name = "exact",
     .flag = "exact",
     .argument = "EMPTIES",
     .help = "play and label exactly from here on",
     AT(exact_empties),
     .whole = true,
     .high = MOST_PLIES,
     .since_0_1 = true},
    {.name = "opening",
     .flag = "opening-moves",
     .argument = "N",
     .help = "begin with 0 to N random moves; with --openings, their first N",
     AT(opening_moves),
     .whole = true,
     .high = MOST_PLIES,
     .since_0_1 = true},
    {.name = "exploration",
     .flag = "exploration",
     .argument = "P",
     .help = "the chance of a random move after the opening",
     AT(exploration),
     .high = 1,
     .since_0_1 = true},
    {.name = "blend",
     .flag = "blend",
     .argument = "X",
     .help = "the share of a label that comes from the next one",
     AT(blend),
     .high = 1,
     .since_0_1 = true},
    {.name = "margin",
     .flag = "margin",
     .argument = "DISCS",
     .help = "up to depth 6, skip moves that look this much worse",
     AT(margin),
     .high = MOST_DISCS,
     .since_0_1 = true},
    {.name = "temperature",
     .flag = "temperature",
     .argument = "DISCS",
     .help = "draw random moves by their scores; 0 draws evenly",
     AT(temperature),
     .high = MOST_DISCS},
    {.name = "balance",
     .flag = "balance",
     .argument = "DISCS",
     .help = "draw opening moves by how even they leave the game",
     AT(balance),
     .high = MOST_DISCS},
    {.name = "carry",
     .flag = "carry",
     .argument = "X",
     .help = "the share of --blend that passes through a random move",
     AT(carry),
     .high = 1},
    {.name = "resign",
     .flag = "resign",
     .argument = "DISCS",
     .help = "end four games in five at this lead; 0 plays all out",
     AT(resign),
     .high = FF_SQUARES},
    {.name = "lead",
     .flag = "lead",
     .argument = "DISCS",
     .help = "in those four, random moves give back a lead beyond this; 0 keeps it",
     AT(lead),
     .high = FF_SQUARES},
};

double ff_play_setting_get(const ff_selfplay_settings *settings, const ff_play_setting *which) {
    const void *member = (const char *)settings + which->offset;
    return which->whole ? *(const int *)member : *(const double *)member;
}

void ff_play_setting_put(ff_selfplay_settings *settings, const ff_play_setting *which,
                         double value) {
    void *member = (char *)settings + which->offset;
    if (which->whole)
        *(int *)member = (int)value;
    else
        *(double *)member = value;
}

ff_error *ff_selfplay_settings_check(const ff_selfplay_settings *settings) {
    for (int i = 0; i < FF_PLAY_SETTINGS; i++) {
        const ff_play_setting *which = &ff_play_settings[i];
        const double value = ff_play_setting_get(settings, which);
        if (value >= which->low && value <= which->high) continue;
        return FF_USAGE("%s must be from %g to %g, not %g", which->flag, which->low, which->high,
                        value);
    }
    return NULL;
}
