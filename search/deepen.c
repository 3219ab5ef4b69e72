/* Iterative deepening: a series of searches of the root, each deeper or surer than the last, and
 * each in a window about the score that is expected. */
#include "base/clock.h"
#include "search/team.h"

FF_KERNEL_DECLARE(ff_search_kernel, ff_search_entries);

enum {
    TINY_SOLVE = 8,     /* empties that are solved without even a guess at the score */
    TEAM_DEPTH = 7,     /* a shallower search is over before threads have started */
    PLIES_PER_STEP = 2, /* depth beyond the empties that buys one step of confidence */
    WHOLE_WINDOW = 2 * FF_INFINITE,
    NARROW_MISSES = 3,     /* of an endgame's window, before it widens */
    STEADY_MISSES = 4,     /* of any window, before it widens on both sides */
    SETTLED_ITERATIONS = 4 /* that agree on a move */
};

typedef struct {
    ff_search *search;
    const ff_search_limits *limits;
    ff_board board; /* after the pass, if the root's mover must pass */
    bool passed;
    uint64_t moves;
    int empties;
    int depth, confidence; /* of the last search to make */
    int score;             /* for the mover of `board` */
    int searched;          /* the depth of the last search that finished */
    int agreements;        /* iterations since the best move last changed */
    ff_line line;
    ff_search_result result;
} deepening;

static void publish(deepening *run) {
    ff_search_result *result = &run->result;
    result->score = run->passed ? -run->score : run->score;
    result->line[0] = FF_PASS;
    memcpy(result->line + run->passed, run->line.moves, (size_t)run->line.length);
    result->line_length = run->line.length + run->passed;
    result->move = result->line[0];
}

static void note_work(deepening *run) {
    run->result.nodes = run->search->nodes;
    run->result.seconds = ff_now() - run->search->began;
}

static int best_move(const deepening *run) {
    return run->line.length ? run->line.moves[0] : FF_NO_MOVE;
}

static int expected_score(const deepening *run, int depth) {
    if (run->searched == run->empties) return run->score;
    const int score =
        run->score + ff_error_drift(&run->search->errors, run->empties, run->searched, depth);
    if (depth < run->empties) return score;
    return ff_within(ff_nearest_final(score), -FF_MAX_SCORE, FF_MAX_SCORE);
}

/* Half the width of the first window. In the endgame it holds one result. */
static int first_width(const deepening *run, int depth) {
    const ff_search_parameters *tuned = &run->search->parameters;
    if (!run->line.length) return WHOLE_WINDOW;
    if (depth == run->empties) return 1;
    return depth < tuned->aspiration_depth ? WHOLE_WINDOW : tuned->aspiration_window;
}

/* Searches until the score falls inside the window. Returns false if stopped before that. */
static bool aspire(deepening *run, int depth, int confidence) {
    ff_search *search = run->search;
    int score = expected_score(run, depth);
    int width = first_width(run, depth);
    int below = width;
    int above = width;
    for (int misses = 0;; misses++) {
        const ff_query query = {.depth = depth,
                                .confidence = confidence,
                                .alpha = ff_max(score - below, -FF_INFINITE),
                                .beta = ff_min(score + above, FF_INFINITE)};
        score = search->kernel->root(search->workers, run->board, run->moves, best_move(run), query,
                                     &run->line);
        if (search->stopped) return false;
        if (score > query.alpha && score < query.beta) break;
        if (depth < run->empties || misses >= NARROW_MISSES)
            width = ff_min(2 * width + FF_DISC, WHOLE_WINDOW);
        const bool unsteady = misses > STEADY_MISSES; /* pruning can make a bound untrue */
        below = score <= query.alpha || unsteady ? width : 1;
        above = score >= query.beta || unsteady ? width : 1;
    }
    run->score = score;
    return true;
}

/* Near the end, a bold search to the end is better than a midgame search of the same cost. So the
 * last `endgame_leap` depths stand for such searches, and confidence rises evenly through them, to
 * FF_LIKELY at a depth of all the empties. */
static int confidence_at(const deepening *run, int depth) {
    const int spare = depth - run->empties;
    if (spare >= 0) return ff_min(FF_LIKELY + spare / PLIES_PER_STEP, FF_CERTAIN);
    const int span = run->search->parameters.endgame_leap - 1;
    return FF_LIKELY * (span + spare) / span;
}

/* Several depths share a confidence. So that each is surer than the one before, its margin lies a
 * part of the way to that of the next confidence. */
static void set_endgame_margins(const deepening *run) {
    int *margins = run->search->endgame_margins;
    memcpy(margins, run->search->parameters.endgame_margins, sizeof run->search->endgame_margins);
    if (run->depth < run->empties || run->confidence >= FF_LIKELY) return;
    const int span = run->search->parameters.endgame_leap - 1;
    const int part = FF_LIKELY * (span + run->limits->depth - run->empties) % span;
    const int rise = margins[run->confidence + 1] - margins[run->confidence];
    margins[run->confidence] += rise * part / span;
}

/* The depth that a search to the end stands for. */
static int depth_of_solve(const deepening *run, int confidence) {
    int depth = confidence == run->confidence
                    ? run->limits->depth
                    : run->empties - run->search->parameters.endgame_leap + 1;
    if (confidence == FF_CERTAIN) return run->empties;
    while (confidence_at(run, depth) < confidence) depth++;
    return ff_min(depth, run->empties);
}

/* Under a clock, time is saved on easy moves for those where the search changes its mind. */
static bool has_thought_enough(const deepening *run) {
    const ff_search_parameters *tuned = &run->search->parameters;
    if (run->limits->aim_seconds <= 0) return false;
    int percent =
        run->agreements >= SETTLED_ITERATIONS ? tuned->clock_settled : tuned->clock_unsettled;
    const bool choice = !run->passed && run->moves & (run->moves - 1);
    if (!choice) percent = tuned->clock_forced;
    return ff_now() - run->search->began >= run->limits->aim_seconds * percent / 100;
}

/* The first iteration always finishes, so that there is a move to play. One that is stopped still
 * counts if it has found a better move. */
static bool iterate(deepening *run, int depth, int confidence) {
    ff_search *search = run->search;
    if (search->stopped) return false;
    const int move_before = best_move(run);
    const bool finished = aspire(run, depth, confidence);
    publish(run);
    if (!finished) return false;
    run->agreements = best_move(run) == move_before ? run->agreements + 1 : 0;
    run->searched = depth;
    run->result.depth = depth < run->empties ? depth : depth_of_solve(run, confidence);
    run->result.exact = depth == run->empties && confidence == FF_CERTAIN;
    search->limits = run->limits;
    ff_worker_poll(search->workers);
    if (has_thought_enough(run)) search->stopped = true;
    if (run->limits->on_iteration) {
        note_work(run);
        run->limits->on_iteration(run->limits->context, &run->result);
    }
    return true;
}

static bool is_limited(const ff_search_limits *limits) {
    return limits->nodes || limits->seconds > 0;
}

/* Whether shallower results may be seen. If not, only those that pay for themselves are made. */
static bool is_watched(const ff_search_limits *limits) {
    return limits->on_iteration || is_limited(limits);
}

static void deepen_to(deepening *run, int last, int confidence) {
    const int step = is_watched(run->limits) ? 1 : 2;
    int depth = step == 1 || last == 1 ? 1 : 2 + last % 2;
    while (depth <= last && iterate(run, depth, confidence)) depth += step;
}

/* Whether to make a selective solve of this confidence on the way to a surer one. Without a limit
 * it must pay for itself, by centring the window and ordering the moves. Under one it may be the
 * last that finishes. */
static bool is_worth_a_pass(const deepening *run, int confidence) {
    const ff_search_parameters *tuned = &run->search->parameters;
    const int step = is_limited(run->limits) ? tuned->pass_step_limited : tuned->pass_step;
    return run->empties >= tuned->pass_empties + confidence * step / 10;
}

/* The last midgame search on the way to the end. Unless its result may be seen, it only centres
 * the window and orders the moves, and a shallower one does that for less. */
static int guess_depth(const deepening *run) {
    const ff_search_parameters *tuned = &run->search->parameters;
    const int deepest = run->empties - tuned->endgame_leap;
    if (is_watched(run->limits)) return deepest;
    return ff_min(deepest, run->empties * tuned->guess_depth / 100);
}

static void deepen_to_end(deepening *run) {
    const int empties = run->empties;
    /* ProbCut speeds up the guesses that guide a solve. But under a limit a guess may be the
     * answer. */
    const int least = !run->limits->selective && is_limited(run->limits) ? FF_CERTAIN : FF_BOLD;
    if (empties > FF_SMALL_SOLVE)
        deepen_to(run, guess_depth(run), least);
    else if (empties > TINY_SOLVE)
        deepen_to(run, 1, least);
    for (int confidence = least; confidence < run->confidence; confidence++)
        if (is_worth_a_pass(run, confidence)) iterate(run, empties, confidence);
    iterate(run, empties, run->confidence);
}

static void deepen(void *context) {
    deepening *run = context;
    if (run->depth == run->empties)
        deepen_to_end(run);
    else
        deepen_to(run, run->depth, run->confidence);
}

static void choose_goal(deepening *run) {
    const ff_search_limits *limits = run->limits;
    const int left = run->empties - limits->depth; /* at the leaves */
    const bool prunes_endgame = limits->selective && run->empties > FF_SMALL_SOLVE;
    run->depth = run->empties;
    run->confidence = FF_CERTAIN;
    if (run->empties <= limits->exact_empties || limits->depth >= FF_MAX_DEPTH) return;
    if (prunes_endgame && left < run->search->parameters.endgame_leap) {
        run->confidence = confidence_at(run, limits->depth);
    } else if (left > 0) {
        run->depth = limits->depth;
        run->confidence = limits->selective ? FF_BOLD : FF_CERTAIN;
    }
}

static void begin(ff_search *search) {
    search->kernel = FF_KERNEL_PICK(ff_search_entries);
    if (!search->has_outlooks)
        ff_outlooks_fill(&search->outlooks, &search->errors, &search->parameters);
    search->has_outlooks = true;
    search->limits = NULL;
    search->began = ff_now();
    search->stopped = false;
    search->nodes = 0;
    for (int i = 0; i < search->threads; i++) search->workers[i].nodes = 0;
    ff_hash_age(&search->table);
}

/* At the end of the game, or at depth 0. */
static ff_search_result score_without_search(const deepening *run) {
    int score = 0;
    if (!run->moves)
        score = ff_board_final_score(run->board) * FF_DISC;
    else if (run->search->weights)
        score = ff_evaluate(run->search->weights, run->board);
    return (ff_search_result){.move = FF_NO_MOVE,
                              .score = run->passed ? -score : score,
                              .exact = !run->moves,
                              .nodes = 1};
}

static bool is_worth_a_team(const deepening *run) {
    if (run->search->threads == 1) return false;
    return run->depth < run->empties ? run->depth >= TEAM_DEPTH : run->empties > FF_SMALL_SOLVE;
}

ff_search_result ff_search_run(ff_search *search, ff_board board, const ff_search_limits *limits) {
    deepening run = {.search = search, .limits = limits, .empties = ff_board_empties(board)};
    run.passed = !ff_board_moves(board);
    run.board = run.passed ? ff_board_pass(board) : board;
    run.moves = ff_board_moves(run.board);
    if (!run.passed && run.moves & ~limits->excluded) run.moves &= ~limits->excluded;
    choose_goal(&run);
    if (!run.moves || run.depth <= 0) return score_without_search(&run);
    begin(search);
    set_endgame_margins(&run);
    if (is_worth_a_team(&run))
        ff_team_run(search, deepen, &run);
    else
        deepen(&run);
    for (int i = 0; i < search->threads; i++) search->nodes += search->workers[i].nodes;
    note_work(&run);
    return run.result;
}

int ff_search_solve(ff_search *search, ff_board board, int *move) {
    if (ff_board_empties(board) > FF_SMALL_SOLVE) {
        const ff_search_limits limits = {.exact_empties = FF_SQUARES};
        const ff_search_result result = ff_search_run(search, board, &limits);
        *move = result.move;
        return result.score / FF_DISC;
    }
    ff_search_kernel *kernel = FF_KERNEL_PICK(ff_search_entries);
    if (ff_board_moves(board)) return kernel->solve(search->workers, board, move);
    if (ff_board_is_over(board)) {
        *move = FF_NO_MOVE;
        return ff_board_final_score(board);
    }
    const int score = -kernel->solve(search->workers, ff_board_pass(board), move);
    *move = FF_PASS;
    return score;
}
