#include "record/directory.h"

#include "base/file.h"
#include "record/durable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST "manifest.txt"
#define SIGNATURE "throng directory: "

enum { FORMAT_VERSION = 1, MANIFEST_LIMIT = 1 << 24 };

static const char *const KIND_NAMES[] = {"run", "sweep"};

typedef struct Path {
    char text[PATH_MAX];
} Path;

/* A path that is too long comes out empty, which names nothing. */
static Path join(const char *folder, const char *name, const char *ending) {
    Path path;
    const char *slash = *folder && folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (snprintf(path.text, PATH_MAX, "%s%s%s%s", folder, slash, name, ending) >= PATH_MAX) path.text[0] = '\0';
    return path;
}

static bool exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

/* Makes every folder before the last slash. */
static bool make_folders(Path path) {
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!exists(path.text) && mkdir(path.text, 0777) && errno != EEXIST) return false;
        *slash = '/';
    }
    return true;
}

bool folder_make(const char *path) { return make_folders(join(path, "", "")); }

static bool read_manifest(const char *folder, Text *manifest) {
    return file_read_bytes(join(folder, MANIFEST, "").text, MANIFEST_LIMIT, (Location){0}, manifest, NULL) &&
           (!manifest->length || !strncmp(manifest->bytes, SIGNATURE, strlen(SIGNATURE)));
}

/* 0 if the folder is not of that kind. */
static long format_version(const char *folder, DirectoryKind kind) {
    char start[64];
    size_t length = (size_t)snprintf(start, sizeof start, SIGNATURE "%s, version ", KIND_NAMES[kind]);
    Text manifest = {0};
    bool matches = read_manifest(folder, &manifest) && !strncmp(manifest.bytes, start, length);
    long version = matches ? strtol(manifest.bytes + length, NULL, 10) : 0;
    text_free(&manifest);
    return version;
}

bool directory_is(const char *path, DirectoryKind kind) { return format_version(path, kind) > 0; }

bool directory_check(const char *path, DirectoryKind kind, Error *error) {
    long version = format_version(path, kind);
    const char *name = KIND_NAMES[kind];
    if (!exists(path)) return fail(error, THRONG_BAD_INPUT, "there is no %s directory `%s`", name, path);
    if (version <= 0 && directory_is(path, !kind))
        return fail(error, THRONG_BAD_INPUT, "`%s` holds a %s, not a %s", path, KIND_NAMES[!kind], name);
    if (version <= 0)
        return fail(error, THRONG_BAD_INPUT, "`%s` is not a %s directory: its " MANIFEST " is missing or damaged", path,
                    name);
    if (version > FORMAT_VERSION)
        return fail(error, THRONG_BAD_INPUT, "`%s` has format version %ld; this release reads up to %d", path, version,
                    FORMAT_VERSION);
    return true;
}

static bool is_dots(const char *name) { return !strcmp(name, ".") || !strcmp(name, ".."); }

static bool holds_more_than_manifest(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return false;
    struct dirent *entry;
    while ((entry = readdir(listing)) && (is_dots(entry->d_name) || !strcmp(entry->d_name, MANIFEST))) continue;
    bool holds = entry != NULL;
    closedir(listing);
    return holds;
}

/* ---- Removing what a manifest lists ---- */

static void remove_listed(const char *folder, char *manifest, bool holds_runs);

static void remove_runs(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (struct dirent *entry; (entry = readdir(listing));) {
        Path run = join(folder, entry->d_name, "");
        Text manifest = {0};
        if (!is_dots(entry->d_name) && entry->d_type != DT_LNK && read_manifest(run.text, &manifest)) {
            remove_listed(run.text, manifest.bytes, false);
            unlink(join(run.text, MANIFEST, "").text);
            rmdir(run.text);
        }
        text_free(&manifest);
    }
    closedir(listing);
}

/* A manifest may have come from anyone, so a name counts only if it leads down through real folders. */
static bool stays_inside(const char *folder, char *name) {
    bool inside = name[0] != '/';
    for (char *part = name, *slash; inside && (slash = strchr(part, '/')); part = slash + 1) {
        *slash = '\0';
        struct stat status;
        inside = !is_dots(part) && !lstat(join(folder, name, "").text, &status) && S_ISDIR(status.st_mode);
        *slash = '/';
    }
    return inside;
}

static void remove_listed(const char *folder, char *manifest, bool holds_runs) {
    char *rest;
    strtok_r(manifest, "\n", &rest);
    for (char *name; (name = strtok_r(NULL, "\n", &rest));) {
        if (!stays_inside(folder, name)) continue;
        if (holds_runs && name[strlen(name) - 1] == '/') remove_runs(join(folder, name, "").text);
        unlink(join(folder, name, "").text);
        unlink(join(folder, name, PARTIAL).text);
        for (char *slash; (slash = strrchr(name, '/'));) {
            *slash = '\0';
            rmdir(join(folder, name, "").text);
        }
    }
}

/* ---- Taking a directory ---- */

static bool lock(Directory *directory, const char *path, Error *error) {
    const char *copy = arena_copy(&directory->arena, path);
    if (!copy) return fail_no_memory(error);
    directory->manifest = open(join(path, MANIFEST, "").text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (directory->manifest < 0)
        return fail(error, THRONG_BAD_INPUT, "cannot write in `%s`: %s", path, strerror(errno));
    directory->path = copy;
    /* Some cluster file systems have no locks at all. */
    if (!flock(directory->manifest, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK) return true;
    return fail(error, THRONG_BAD_INPUT, "`%s` is in use: another throng is writing there", path);
}

static bool is_listed(const Text *manifest, const char *name) {
    size_t length = strlen(name);
    for (const char *line = strchr(text_string(manifest), '\n'); line; line = strchr(line + 1, '\n'))
        if (!strncmp(line + 1, name, length) && line[1 + length] == '\n') return true;
    return false;
}

static bool may_take(const char *path, const char *const *names, bool force, Text *manifest, Error *error) {
    const char *foreign = exists(join(path, MANIFEST, "").text) && !read_manifest(path, manifest) ? MANIFEST : NULL;
    if (!force && (manifest->length || holds_more_than_manifest(path)))
        return fail(error, THRONG_BAD_INPUT, "`%s` is not empty; `--force` replaces what Throng wrote there", path);
    for (; !foreign && *names; names++)
        if (exists(join(path, *names, "").text) && !is_listed(manifest, *names)) foreign = *names;
    if (!foreign) return true;
    return fail(error, THRONG_BAD_INPUT,
                "`%s` is in the way, and Throng did not write it; move it or choose another folder",
                join(path, foreign, "").text);
}

static bool write_manifest(const Directory *directory, DirectoryKind kind, const char *const *names, Error *error) {
    Text text = {0};
    text_printf(&text, SIGNATURE "%s, version %d\n", KIND_NAMES[kind], FORMAT_VERSION);
    for (; *names; names++)
        if (!strchr(*names, '\n')) text_printf(&text, "%s\n", *names);
    int file = directory->manifest;
    bool written =
        !text.failed && !ftruncate(file, 0) && write_at(file, text.bytes, text.length, 0) && !fdatasync(file);
    if (!written) fail_to_write(join(directory->path, MANIFEST, "").text, error);
    text_free(&text);
    return written;
}

bool directory_create(Directory *directory, const char *path, DirectoryKind kind, const char *const *names, bool force,
                      Error *error) {
    if (file_exists(path)) return fail(error, THRONG_BAD_INPUT, "`%s` is a file, not a folder", path);
    if (!folder_make(path)) return fail(error, THRONG_BAD_INPUT, "cannot create `%s`: %s", path, strerror(errno));
    /* Locking creates the manifest, so a stranger's folder is judged first; only what holds under the lock counts. */
    Text manifest = {0};
    bool taken = (exists(join(path, MANIFEST, "").text) || may_take(path, names, force, &manifest, error)) &&
                 lock(directory, path, error) && may_take(path, names, force, &manifest, error);
    if (taken && manifest.length) remove_listed(path, manifest.bytes, true);
    text_free(&manifest);
    return taken && write_manifest(directory, kind, names, error);
}

bool directory_reopen(Directory *directory, const char *path, DirectoryKind kind, Error *error) {
    return directory_check(path, kind, error) && lock(directory, path, error);
}

const char *directory_file(Directory *directory, const char *name) {
    const char *path = arena_copy(&directory->arena, join(directory->path, name, "").text);
    return path ? path : "";
}

bool directory_write(const Directory *directory, const char *name, const void *bytes, size_t size, Error *error) {
    Path path = join(directory->path, name, "");
    return make_folders(path) ? file_replace(path.text, bytes, size, error) : fail_to_write(path.text, error);
}

void directory_close(Directory *directory) {
    if (directory->path) close(directory->manifest);
    arena_free(&directory->arena);
    *directory = (Directory){0};
}
