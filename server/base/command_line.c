#include "base/command_line.h"

#include "base/scalar.h"
#include "base/spelling.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    POSITIONAL = 1, // as getopt_long() gives one
    FIRST_OPTION = 256,
};

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static void spell_out(const Argument *argument, char *text, size_t size)
{
    snprintf(text, size, "%s%s%s", argument->name, argument->value ? " " : "", argument->value ? argument->value : "");
}

static void print_help(const CommandLine *line)
{
    char text[64];
    printf("usage: %s", line->program);
    for (const Argument *argument = line->arguments; argument->name; argument++) {
        spell_out(argument, text, sizeof text);
        if (argument->required || !is_flag(argument->name)) {
            printf(argument->required ? " %s" : " [%s]", text);
        }
    }
    printf(" [options]\n\n%s\n\n", line->about);
    for (const Argument *argument = line->arguments; argument->name; argument++) {
        spell_out(argument, text, sizeof text);
        printf("  %-26s %s\n", text, argument->about);
    }
    if (line->examples) {
        printf("\nexamples:\n%s", line->examples);
    }
}

static bool store_switch(const Argument *argument, const char *label, const char *value, Error *error)
{
    static const char *const OFF_AND_ON[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(OFF_AND_ON); i++) {
        if (strcasecmp(value, OFF_AND_ON[i]) == 0) {
            *argument->on = i % 2;
            return true;
        }
    }
    return FAIL(error, "%s takes true or false, not \"%s\"", label, value);
}

static bool store_choice(const Argument *argument, const char *label, const char *value, Error *error)
{
    const char *const *choices = argument->choices;
    error_set(error, "%s takes", label);
    for (int i = 0; choices[i]; i++) {
        if (strcmp(value, choices[i]) == 0) {
            *argument->integer = i;
            return true;
        }
        error_set(error, "%s%s%s", error->message, i == 0 ? " " : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    return FAIL(error, "%s, not \"%s\"", error->message, value);
}

static bool store_number(const Argument *argument, const char *label, const char *value, Error *error)
{
    char *end;
    double number = strtod(value, &end);
    bool in_range = end != value && *end == '\0' && number >= argument->min && number <= argument->max;
    if (!in_range || (argument->integer && number != floor(number))) {
        return FAIL(error, "%s takes a %snumber from %.10g to %.10g, not \"%s\"", label,
                    argument->integer ? "whole " : "", argument->min, argument->max, value);
    }
    if (argument->integer) {
        *argument->integer = (int)number;
    } else {
        *argument->number = number;
    }
    return true;
}

bool command_line_store(const Argument *argument, const char *label, const char *value, Error *error)
{
    if (argument->texts) {
        ARRAY_PUSH(argument->texts, value);
        return true;
    }
    if (argument->text) {
        *argument->text = value;
        return true;
    }
    return (argument->on        ? store_switch
            : argument->choices ? store_choice
                                : store_number)(argument, label, value, error);
}

static bool refuse_option(const Argument *arguments, const char *word, Error *error)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = {.typed = name};
    for (const Argument *argument = arguments; argument->name; argument++) {
        if (strcmp(argument->name, name) == 0) {
            return FAIL(error, "%s needs a value", name);
        }
        spelling_consider(&suggestion, argument->name);
    }
    return suggestion.nearest ? FAIL(error, "unknown option %s; did you mean %s?", name, suggestion.nearest)
                              : FAIL(error, "unknown option %s", name);
}

typedef struct Parser {
    const Argument *arguments;
    const char **typed; // for each argument
    bool stores;
    Error error;
} Parser;

static bool store(Parser *parser, int index, const char *value)
{
    const Argument *argument = &parser->arguments[index];
    parser->typed[index] = value;
    return !parser->stores || command_line_store(argument, argument->name, value, &parser->error);
}

static bool take_positional(Parser *parser, const char *word)
{
    for (int i = 0; parser->arguments[i].name; i++) {
        if (!is_flag(parser->arguments[i].name) && !parser->typed[i]) {
            return store(parser, i, word);
        }
    }
    return FAIL(&parser->error, "unexpected argument \"%s\"", word);
}

static bool take_all(Parser *parser, int argc, char *const *argv)
{
    struct option options[MAX_ARGUMENTS + 1] = {0};
    for (int i = 0, count = 0; parser->arguments[i].name; i++) {
        const Argument *argument = &parser->arguments[i];
        if (is_flag(argument->name)) {
            options[count++] = (struct option){argument->name + 2, argument->on ? optional_argument : required_argument,
                                               NULL, FIRST_OPTION + i};
        }
    }
    bool ok = true;
    optind = 0;
    for (int at = 1, found; ok && (found = getopt_long(argc, argv, "-:", options, NULL)) != -1; at = optind) {
        // An abbreviation would stop working once another option began alike.
        bool is_known =
            found >= FIRST_OPTION && strlen(parser->arguments[found - FIRST_OPTION].name) == strcspn(argv[at], "=");
        ok = found == POSITIONAL ? take_positional(parser, optarg)
             : is_known          ? store(parser, found - FIRST_OPTION, optarg ? optarg : "true")
                                 : refuse_option(parser->arguments, argv[at], &parser->error);
    }
    while (ok && optind < argc) {
        ok = take_positional(parser, argv[optind++]);
    }
    for (int i = 0; ok && parser->arguments[i].name; i++) {
        ok = !parser->arguments[i].required || parser->typed[i] ||
             FAIL(&parser->error, "%s is missing", parser->arguments[i].name);
    }
    return ok;
}

static bool parse(const CommandLine *line, int word_count, char *const *words, Parser parser, ExitStatus *status)
{
    *status = EXIT_OK;
    for (int i = 0; i < word_count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            print_help(line);
            return false;
        }
        if (strcmp(words[i], "--version") == 0) {
            printf("%s %s\n", line->program, EARSHOT_VERSION_TEXT);
            return false;
        }
    }
    parser.arguments = line->arguments;
    char **argv = NEW_ARRAY(char *, word_count + 2);
    argv[0] = (char *)line->program;
    memcpy((void *)(argv + 1), (const void *)words, (size_t)word_count * sizeof *words);
    bool is_taken = take_all(&parser, word_count + 1, argv);
    free((void *)argv);
    if (!is_taken) {
        fprintf(stderr, "%s: %s\nSee '%s --help'.\n", line->program, parser.error.message, line->program);
        *status = EXIT_WRONG_USAGE;
        return false;
    }
    return true;
}

bool command_line_parse(const CommandLine *line, int word_count, char *const *words, ExitStatus *status)
{
    const char *typed[MAX_ARGUMENTS] = {0};
    return parse(line, word_count, words, (Parser){.typed = typed, .stores = true}, status);
}

bool command_line_split(const CommandLine *line, int word_count, char *const *words, const char *typed[MAX_ARGUMENTS],
                        ExitStatus *status)
{
    memset((void *)typed, 0, MAX_ARGUMENTS * sizeof *typed);
    return parse(line, word_count, words, (Parser){.typed = typed}, status);
}
