#include "cli/searcher.h"
#include "book/book.h"
#include "cli/output.h"
#include "exchange/weights_file.h"

ff_error *ff_searcher_settle(ff_searcher *searcher) {
    searcher->parameters = ff_search_parameters_default();
    for (int i = 0; i < searcher->assignments.count; i++)
        FF_TRY(ff_search_parameter_assign(&searcher->parameters, searcher->assignments.items[i]));
    ff_search_player_settings *settings = &searcher->settings;
    settings->parameters = &searcher->parameters;
    settings->budget.movetime = searcher->movetime_ms / 1000.0;
    if (searcher->hash_bytes) settings->hash_bits = ff_hash_bits_within(searcher->hash_bytes);
    return NULL;
}

ff_error *ff_searcher_open(ff_searcher *searcher) {
    FF_TRY(ff_searcher_settle(searcher));
    if (searcher->book_name) FF_TRY(ff_book_open(searcher->book_name, &searcher->book));
    return ff_weights_open(searcher->weights_name, &searcher->weights);
}

void ff_searcher_close(ff_searcher *searcher) {
    ff_search_player_close(&searcher->player);
    ff_book_free(&searcher->book);
    if (searcher->weights) ff_weights_free(searcher->weights);
}

void ff_print_search_parameters(bool json) {
    if (!json) printf("%-20s %7s %6s %6s  %s\n", "name", "default", "least", "most", "meaning");
    for (int i = 0; i < ff_search_parameter_count; i++) {
        const ff_search_parameter *row = &ff_search_parameter_table[i];
        if (json)
            ff_print_json(json_pack("{ss si si si ss}", "name", row->name, "default", row->standard,
                                    "least", row->low, "most", row->high, "help", row->help));
        else
            printf("%-20s %7d %6d %6d  %s\n", row->name, row->standard, row->low, row->high,
                   row->help);
    }
}
