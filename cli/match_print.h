/* A match's standings as text: live on a terminal, and at the end. */
#pragma once
#include "arena/standings.h"

typedef struct {
    const ff_match *match;
    const ff_progress *terminal;
    bool live;
    int lines; /* of standings now on the screen */
    double drawn;
    /* For ff_match_run. Both point back at this display. */
    ff_progress progress;
    ff_match_watcher watcher;
} ff_match_display;

void ff_match_display_start(ff_match_display *display, const ff_match *match);
void ff_match_display_clear(ff_match_display *display);
/* The final report, on stdout. */
void ff_match_print(const ff_match *match, const ff_standings *standings);
/* On stderr: what would make a reader misjudge the result. */
void ff_match_print_warnings(const ff_match *match, const ff_standings *standings);
