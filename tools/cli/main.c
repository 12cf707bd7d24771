#include "cli.h"

#include "base/spelling.h"
#include "os/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define SUBCOMMAND(symbol) extern const Subcommand symbol;
#include "subcommands.inc"
#undef SUBCOMMAND

static const Subcommand *const SUBCOMMANDS[] = {
#define SUBCOMMAND(symbol) &symbol,
#include "subcommands.inc"
    NULL,
};

static _Noreturn void finish(ExitStatus status)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "earshot: cannot write the results: %s\n", strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    exit((int)status);
}

void cli_parse(const Invocation *invocation, const Argument *arguments)
{
    const Subcommand *command = invocation->command;
    char program[64];
    snprintf(program, sizeof program, "earshot %s", command->name);
    CommandLine line = {program, command->about, command->examples, arguments};
    ExitStatus status;
    if (!command_line_parse(&line, invocation->word_count, invocation->words, &status)) {
        finish(status);
    }
}

void cli_refuse_usage(const char *why)
{
    fprintf(stderr, "earshot: %s\n", why);
    finish(EXIT_WRONG_USAGE);
}

static ExitStatus invoke(const Invocation *invocation)
{
    Error error = {0};
    bool passed = invocation->command->run(invocation, &error);
    if (!passed && *error.message) {
        fprintf(stderr, "earshot: %s\n", error.message);
    }
    return passed ? EXIT_OK : EXIT_BAD_INPUT;
}

static void print_usage(FILE *out)
{
    fprintf(out, "usage: earshot COMMAND [arguments]\n\n");
    for (const Subcommand *const *command = SUBCOMMANDS; *command; command++) {
        fprintf(out, "  %-14s %s\n", (*command)->name, (*command)->summary);
    }
    fprintf(out, "\n'earshot COMMAND --help' says more.\n"
                 "\nexamples:\n"
                 "earshot check keep.json\n"
                 "earshot token --new-key earshot.key\n"
                 "earshot replay finals.earshot --verify\n");
}

// How many of the words spell the command's name, or 0.
static int words_naming(const Subcommand *command, int word_count, char **words)
{
    const char *rest = command->name;
    for (int i = 0; i < word_count; i++) {
        size_t length = strcspn(rest, " ");
        if (strlen(words[i]) != length || strncmp(words[i], rest, length) != 0) {
            break;
        }
        if (rest[length] == '\0') {
            return i + 1;
        }
        rest += length + 1;
    }
    return 0;
}

static ExitStatus refuse_unknown(const char *word)
{
    Suggestion suggestion = {.typed = word};
    for (const Subcommand *const *command = SUBCOMMANDS; *command; command++) {
        spelling_consider(&suggestion, (*command)->name);
    }
    Error error;
    error_set(&error, "unknown command \"%s\"", word);
    if (suggestion.nearest) {
        error_set(&error, "%s; did you mean \"%s\"?", error.message, suggestion.nearest);
    }
    fprintf(stderr, "earshot: %s\n", error.message);
    print_usage(stderr);
    return EXIT_WRONG_USAGE;
}

static ExitStatus run_subcommand(int word_count, char **words)
{
    if (word_count <= 0) {
        print_usage(stderr);
        return EXIT_WRONG_USAGE;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        print_usage(stdout);
        return EXIT_OK;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("earshot %s\n", EARSHOT_VERSION_TEXT);
        return EXIT_OK;
    }
    for (const Subcommand *const *command = SUBCOMMANDS; *command; command++) {
        int used = words_naming(*command, word_count, words);
        if (used > 0) {
            return invoke(&(Invocation){*command, word_count - used, words + used});
        }
    }
    return refuse_unknown(words[0]);
}

int main(int argc, char **argv)
{
    process_prepare();
    finish(run_subcommand(argc - 1, argv + 1));
}
