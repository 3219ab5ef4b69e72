#include "cli/searcher.h"
#include "exchange/weights_file.h"

enum { HASH_ENTRY_BYTES = 16 };

ff_error *ff_searcher_open(ff_searcher *searcher, int hash_bits) {
    FF_TRY(ff_weights_open(searcher->weights_name, &searcher->weights));
    return ff_searcher_resize(searcher, hash_bits);
}

ff_error *ff_searcher_resize(ff_searcher *searcher, int hash_bits) {
    if (searcher->hash_bytes)
        hash_bits = 63 - __builtin_clzll(searcher->hash_bytes / HASH_ENTRY_BYTES);
    if (searcher->search && hash_bits == searcher->hash_bits) return NULL;
    if (searcher->search) ff_search_free(searcher->search);
    searcher->search = NULL;
    searcher->hash_bits = hash_bits;
    return ff_search_new(searcher->weights, hash_bits, searcher->threads, &searcher->search);
}

void ff_searcher_close(ff_searcher *searcher) {
    if (searcher->search) ff_search_free(searcher->search);
    if (searcher->weights) ff_weights_free(searcher->weights);
}
