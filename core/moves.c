/* The tables of core/moves.h, worked out by the compiler. */
#include "core/moves.h"

#define COLUMNS(byte) (0x0101010101010101U * ((byte)&0xff))
#define RIGHT_OF(square) COLUMNS(0xfe << (square) % 8)
#define LEFT_OF(square) COLUMNS(0x7f >> (7 - (square) % 8))
#define UP(ray, square) ((uint64_t)(ray) << (square))
#define DOWN(ray, square) ((uint64_t)(ray) >> (63 - (square)))

// clang-format off
#define RAYS(s) {{UP(0xfe, s) & RIGHT_OF(s), UP(0x0101010101010100, s),                            \
                  UP(0x0102040810204080, s) & LEFT_OF(s), UP(0x8040201008040200, s) & RIGHT_OF(s)},\
                 {DOWN(0x7f00000000000000, s) & LEFT_OF(s), DOWN(0x0080808080808080, s),           \
                  DOWN(0x0102040810204080, s) & RIGHT_OF(s),                                       \
                  DOWN(0x0040201008040201, s) & LEFT_OF(s)}}
#define TIMES_4(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define TIMES_16(f, n) TIMES_4(f, n), TIMES_4(f, (n) + 4), TIMES_4(f, (n) + 8), TIMES_4(f, (n) + 12)
#define TIMES_64(f, n) TIMES_16(f, n), TIMES_16(f, (n) + 16), TIMES_16(f, (n) + 32), TIMES_16(f, (n) + 48)

const ff_rays ff_rays_from[64] = {TIMES_64(RAYS, 0)};

/* `n` is 256 * place + discs. The gap to the nearest disc on each side is 8, so 0, without one. */
#define ABOVE(n) (__builtin_ctz((n) % 256 >> ((n) / 256 + 1) | 0x100) % 8)
#define BELOW(n) (__builtin_clz((unsigned)(n) << (31 - (n) / 256) << 1 | 0x800000) % 8)
#define TURNED(n) (ABOVE(n) + BELOW(n))
#define LINE(place) {TIMES_64(TURNED, 256 * (place)), TIMES_64(TURNED, 256 * (place) + 64),        \
                     TIMES_64(TURNED, 256 * (place) + 128), TIMES_64(TURNED, 256 * (place) + 192)}

const uint8_t ff_line_flips[8][256] = {LINE(0), LINE(1), LINE(2), LINE(3),
                                       LINE(4), LINE(5), LINE(6), LINE(7)};
// clang-format on
