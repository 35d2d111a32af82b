#include "commands/check_script.h"

#include "buzz/buzz.h"
#include "commands/console.h"

#include <stdio.h>

bool check_script(const Call *call, const char *path, Error *error) {
    Words folders = flag_texts(call, "--include");
    BuzzOptions options = {.log = {console_log},
                           .path = path,
                           .include_folders = folders.items,
                           .include_folder_count = (size_t)folders.count};
    BuzzProgram *program = buzz_compile(&options, error);
    if (!program) return false;
    buzz_warn_of_undefined_calls(program, &options.log);
    size_t count;
    const BuzzInclude *includes = buzz_includes(program, &count);
    for (size_t i = 0; i < count; i++)
        printf("%s:%d: \"%s\" is %s\n", includes[i].at.file, includes[i].at.line, includes[i].name,
               includes[i].path ? includes[i].path : "built in");
    printf("%s: ok\n", path);
    buzz_program_destroy(program);
    return true;
}
