#include "base/lock.h"
#include "base/file.h"
#include <errno.h>
#include <sys/file.h>

ff_error *ff_lock_take(ff_lock *lock, const char *folder, const char *name, const char *job,
                       const ff_progress *progress) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    lock->file = fopen(path, "a+e"); /* NFS locks only what is open for writing */
    if (!lock->file) return FF_ERRNO("cannot write '%s'", path);
    if (flock(fileno(lock->file), LOCK_EX | LOCK_NB) == 0) return NULL;
    if (errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP) {
        ff_progress_notef(progress,
                          "warning: the file system of '%s' has no flock, so a second %s there "
                          "would damage this one; start no other, or use a local disk, or mount "
                          "with locks (Lustre: -o flock; NFS: run lockd)",
                          folder, job);
        return NULL;
    }
    ff_error *error =
        errno == EWOULDBLOCK
            ? FF_FAIL("'%s' is in use by another %s; wait for it, or name another folder", folder,
                      job)
            : FF_ERRNO("cannot lock '%s'", path);
    ff_lock_release(lock);
    return error;
}

void ff_lock_release(ff_lock *lock) {
    if (lock->file) fclose(lock->file);
    lock->file = NULL;
}
