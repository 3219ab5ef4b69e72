/* Plays a game to its end, and prints each move with its score.
 *
 *     cc play_out.c $(pkg-config --cflags --libs flipforge) -o play_out
 *     ./play_out f5d6c3 [WEIGHTS]
 */
#include <flipforge.h>
#include <stdio.h>

static bool play_out(flipforge_search *search, flipforge_board board, flipforge_error *error) {
    const flipforge_limits limits = {.depth = 6, .exact_empties = 12};
    int sign = 1; /* scores are for the mover; we print them for the side that moves first */
    while (!flipforge_is_over(board)) {
        flipforge_result best;
        if (!flipforge_search_run(search, board, &limits, &best, error)) return false;
        printf("%-4s %+6.2f%s\n", flipforge_move_name(best.move), sign * best.score,
               best.exact ? " exact" : "");
        flipforge_play(&board, best.move);
        sign = -sign;
    }
    printf("result %+d\n", sign * flipforge_final_score(board));
    return true;
}

int main(int argc, char **argv) {
    flipforge_error error;
    flipforge_board board = flipforge_start();
    flipforge_weights *weights = NULL;
    flipforge_search *search = NULL;

    if (argc < 2 || flipforge_parse(argv[1], &board, &error))
        weights = flipforge_weights_open(argc > 2 ? argv[2] : NULL, &error);
    if (weights) search = flipforge_search_new(weights, 1, &error);
    const bool played = search && play_out(search, board, &error);
    if (!played) fprintf(stderr, "play_out: %s\n", error.message);

    flipforge_search_free(search);
    flipforge_weights_free(weights);
    return played ? 0 : 1;
}
