/* The attribute `settings` of a self-play shard: what all shards in a folder have in common, as
 * texts under the names of their flags, and the number of `games` in this one. */
#pragma once
#include "selfplay/shards.h"
#include <jansson.h>

/* Those that the order's shards have in common. NULL without memory. */
json_t *ff_shard_settings_of(const ff_shards_order *order, uint64_t weights_hash);
/* The attribute, for the caller to free. NULL without memory. */
char *ff_shard_settings_text(const json_t *common, uint64_t games);
/* NULL unless the file opens as a shard that `selfplay` made. `edited` says whether someone has
 * since changed its rows and removed its hash. */
json_t *ff_shard_settings_read(const char *path, bool *edited);
/* Whether a file that does not open begins as such a shard. */
bool ff_begins_as_selfplay_shard(const char *path);
/* Refuses `stored` settings that differ from `common`, and says which flags would give them. */
FF_CHECKED ff_error *ff_shard_settings_compare(const char *path, const json_t *stored,
                                               const json_t *common);
