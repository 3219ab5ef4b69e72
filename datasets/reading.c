#include "datasets/reading.h"
#include "datasets/records/board.h"

bool ff_swaps_sides(const ff_reading *reading) {
    ff_colour colour = FF_BLACK;
    return reading->black_is && ff_scan_colour(reading->black_is, &colour) && colour == FF_WHITE;
}
