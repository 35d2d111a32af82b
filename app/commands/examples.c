#include "commands/command.h"
#include "commands/example_list.h"

#include <stdio.h>
#include <string.h>

static void list_examples(void) {
    int width = 0;
    for (Example example = {0}; example_next(&example);)
        if ((int)strlen(example.name) > width) width = (int)strlen(example.name);
    for (Example example = {0}; example_next(&example);) printf("%-*s  %s\n", width, example.name, example.description);
}

static bool examples(Call *call, Error *error) {
    if (!call->operands.count) return list_examples(), true;
    const char *name = call->operands.items[0];
    const EmbeddedFile *file = example_find(name).file;
    if (!file) file = embedded_find(builtin_files, name);
    if (file) return fwrite(file->bytes, 1, file->size, stdout), true;
    (void)fail(error, THRONG_BAD_INPUT, "there is no example called `%s`", name);
    example_suggest(name, error);
    return false;
}

const Command examples_command = {
    .name = "examples",
    .operands = "[NAME]",
    .max_operands = 1,
    .summary = "list the built-in scenarios, or print one",
    .details = "Any command that takes a SCENARIO takes one of these names. To start your own from one, "
               "`throng examples NAME > mine.yaml`. NAME may also be a script or table that an example reads.",
    .run = examples,
};
