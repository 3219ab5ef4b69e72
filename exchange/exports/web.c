/* A page to play on, or its engine as an ES module, from the files of bindings/web/. */
#include "base/destination.h"
#include "exchange/exports/portable.h"
#include "exchange/exports/wasm.h"
#include "exchange/flat_file.h"
#include "exchange/pack.h"
#include "exchange/sources.h"
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Here and in page.html, each @NAME@ stands for that file, and @mark@ for FF_PAGE_MARK. */
#define MODULE "@engine.js@\n@exports.js@"
enum { NAME_SIZE = 64 };

static void add_base64(ff_bytes *out, const uint8_t *data, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        const size_t present = size - at < 3 ? size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < present; i++) bits |= (uint32_t)data[at + i] << (16 - 8 * i);
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= present; i++) group[i] = digits[bits >> (18 - 6 * i) & 63];
        ff_bytes_add(out, group, sizeof group);
    }
}

static void add_constant(ff_bytes *out, const char *name, const ff_bytes *content) {
    ff_bytes packed = {.failed = content->failed};
    ff_gzip(&packed, content->data, content->size);
    ff_bytes_print(out, "\nconst %s = \"", name);
    add_base64(out, packed.data, packed.size);
    ff_bytes_add_text(out, "\";\n");
    out->failed |= packed.failed;
    free(packed.data);
}

static void add_data(ff_bytes *out, const ff_weights *weights, const ff_bytes *wasm) {
    ff_bytes flat = {0};
    ff_flat_write(weights, &flat);
    add_constant(out, "WASM", wasm);
    add_constant(out, "WEIGHTS", &flat);
    free(flat.data);
}

static void add_part(ff_bytes *out, const char *name, const ff_weights *weights,
                     const ff_bytes *wasm) {
    if (strcmp(name, "mark") == 0) {
        ff_bytes_add_text(out, FF_PAGE_MARK);
        return;
    }
    char path[FF_PATH_MAX];
    snprintf(path, sizeof path, "bindings/web/%s", name);
    /* The engine begins the module, be it exported or saved from the page. */
    const bool is_engine = strcmp(name, "engine.js") == 0;
    if (is_engine) ff_bytes_add_text(out, "// " FF_MARK "\n");
    ff_bytes_add_text(out, ff_source_text(path));
    if (is_engine) add_data(out, weights, wasm);
}

ff_error *ff_export_web(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out) {
    if (!settings->wasm.size) FF_TRY(ff_compile_wasm(&settings->wasm));
    const bool is_module = fnmatch("*.mjs", settings->path, FNM_CASEFOLD) == 0 ||
                           fnmatch("*.js", settings->path, FNM_CASEFOLD) == 0;
    const char *text = is_module ? MODULE : ff_source_text("bindings/web/page.html");
    for (const char *at = strchr(text, '@'); at; at = strchr(text, '@')) {
        const int length = (int)strcspn(at + 1, "@");
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", length, at + 1);
        ff_bytes_add(out, text, (size_t)(at - text));
        add_part(out, name, weights, &settings->wasm);
        text = at + length + 2;
    }
    ff_bytes_add_text(out, text);
    return NULL;
}
