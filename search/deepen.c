/* Iterative deepening: a series of searches of the root, each deeper or surer than the last, and
 * each in a window about the score that is expected. */
#include "base/clock.h"
#include "search/team.h"

FF_KERNEL_DECLARE(ff_search_kernel, ff_search_entries);

enum {
    TINY_SOLVE = 8, /* empties that are solved without even a guess at the score */
    SMALL_SOLVE =
        14, /* empties that are solved after a guess, on one thread, and never selectively */
    TEAM_DEPTH = 7,    /* a shallower search is over before threads have started */
    PLIES_PER_STEP = 2 /* depth beyond the empties that buys one step of confidence */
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

static void tally(deepening *run) {
    run->result.nodes = run->search->nodes;
    run->result.seconds = ff_now() - run->search->began;
}

static int clamp(int score, int limit) {
    return ff_max(-limit, ff_min(score, limit));
}

/* Searches until the score falls inside the window. Returns false if stopped before that.
 * In the endgame the window holds one result, and widens only after it has missed a few times. */
static bool aspire(deepening *run, int depth, int confidence) {
    ff_search *search = run->search;
    const bool to_end = depth == run->empties;
    int score = to_end ? clamp(ff_final_floor(run->score + FF_DISC), FF_MAX_SCORE) : run->score;
    int width = to_end ? 1 : search->parameters.aspiration_window;
    if (!run->line.length || (!to_end && depth < search->parameters.aspiration_depth))
        width = 2 * FF_INFINITE;
    for (int below = width, above = width, misses = 0;; misses++) {
        const ff_query query = {depth, confidence, clamp(score - below, FF_INFINITE),
                                clamp(score + above, FF_INFINITE)};
        const int first = run->line.length ? run->line.moves[0] : FF_NO_MOVE;
        score =
            search->kernel->root(search->workers, run->board, run->moves, first, query, &run->line);
        if (search->stopped) return false;
        if (score > query.alpha && score < query.beta) break;
        if (!to_end || misses >= 3) width = ff_min(2 * width + FF_DISC, 2 * FF_INFINITE);
        const bool unsteady = misses > 4; /* pruning can make a bound untrue in another window */
        below = score <= query.alpha || unsteady ? width : 1;
        above = score >= query.beta || unsteady ? width : 1;
    }
    run->score = score;
    return true;
}

/* The first iteration always finishes, so that there is a move to play. */
static bool iterate(deepening *run, int depth, int confidence) {
    ff_search *search = run->search;
    if (search->stopped) return false;
    const bool finished = aspire(run, depth, confidence);
    publish(run);
    if (!finished) return false;
    run->result.depth = depth;
    run->result.exact = depth == run->empties && confidence == FF_CERTAIN;
    search->limits = run->limits;
    ff_worker_poll(search->workers);
    if (run->limits->on_iteration) {
        tally(run);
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

static void deepen_to_end(deepening *run) {
    static const int worthwhile_from[FF_CERTAIN] = {19, 25, 31}; /* empties */
    const int empties = run->empties;
    /* ProbCut speeds up the guesses that guide a solve. But under a limit a guess may be the
     * answer. */
    const int least = !run->limits->selective && is_limited(run->limits) ? FF_CERTAIN : FF_BOLD;
    if (empties > TINY_SOLVE)
        deepen_to(run, empties > SMALL_SOLVE ? empties - run->search->parameters.endgame_leap : 1,
                  least);
    for (int confidence = least; confidence < run->confidence && confidence < FF_CERTAIN;
         confidence++)
        if (empties >= worthwhile_from[confidence]) iterate(run, empties, confidence);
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
    const int spare = limits->depth - run->empties;
    const bool solve = run->empties <= limits->exact_empties;
    run->depth = solve || spare >= 0 ? run->empties : limits->depth;
    if (solve || !limits->selective || limits->depth >= FF_MAX_DEPTH ||
        (spare >= 0 && run->empties <= SMALL_SOLVE))
        run->confidence = FF_CERTAIN;
    else
        run->confidence = ff_min(ff_max(spare, 0) / PLIES_PER_STEP, FF_CERTAIN);
}

static void begin(ff_search *search) {
    search->kernel = FF_KERNEL_PICK(ff_search_entries);
    search->errors = ff_error_model_of(search->weights);
    search->limits = NULL;
    search->began = ff_now();
    search->stopped = false;
    search->nodes = 0;
    for (int i = 0; i < search->threads; i++) search->workers[i].nodes = 0;
    ff_hash_age(&search->table);
}

ff_search_result ff_search_run(ff_search *search, ff_board board, const ff_search_limits *limits) {
    deepening run = {.search = search, .limits = limits, .empties = ff_board_empties(board)};
    run.passed = !ff_board_moves(board);
    run.board = run.passed ? ff_board_pass(board) : board;
    run.moves = ff_board_moves(run.board);
    if (!run.passed && run.moves & ~limits->excluded) run.moves &= ~limits->excluded;
    choose_goal(&run);
    if (!run.moves || run.depth <= 0) {
        const int score = !run.moves        ? ff_board_final_score(run.board) * FF_DISC
                          : search->weights ? ff_evaluate(search->weights, run.board)
                                            : 0;
        return (ff_search_result){.move = FF_NO_MOVE,
                                  .score = run.passed ? -score : score,
                                  .exact = !run.moves,
                                  .nodes = 1};
    }
    begin(search);
    if (search->threads > 1 &&
        run.depth >= (run.depth < run.empties ? TEAM_DEPTH : SMALL_SOLVE + 1))
        ff_team_run(search, deepen, &run);
    else
        deepen(&run);
    for (int i = 0; i < search->threads; i++) search->nodes += search->workers[i].nodes;
    tally(&run);
    return run.result;
}

int ff_search_solve(ff_search *search, ff_board board, int *move) {
    if (ff_board_empties(board) > SMALL_SOLVE) {
        const ff_search_limits limits = {.exact_empties = FF_MAX_DEPTH};
        const ff_search_result result = ff_search_run(search, board, &limits);
        *move = result.move;
        return result.score / FF_DISC;
    }
    ff_search_kernel *kernel = FF_KERNEL_PICK(ff_search_entries);
    if (ff_board_moves(board)) return kernel->solve(search->workers, board, move);
    const bool over = !ff_board_moves(ff_board_pass(board));
    const int score = over ? ff_board_final_score(board)
                           : -kernel->solve(search->workers, ff_board_pass(board), move);
    *move = over ? FF_NO_MOVE : FF_PASS;
    return score;
}
