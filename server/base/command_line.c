#include "base/command_line.h"

#include "base/error.h"
#include "base/spelling.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    const Argument *arguments;
    char *const *next_word, *const *end;
    uint64_t given; // a bit for each argument
    Error error;
} Parser;

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static uint64_t bit_of(const Parser *parser, const Argument *argument)
{
    return UINT64_C(1) << (argument - parser->arguments);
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
        printf("  %-22s %s\n", text, argument->about);
    }
    if (line->examples) {
        printf("\nexamples:\n%s", line->examples);
    }
}

static bool store(Parser *parser, const Argument *argument, const char *value)
{
    if (argument->text) {
        *argument->text = value;
        return true;
    }
    char *end;
    double number = strtod(value, &end);
    bool in_range = end != value && *end == '\0' && number >= argument->min && number <= argument->max;
    if (!in_range || (argument->integer && number != floor(number))) {
        return FAIL(&parser->error, "%s takes a %snumber from %.10g to %.10g, not \"%s\"", argument->name,
                    argument->integer ? "whole " : "", argument->min, argument->max, value);
    }
    if (argument->integer) {
        *argument->integer = (int)number;
    } else {
        *argument->number = number;
    }
    return true;
}

static const Argument *find_flag(Parser *parser, const char *word)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = {.typed = name};
    for (const Argument *argument = parser->arguments; argument->name; argument++) {
        if (strcmp(argument->name, name) == 0) {
            return argument;
        }
        suggestion_consider(&suggestion, argument->name);
    }
    if (suggestion.nearest) {
        error_set(&parser->error, "unknown option %s; did you mean %s?", name, suggestion.nearest);
    } else {
        error_set(&parser->error, "unknown option %s", name);
    }
    return NULL;
}

static bool take_flag(Parser *parser, const char *word)
{
    const Argument *argument = find_flag(parser, word);
    if (!argument) {
        return false;
    }
    parser->given |= bit_of(parser, argument);
    const char *equals = strchr(word, '=');
    if (argument->on) {
        *argument->on = true;
        return !equals || FAIL(&parser->error, "%s takes no value", argument->name);
    }
    if (!equals && parser->next_word == parser->end) {
        return FAIL(&parser->error, "%s needs a value", argument->name);
    }
    return store(parser, argument, equals ? equals + 1 : *parser->next_word++);
}

static bool take_positional(Parser *parser, const char *word)
{
    for (const Argument *argument = parser->arguments; argument->name; argument++) {
        if (!is_flag(argument->name) && !(parser->given & bit_of(parser, argument))) {
            parser->given |= bit_of(parser, argument);
            return store(parser, argument, word);
        }
    }
    return FAIL(&parser->error, "unexpected argument \"%s\"", word);
}

static bool take_all(Parser *parser)
{
    bool flags_ended = false;
    while (parser->next_word != parser->end) {
        const char *word = *parser->next_word++;
        if (!flags_ended && strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (!(!flags_ended && is_flag(word) ? take_flag(parser, word) : take_positional(parser, word))) {
            return false;
        }
    }
    for (const Argument *argument = parser->arguments; argument->name; argument++) {
        if (argument->required && !(parser->given & bit_of(parser, argument))) {
            return FAIL(&parser->error, "%s is missing", argument->name);
        }
    }
    return true;
}

bool command_line_parse(const CommandLine *line, int word_count, char *const *words, ExitStatus *status)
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
    Parser parser = {.arguments = line->arguments, .next_word = words, .end = words + word_count};
    if (!take_all(&parser)) {
        fprintf(stderr, "%s: %s\nSee '%s --help'.\n", line->program, parser.error.message, line->program);
        *status = EXIT_WRONG_USAGE;
        return false;
    }
    return true;
}
