#include "driver/files.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/diagnostic.h"

static char *scratch_folder;

void fail(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *message = format_list(pattern, arguments);
    va_end(arguments);
    error((Location){0}, "%s", message);
    exit(1);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool is_ordinary_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_same_file(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

void remove_output(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        remove(path);
}

Text read_file(const char *path)
{
    const bool is_stream = strcmp(path, "-") == 0;
    FILE *file = is_stream ? stdin : fopen(path, "rb");
    if (!file)
        fail("cannot read '%s': %s", path, strerror(errno));
    Text text = {0};
    char block[1 << 16];
    while (!feof(file)) {
        const size_t length = fread(block, 1, sizeof block, file);
        if (ferror(file))
            fail("cannot read '%s': %s", path, strerror(errno));
        text_append(&text, block, length);
    }
    if (!is_stream)
        fclose(file);
    return text;
}

static void write_in_mode(const char *path, const char *mode, const char *bytes, size_t length)
{
    const bool is_stream = strcmp(path, "-") == 0;
    FILE *file = is_stream ? stdout : fopen(path, mode);
    if (!file || fwrite(bytes, 1, length, file) != length || fflush(file) != 0) {
        const int cause = errno;
        if (cause == EPIPE)
            exit(1); /* the reader has seen enough */
        if (file && !is_stream)
            remove_output(path);
        fail("cannot write '%s': %s", path, strerror(cause));
    }
    if (!is_stream)
        fclose(file);
}

void write_file(const char *path, const char *bytes, size_t length)
{
    write_in_mode(path, "wb", bytes, length);
}

void append_string_to_file(const char *path, const char *string)
{
    write_in_mode(path, "ab", string, strlen(string));
}

void write_string(const char *path, const char *string)
{
    write_file(path, string, strlen(string));
}

void show_file(const char *path, FILE *stream)
{
    const Text text = read_file(path);
    fwrite(text_string(&text), 1, text.length, stream);
    fflush(stream);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status;
    (void)kind;
    (void)position;
    remove(path);
    return 0;
}

void remove_scratch(void)
{
    const int open_folders = 4;
    if (scratch_folder)
        nftw(scratch_folder, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
    scratch_folder = NULL;
}

const char *current_folder(void)
{
    char path[PATH_MAX];
    if (!getcwd(path, sizeof path))
        fail("cannot find the current folder: %s", strerror(errno));
    return format("%s", path);
}

const char *path_from(const char *folder, const char *path)
{
    const char *whole = path[0] == '/' ? path : format("%s/%s", folder, path);
    char resolved[PATH_MAX];
    return realpath(whole, resolved) ? format("%s", resolved) : whole;
}

void enter_folder(const char *path)
{
    if (chdir(path) != 0)
        fail("cannot enter '%s': %s", path, strerror(errno));
}

const char *make_folder(const char *path)
{
    if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
        fail("cannot make the folder '%s': %s", path, strerror(errno));
    return path;
}

void narrow_scratch(const char *name)
{
    scratch_folder = (char *)make_folder(scratch_path(name));
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        const char *parent = getenv("TMPDIR");
        if (!parent || access(parent, W_OK | X_OK) != 0) /* gcc, too, passes over an unusable one */
            parent = P_tmpdir;
        if (parent[0] != '/')
            parent = format("%s/%s", current_folder(), parent);
        scratch_folder = mkdtemp(format("%s/gpcc-XXXXXX", parent));
        if (!scratch_folder)
            fail("cannot make a temporary folder in '%s': %s", parent, strerror(errno));
        atexit(remove_scratch);
    }
    return format("%s/%s", scratch_folder, name);
}

const char *own_executable(void)
{
    static const char *path;
    if (!path)
        path = realpath("/proc/self/exe", NULL);
    if (!path)
        fail("cannot find where gpcc is installed: %s", strerror(errno));
    return path;
}

const char *installed_path(const char *relative)
{
    char *executable = format("%s", own_executable());
    return format("%s/%s", dirname(dirname(executable)), relative);
}
