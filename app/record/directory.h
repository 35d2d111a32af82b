/* A run's or a sweep's directory. Its manifest names the format and every file that Throng may write there,
 * and is locked for as long as a process is writing. */
#pragma once

#include "base/arena.h"

typedef enum DirectoryKind { DIRECTORY_RUN, DIRECTORY_SWEEP } DirectoryKind;

typedef struct Directory {
    const char *path; /* NULL while closed */
    int manifest;
    Arena arena;
} Directory;

/* Makes `path` a directory that holds only a manifest of `names`, a list that ends with NULL. A name that ends in a
 * slash is a folder of run directories. With `force`, what an earlier manifest lists is removed; no other file ever is.
 */
bool directory_create(Directory *directory, const char *path, DirectoryKind kind, const char *const *names, bool force,
                      Error *error);

/* Locks a directory that exists, to go on writing it. */
bool directory_reopen(Directory *directory, const char *path, DirectoryKind kind, Error *error);

/* The path of a file in it, valid until it is closed. */
const char *directory_file(Directory *directory, const char *name);

/* Replaces a file atomically, making the folders in its name. */
bool directory_write(const Directory *directory, const char *name, const void *bytes, size_t size, Error *error);

void directory_close(Directory *directory);

/* With the folders above it. Failure is in errno. */
bool folder_make(const char *path);

bool directory_is(const char *path, DirectoryKind kind);

/* The same, saying why not; it also refuses a format newer than this release's. */
bool directory_check(const char *path, DirectoryKind kind, Error *error);
