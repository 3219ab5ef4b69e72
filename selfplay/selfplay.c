#include "selfplay/selfplay.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"
#include "search/search.h"
#include "selfplay/lookahead.h"
#include <string.h>

enum {
    MAX_ROWS = 128,
    MAX_BLOCK = 64, /* games that advance together, so that one ply's weights stay in cache */

    COMMON_PLIES = 6, /* these repeat so often that only one game in COMMON_SHARE stores them */
    COMMON_SHARE = 8
};

ff_selfplay_settings ff_selfplay_defaults(void) {
    return (ff_selfplay_settings){.seed = 1,
                                  .depth = 2,
                                  .exact_empties = 8,
                                  .opening_moves = 16,
                                  .exploration = 0.05,
                                  .blend = 0.7,
                                  .margin = 0.7};
}

typedef struct {
    uint64_t number;
    ff_random random;
    ff_board board;
    bool white, over;
    int opening, stored_from; /* the plies where random moves end and rows begin */
    int count;
    ff_scored_moves kept;
    ff_position rows[MAX_ROWS];
} game;

/* One thread's tools. */
typedef struct {
    const ff_weights *weights;
    const ff_selfplay_settings *settings;
    ff_lookahead *lookahead;
    ff_search *search;
} player;

static void move_on(game *self, int move) {
    self->board = ff_board_play(self->board, move);
    self->white = !self->white;
}

static void begin(game *self, const ff_selfplay_settings *settings, uint64_t number) {
    memset(self, 0, offsetof(game, rows));
    self->number = number;
    self->random = ff_random_stream(settings->seed, number);
    self->board = settings->reversi ? FF_REVERSI_START : FF_START;
    self->opening = (int)ff_random_below(&self->random, (uint64_t)settings->opening_moves + 1);
    self->stored_from = ff_random_below(&self->random, COMMON_SHARE) ? COMMON_PLIES : 0;
    while (ff_board_is_placing(self->board))
        move_on(self, ff_random_bit(&self->random, ff_board_moves(self->board)));
}

/* Stores the position, and plays the move. */
static void record(game *self, int move, float score, int depth, int flags) {
    if (ff_ply(self->board) >= self->stored_from)
        self->rows[self->count++] =
            (ff_position){.board = self->board,
                          .game = self->number,
                          .score = score,
                          .depth = (uint8_t)depth,
                          .move = (uint8_t)move,
                          .flags = (uint8_t)(flags | (self->white ? FF_WHITE_TO_MOVE : 0))};
    move_on(self, move);
}

/* Passes if the mover must. Returns the moves then open: none at the end. */
static uint64_t reach_a_move(game *self) {
    uint64_t moves = ff_board_moves(self->board);
    if (!moves && (moves = ff_board_moves(ff_board_pass(self->board))))
        record(self, FF_PASS, 0, 0, 0);
    self->over = !moves;
    return moves;
}

static int choose(const player *tools, game *self, int *score) {
    const ff_selfplay_settings *settings = tools->settings;
    if (settings->depth <= 2)
        return tools->lookahead(tools->weights, self->board, settings->depth,
                                (int)(settings->margin * FF_DISC), &self->kept, score);
    ff_search_clear(tools->search);
    const ff_search_result result =
        ff_search_run(tools->search, self->board, &(ff_search_limits){.depth = settings->depth});
    *score = result.score;
    return result.move;
}

static void advance(const player *tools, game *self) {
    const uint64_t moves = reach_a_move(self);
    if (!moves) return;
    const int ply = ff_ply(self->board);
    const bool explore =
        ply < self->opening || ff_random_unit(&self->random) < tools->settings->exploration;
    int score = 0;
    const int best = explore && ply < self->stored_from ? FF_NO_MOVE : choose(tools, self, &score);
    const int move = explore ? ff_random_bit(&self->random, moves) : best;
    record(self, move, (float)score / FF_DISC, tools->settings->depth,
           move == best ? 0 : FF_EXPLORATORY);
}

static void play_exactly(const player *tools, game *self) {
    ff_search_clear(tools->search);
    while (reach_a_move(self)) {
        int move = FF_NO_MOVE;
        const int score = ff_search_solve(tools->search, self->board, &move);
        record(self, move, (float)score, ff_board_empties(self->board), FF_EXACT);
    }
}

/* From the end backwards. Each row is followed by one of the other side, since passes are rows. */
static void label(game *self, float blend) {
    int result = ff_board_final_score(self->board);
    float next = (float)result;
    for (int i = self->count - 1; i >= 0; i--) {
        ff_position *row = &self->rows[i];
        if (row->move == FF_PASS) {
            row->score = -row[1].score;
            row->depth = row[1].depth;
            row->flags |= row[1].flags & FF_EXACT;
            row->label = -next;
        } else if (row->flags & (FF_EXACT | FF_EXPLORATORY)) {
            row->label = row->score;
        } else {
            row->label = (1 - blend) * row->score - blend * next;
        }
        next = row->label;
        result = -result;
        row->result = (int8_t)result;
    }
}

static void play_block(const player *tools, game *games, uint64_t first, int count) {
    for (int g = 0; g < count; g++) begin(&games[g], tools->settings, first + (uint64_t)g);
    for (int empties = 60; empties > tools->settings->exact_empties; empties--)
        for (int g = 0; g < count; g++)
            if (!games[g].over) advance(tools, &games[g]);
    for (int g = 0; g < count; g++) {
        play_exactly(tools, &games[g]);
        label(&games[g], (float)tools->settings->blend);
    }
}

typedef struct {
    const ff_weights *weights;
    const ff_selfplay_settings *settings;
    const ff_progress *progress;
    uint64_t first, count;
    int threads, largest_block;
    pthread_mutex_t lock; /* guards the rest */
    uint64_t claimed, appended;
    struct finished *waiting; /* blocks that ended before an earlier one, by first game */
    ff_positions *out;
    bool failed;
} job;

typedef struct finished {
    struct finished *next;
    uint64_t first, games;
    size_t count;
    ff_position rows[];
} finished;

/* Blocks shrink towards the end, so that the threads finish together. */
static int claim(job *self, uint64_t *first) {
    pthread_mutex_lock(&self->lock);
    const uint64_t left = self->failed ? 0 : self->count - self->claimed;
    const uint64_t share = (left + 2 * (uint64_t)self->threads - 1) / (2 * (uint64_t)self->threads);
    const int count = share < (uint64_t)self->largest_block ? (int)share : self->largest_block;
    *first = self->claimed;
    self->claimed += (uint64_t)count;
    pthread_mutex_unlock(&self->lock);
    return count;
}

static void append_in_order(job *self, finished *block) {
    finished **place = &self->waiting;
    while (*place && (*place)->first < block->first) place = &(*place)->next;
    block->next = *place;
    *place = block;
    while ((block = self->waiting) && block->first == self->appended) {
        if ((self->failed |= !ff_positions_reserve(self->out, block->count))) return;
        memcpy(self->out->rows + self->out->count, block->rows, block->count * sizeof *block->rows);
        self->out->count += block->count;
        self->appended += block->games;
        self->waiting = block->next;
        free(block);
    }
    ff_progress_report(self->progress, "games", (double)self->appended, (double)self->count);
}

static void hand_in(job *self, const game *games, uint64_t first, int count) {
    size_t rows = 0;
    for (int g = 0; g < count; g++) rows += (size_t)games[g].count;
    finished *block = malloc(sizeof *block + rows * sizeof(ff_position));
    if (block) *block = (finished){.first = first, .games = (uint64_t)count};
    for (int g = 0; block && g < count; block->count += (size_t)games[g++].count)
        memcpy(block->rows + block->count, games[g].rows, games[g].count * sizeof(ff_position));
    pthread_mutex_lock(&self->lock);
    if (block)
        append_in_order(self, block);
    else
        self->failed = true;
    pthread_mutex_unlock(&self->lock);
}

static ff_error *work(void *context, int thread) {
    (void)thread;
    job *self = context;
    player tools = {self->weights, self->settings, FF_KERNEL_PICK(ff_lookahead), NULL};
    const bool deep = self->settings->depth > 4 || self->settings->exact_empties > 12;
    FF_TRY(ff_search_new(self->weights, deep ? 18 : 12, 1, &tools.search));
    game *games = malloc((size_t)self->largest_block * sizeof *games);
    ff_error *error = games ? NULL : FF_NO_MEMORY();
    uint64_t first = 0;
    for (int count = 0;
         games && !ff_progress_stopped(self->progress) && (count = claim(self, &first));) {
        play_block(&tools, games, self->first + first, count);
        hand_in(self, games, first, count);
    }
    free(games);
    ff_search_free(tools.search);
    return error;
}

ff_error *ff_selfplay(const ff_weights *weights, const ff_selfplay_settings *settings,
                      uint64_t first, uint64_t count, int threads, const ff_progress *progress,
                      ff_positions *out) {
    const bool slow = settings->depth > 3 || settings->exact_empties > 12;
    job all = {.weights = weights,
               .settings = settings,
               .progress = progress,
               .first = first,
               .count = count,
               .threads = threads,
               .largest_block = slow ? 1 : MAX_BLOCK,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .out = out};
    const size_t before = out->count;
    if (count > SIZE_MAX / 4096 || !ff_positions_reserve(out, count * 57)) return FF_NO_MEMORY();
    ff_error *error = ff_parallel(threads, work, &all);
    for (finished *next = NULL; all.waiting; all.waiting = next) {
        next = all.waiting->next;
        free(all.waiting);
    }
    if (!error && all.appended < count) error = all.failed ? FF_NO_MEMORY() : FF_STOPPED();
    if (error) out->count = before;
    return error;
}
