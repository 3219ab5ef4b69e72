#include "exchange/exports/formats.h"
#include "base/memory.h"
#include "exchange/exports/portable.h"
#include "exchange/flat_file.h"
#include <strings.h>

static ff_error *write_flat(const ff_weights *weights, ff_export_settings *settings,
                            ff_bytes *out) {
    (void)settings;
    ff_flat_write(weights, out);
    return NULL;
}

static const ff_export_format formats[] = {
    {.name = "engine", .write = write_flat, .has_sources = true, .has_book = true},
    {.name = "runtime", .write = write_flat, .has_sources = true, .has_prefix = true},
    {.name = "web", .write = ff_export_web},
    {.name = "c", .write = ff_export_c, .has_prefix = true},
    {.name = "npz", .write = ff_export_npz},
    {.name = "onnx", .write = ff_export_onnx},
    {.name = "edax", .engine = &ff_edax_format},
    {.name = "zebra", .engine = &ff_zebra_format},
    {.name = "egaroucid", .engine = &ff_egaroucid_format},
};

const ff_export_format *ff_export_format_named(const char *name) {
    for (size_t i = 0; i < FF_COUNT(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0) return &formats[i];
    return NULL;
}

ff_error *ff_export_path(const ff_export_format *format, const char *out, const char *prefix,
                         char path[FF_PATH_MAX]) {
    if (!format->has_sources) return ff_path_join(path, "", out);
    if (ff_path_exists(out) && !ff_path_is_folder(out))
        return FF_USAGE("--out '%s' is a file; name a folder for --to %s", out, format->name);
    char name[2 * FF_PREFIX_SIZE];
    snprintf(name, sizeof name, "%s.ffw", prefix);
    return ff_path_join(path, out, name);
}
