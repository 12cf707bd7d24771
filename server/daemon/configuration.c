#include "configuration.h"

#include "base/spelling.h"
#include "content/settings/reader.h"
#include "content/text/files.h"
#include "log.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "EARSHOT_"

typedef struct ConfigurationReader {
    Configuration *configuration;
    Error *first_fault;
    bool has_failed;
} ConfigurationReader;

static const char *respell(Arena *arena, const char *prefix, const Argument *argument, int (*to_case)(int))
{
    char *name = text_format(arena, "%s%s", prefix, argument->name + strspn(argument->name, "-"));
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter == '-' ? '_' : to_case(*letter));
    }
    return name;
}

static const char *key_of(const Configuration *configuration, const Argument *argument)
{
    return respell(configuration->arena, "", argument, tolower);
}

static const char *variable_of(const Configuration *configuration, const Argument *argument)
{
    return respell(configuration->arena, PREFIX, argument, toupper);
}

static const Argument *settings_of(const Configuration *configuration)
{
    return configuration->arguments + configuration->first_setting;
}

// The world's one word that is no path.
static bool names_a_file(const Argument *argument, const char *text)
{
    return argument->is_path && (argument->name[0] == '-' || strcmp(text, "built-in") != 0);
}

static void note_fault(ConfigurationReader *reading, const Error *fault)
{
    *reading->first_fault = reading->has_failed ? *reading->first_fault : *fault;
    reading->has_failed = true;
}

// An empty path is none, so that a flag can take back what the file gives.
static void set(ConfigurationReader *reading, const Argument *argument, const char *origin, const char *value)
{
    Error fault;
    if (!command_line_store(argument, origin, argument->is_path && !*value ? NULL : value, &fault)) {
        note_fault(reading, &fault);
    }
    reading->configuration->origins[argument - reading->configuration->arguments] = origin;
}

static const Argument *find_key(const Configuration *configuration, const Json *member, Error *error)
{
    Suggestion suggestion = {.typed = member->key};
    for (const Argument *argument = settings_of(configuration); argument->name; argument++) {
        const char *key = key_of(configuration, argument);
        if (strcmp(key, member->key) == 0) {
            return argument;
        }
        spelling_consider(&suggestion, key);
    }
    if (suggestion.nearest) {
        json_error(member, error, "unknown key \"%s\"; did you mean \"%s\"?", member->key, suggestion.nearest);
    } else {
        json_error(member, error, "unknown key \"%s\"; --print-config lists them all", member->key);
    }
    return NULL;
}

// As it would be typed after the flag; or null.
static const char *word_for(Arena *arena, const Argument *argument, const Json *value, Error *error)
{
    JsonType wanted = argument->on ? JSON_BOOL : argument->text || argument->choices ? JSON_TEXT : JSON_NUMBER;
    if (value->type != wanted) {
        json_error(value, error, "%s takes %s, not %s", value->key, json_kind(&(Json){.type = wanted}),
                   json_kind(value));
        return NULL;
    }
    if (wanted != JSON_TEXT) {
        return text_format(arena, "%.15g", value->number);
    }
    return *value->text && names_a_file(argument, value->text) ? path_beside(arena, value->file, value->text)
                                                               : value->text;
}

static void read_member(ConfigurationReader *reading, const Json *member)
{
    Arena *arena = reading->configuration->arena;
    Error fault;
    const Argument *argument = find_key(reading->configuration, member, &fault);
    if (argument && member->type == JSON_NULL) {
        return;
    }
    const char *word = argument ? word_for(arena, argument, member, &fault) : NULL;
    if (word) {
        set(reading, argument, text_format(arena, "%s:%u: %s", member->file, member->line, member->key), word);
    } else {
        note_fault(reading, &fault);
    }
}

static bool check_head(const Json *file, Error *error)
{
    if (file->type != JSON_OBJECT) {
        return JSON_FAIL(file, error, "the server's settings are an object, not %s", json_kind(file));
    }
    if (!settings_check_version(file, CONFIGURATION_VERSION, error)) {
        return false;
    }
    const Json *version = json_member(file, "version");
    return (version->type == JSON_NUMBER && version->number == CONFIGURATION_VERSION) ||
           JSON_FAIL(version, error, "version takes the number %d", CONFIGURATION_VERSION);
}

static void read_file(ConfigurationReader *reading, const char *path)
{
    Error fault;
    const Json *file = json_read_file(path, reading->configuration->arena, &fault);
    if (!file || !check_head(file, &fault)) {
        note_fault(reading, &fault);
        return;
    }
    for (const Json *member = json_first(file); member; member = member->next) {
        if (strcmp(member->key, "version") != 0 && strcmp(member->key, "$schema") != 0) {
            read_member(reading, member);
        }
    }
}

// Kubernetes gives every pod EARSHOT_PORT=udp://... once a Service is named "earshot".
static bool is_service_link(const char *value)
{
    return strncmp(value, "tcp://", strlen("tcp://")) == 0 || strncmp(value, "udp://", strlen("udp://")) == 0;
}

static void read_variable(ConfigurationReader *reading, const Argument *argument)
{
    const char *name = variable_of(reading->configuration, argument);
    const char *value = getenv(name);
    if (value && *value && !is_service_link(value)) {
        set(reading, argument, name, value);
    }
}

static void read_flag(ConfigurationReader *reading, const Argument *argument)
{
    const char *typed = reading->configuration->typed[argument - reading->configuration->arguments];
    if (typed) {
        set(reading, argument, argument->name, typed);
    }
}

bool configuration_read(Configuration *configuration, Error *error)
{
    ConfigurationReader reading = {configuration, .first_fault = error};
    const Argument *file = configuration->arguments;
    read_variable(&reading, file);
    read_flag(&reading, file);
    if (*file->text && **file->text) {
        read_file(&reading, *file->text);
    }
    for (const Argument *argument = settings_of(configuration); argument->name; argument++) {
        read_variable(&reading, argument);
    }
    for (const Argument *argument = file + 1; argument->name; argument++) {
        read_flag(&reading, argument);
    }
    return !reading.has_failed;
}

void configuration_warn_of_slips(const Configuration *configuration)
{
    uv_env_item_t *variables = NULL;
    int count = 0;
    uv_os_environ(&variables, &count);
    for (int i = 0; i < count; i++) {
        if (strncmp(variables[i].name, PREFIX, strlen(PREFIX)) != 0) {
            continue;
        }
        // Without the prefix, which would make any two names seem alike.
        Suggestion suggestion = {.typed = variables[i].name + strlen(PREFIX)};
        for (const Argument *argument = settings_of(configuration); argument->name; argument++) {
            spelling_consider(&suggestion, variable_of(configuration, argument) + strlen(PREFIX));
        }
        if (suggestion.nearest && strcmp(suggestion.nearest, suggestion.typed) != 0) {
            LOG(LOG_WARNING, "unknown_variable", NO_FIELDS, PREFIX "%s is no setting; did you mean " PREFIX "%s?",
                suggestion.typed, suggestion.nearest);
        }
    }
    uv_os_free_environ(variables, count);
}

bool configuration_gives(const Configuration *configuration, const double *number)
{
    uint32_t i = 0;
    while (configuration->arguments[i].name && configuration->arguments[i].number != number) {
        i++;
    }
    return configuration->origins[i];
}

static const char *absolute(Arena *arena, const char *path)
{
    char here[PATH_MAX];
    return !path_is_absolute(path) && uv_cwd(here, &(size_t){sizeof here}) == 0
               ? text_format(arena, "%s/%s", here, path)
               : path;
}

static void print_value(Arena *arena, const Argument *argument, FILE *out)
{
    if (argument->on) {
        fputs(*argument->on ? "true" : "false", out);
    } else if (argument->choices) {
        json_write_text(out, argument->choices[*argument->integer]);
    } else if (argument->integer) {
        fprintf(out, "%d", *argument->integer);
    } else if (argument->number && *argument->number >= argument->min) {
        fprintf(out, "%.15g", *argument->number);
    } else if (argument->text && *argument->text) {
        const char *text = *argument->text;
        json_write_text(out, names_a_file(argument, text) ? absolute(arena, text) : text);
    } else {
        fputs("null", out);
    }
}

void configuration_print(const Configuration *configuration, FILE *out)
{
    fprintf(out, "{\n  \"version\": %d,\n", CONFIGURATION_VERSION);
    for (const Argument *argument = settings_of(configuration); argument->name; argument++) {
        const char *origin = configuration->origins[argument - configuration->arguments];
        Error comment; // which keeps a file's name on one line
        error_set(&comment, "%s", origin ? origin : "default");
        text_mend(comment.message);
        fprintf(out, "  \"%s\": ", key_of(configuration, argument));
        print_value(configuration->arena, argument, out);
        fprintf(out, "%s // %s\n", argument[1].name ? "," : "", comment.message);
    }
    fputs("}\n", out);
}
