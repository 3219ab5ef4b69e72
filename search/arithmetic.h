/* Small sums with whole numbers. */
#pragma once

enum { PERCENT = 100 };

static inline int ff_min(int a, int b) {
    return a < b ? a : b;
}

static inline int ff_max(int a, int b) {
    return a > b ? a : b;
}

/* The nearest to `value` in low..high. */
static inline int ff_within(int value, int low, int high) {
    return ff_max(low, ff_min(value, high));
}
