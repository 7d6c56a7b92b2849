/* Files are read, not mapped, so that rewriting one cannot disturb a module that came from it. */
#include "runtime/core/files.h"

#include "runtime/core/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static warpc_status read_open_file(int file, const char *path, void **bytes, size_t *size_bytes)
{
    struct stat info;
    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode))
        return wc_error(WARPC_ERROR_NOT_FOUND, "cannot read %s: it is not a regular file", path);
    size_t size = (size_t)info.st_size, done = 0;
    char *buffer = malloc(size + 1);
    if (!buffer)
        return wc_out_of_host_memory();

    while (done < size) {
        ssize_t count = TEMP_FAILURE_RETRY(read(file, buffer + done, size - done));
        if (count == 0)
            break;
        if (count < 0) {
            free(buffer);
            return wc_error(WARPC_ERROR_DRIVER, "cannot read %s: %m", path);
        }
        done += (size_t)count;
    }
    buffer[done] = '\0';
    *bytes = buffer;
    *size_bytes = done;
    return WARPC_SUCCESS;
}

warpc_status wc_read_whole_file(const char *path, void **bytes, size_t *size_bytes)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return wc_error(WARPC_ERROR_NOT_FOUND, "cannot open %s: %m", path);
    warpc_status status = read_open_file(file, path, bytes, size_bytes);
    close(file);
    return status;
}

bool wc_write_all(int file, const void *bytes, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(write(file, (const char *)bytes + done, size_bytes - done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}
