/* From what a user calls some weights to the file that holds them. */
#include "base/memory.h"
#include "base/system/process.h"
#include "exchange/weights_file.h"
#include <dlfcn.h>
#include <string.h>

/* From the folder of the program or library: installed in bin/, lib/ or lib/ARCH/, or built. */
static const char *const shipped_folders[] = {"../share/flipforge/weights",
                                              "../../share/flipforge/weights", "../weights"};

/* The folder of the file that this code was loaded from. */
static bool find_home(char folder[FF_PATH_MAX]) {
    Dl_info loaded;
    const char *library = dladdr(shipped_folders, &loaded) ? loaded.dli_fname : NULL;
    const char *name = library ? strrchr(library, '/') : NULL;
    const bool in_library = name && (strstr(name, ".so") || strstr(name, ".dylib"));
    if (in_library ? !realpath(library, folder) : !ff_program_path(folder, FF_PATH_MAX))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

static bool is_in(const char *folder, const char *below, const char *name, char path[FF_PATH_MAX]) {
    const size_t length = strlen(name);
    const char *suffix = length > 3 && strcmp(name + length - 3, ".h5") == 0 ? "" : ".h5";
    return snprintf(path, FF_PATH_MAX, "%s/%s/%s%s", folder, below, name, suffix) < FF_PATH_MAX &&
           ff_path_exists(path);
}

static bool find_shipped(const char *name, char path[FF_PATH_MAX]) {
    const char *chosen = getenv("FLIPFORGE_WEIGHTS_DIR");
    if (chosen && *chosen) return is_in(chosen, ".", name, path);
    char home[FF_PATH_MAX];
    if (!find_home(home)) return false;
    for (size_t i = 0; i < FF_COUNT(shipped_folders); i++)
        if (is_in(home, shipped_folders[i], name, path)) return true;
    return false;
}

ff_error *ff_weights_locate(const char *name, char path[FF_PATH_MAX]) {
    if (name && ff_path_is_folder(name)) {
        FF_TRY(ff_path_join(path, name, "best.h5"));
        if (ff_path_exists(path)) return NULL;
        return FF_FAIL("the folder '%s' has no best.h5; name a run folder or a weights file", name);
    }
    if (name && (ff_path_exists(name) || strchr(name, '/'))) return ff_path_join(path, "", name);
    if (find_shipped(name ? name : "default", path)) return NULL;
    if (name && strcmp(name, "default") != 0)
        return FF_FAIL("no weights '%s': there is no such file, run folder or shipped evaluator",
                       name);
    return FF_FAIL("the shipped evaluator default.h5 was not found; name other weights, or set "
                   "FLIPFORGE_WEIGHTS_DIR to its folder");
}
