#include "learn/folder/folder.h"
#include "learn/folder/history.h"
#include "support/support.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void append_round(ff_history *history) {
    const int round = history->count + 1;
    const ff_round_metrics metrics = {.round = round,
                                      .games = (uint64_t)round,
                                      .weights_hash = ~(uint64_t)round,
                                      .plan = {.games = 1, .play = ff_selfplay_defaults()}};
    assert_ok(ff_history_add(history, &metrics));
    assert_ok(ff_history_write(history));
}

static void a_history_cut_anywhere_keeps_its_whole_lines(void **state) {
    (void)state;
    const char *path = scratch_file("metrics.jsonl");
    ff_history history;
    assert_ok(ff_history_read(&history, path));
    append_round(&history);
    const size_t first = (size_t)history.file.size;
    append_round(&history);
    const size_t both = (size_t)history.file.size;
    for (size_t cut = first; cut < both; cut += 7) {
        ff_history_free(&history);
        assert_int_equal(truncate(path, (off_t)cut), 0);
        if (cut % 2) assert_int_equal(truncate(path, (off_t)both + 9000), 0); /* zeros follow */
        assert_ok(ff_history_read(&history, path));
        assert_int_equal(history.count, 1);
        append_round(&history);
        ff_history_free(&history);
        assert_ok(ff_history_read(&history, path));
        assert_int_equal(ff_history_last(&history)->weights_hash, ~(uint64_t)2);
    }
    ff_history_free(&history);
    assert_ok(ff_file_write(path, "{}\n", 3));
    assert_fails(ff_history_read(&history, path), "damaged at line 1");
    ff_history_free(&history);
}

static void pruning_takes_the_oldest_and_spares_what_is_needed(void **state) {
    (void)state;
    ff_folder folder;
    assert_ok(ff_folder_open(&folder, scratch_file("run"), NULL));
    const char bytes[100] = "";
    for (int round = 1; round <= 4; round++)
        for (ff_round_file kind = 0; kind < FF_ROUND_FILE_KINDS; kind++)
            assert_ok(ff_file_write(ff_folder_round(&folder, kind, round).text, bytes, 100));
    assert_ok(ff_file_write(ff_folder_file(&folder, "data/round-1.h5").text, bytes, 100));
    ff_path aside;
    assert_ok(ff_folder_set_aside(&folder, FF_SHARD, 1, &aside));
    assert_ok(ff_file_write(ff_folder_round(&folder, FF_SHARD, 1).text, bytes, 100));
    static const struct {
        uint64_t bytes;
        const char *left; /* shards, checkpoints and snapshots, by round */
    } steps[] = {
        {5000, "123412341234"}, {1000, "--3412341234"}, {700, "----1234-234"}, {0, "----1234--34"}};
    for (int step = 0; step < 4; step++) {
        assert_ok(ff_folder_prune(&folder, steps[step].bytes, 3));
        char left[13] = "";
        for (int i = 0; i < 12; i++)
            left[i] =
                ff_path_exists(ff_folder_round(&folder, i / 4, i % 4 + 1).text) ? '1' + i % 4 : '-';
        assert_string_equal(left, steps[step].left);
    }
    assert_true(ff_path_exists(ff_folder_file(&folder, "data/round-1.h5").text));
    assert_true(ff_path_exists(aside.text));
    ff_folder_close(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_history_cut_anywhere_keeps_its_whole_lines),
        cmocka_unit_test(pruning_takes_the_oldest_and_spares_what_is_needed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
