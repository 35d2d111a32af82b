#include "base/suggest.h"
#include "cluster/cluster.h"
#include "flags/command.h"
#include "flags/console.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_DONE = 0, EXIT_RUN_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_SIGNAL = 128 };

static const Command *find_command(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const Command *const *command = commands; *command; command++) {
        if (!strcmp((*command)->name, name)) return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }
    (void)fail(error, THRONG_BAD_INPUT, "there is no command `%s`", name);
    if (suggestion_is_close(&suggestion))
        suggestion_append(&suggestion, error);
    else
        error_append(error, "; `throng help` lists the commands");
    return NULL;
}

static bool call_command(const char *name, Words words, Error *error) {
    const Command *command = find_command(name, error);
    if (!command) return false;
    Call call;
    bool parsed = call_parse(command, words, &call, error);
    if (!parsed) error_append(error, "\nSee `throng help %s`.", name);
    bool done = parsed && command->run(&call, error);
    arena_free(&call.arena);
    return done;
}

static bool asks_for_help(Words words) {
    for (int i = 0; i < words.count && strcmp(words.items[i], "--") != 0; i++)
        if (!strcmp(words.items[i], "--help") || !strcmp(words.items[i], "-h")) return true;
    return false;
}

static bool dispatch(Words words, Error *error) {
    if (!words.count || asks_for_help(words)) {
        bool names_command = words.count && words.items[0][0] != '-';
        return call_command("help", (Words){words.items, names_command}, error);
    }
    if (!strcmp(words.items[0], "--version")) {
        printf("throng %s\n", throng_version());
        return true;
    }
    return call_command(words.items[0], (Words){words.items + 1, words.count - 1}, error);
}

int main(int count, char **arguments) {
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write, like a full disk */
    Error error = {0};
    bool done = dispatch((Words){(const char *const *)arguments + 1, count - 1}, &error);
    progress_clear();
    if ((fflush(stdout) || ferror(stdout)) && done)
        done = fail(&error, THRONG_RUN_FAILED, "cannot write to standard output: %s", strerror(errno));
    if (!done && error.status == THRONG_NO_MEMORY) cluster_abort(error.message);
    if (!done && !peers_rank(cluster_peers())) fprintf(stderr, "error: %s\n", error.message);
    fflush(stderr); /* mpirun ends all ranks once one has failed */
    cluster_leave();
    if (console_signal()) return EXIT_SIGNAL + console_signal();
    if (done) return EXIT_DONE;
    return error.status == THRONG_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_RUN_FAILED;
}
