#include "library/tick_hooks.h"

#include "content/text/files.h"

#include <string.h>

static const char *numbered(Arena *arena, const char *path, uint32_t number)
{
    const char *dot = strrchr(path_name(path), '.');
    const char *extension = dot ? dot : "";
    return text_format(arena, "%.*s.%u%s", (int)(strlen(path) - strlen(extension)), path, number, extension);
}

static void take_next_free_path(TickHooks *hooks)
{
    do {
        hooks->path = numbered(&hooks->arena, hooks->options->def->record, ++hooks->number);
    } while (file_access(hooks->path, F_OK) == 0);
}

bool tick_hooks_open(TickHooks *hooks, const LoaderOptions *options, Error *error)
{
    *hooks = (TickHooks){options, .path = options->def->record, .number = 1};
    if (!options->def->record) {
        return true;
    }
    hooks->recorder = recorder_open(hooks->path, error);
    if (!hooks->recorder && error->is_full) { // as after a crash
        take_next_free_path(hooks);
        log_to(hooks->options->log, LOG_INFO, "recording", FIELDS({"path", .text = hooks->path}),
               "%s is taken, so the recording goes to %s", options->def->record, hooks->path);
        hooks->recorder = recorder_open(hooks->path, error);
    }
    if (!hooks->recorder) {
        arena_free(&hooks->arena);
    }
    return hooks->recorder;
}

void tick_hooks_watch(TickHooks *hooks)
{
    if (hooks->options->def->live_tuning) {
        hooks->tuner = tuner_start(hooks->options->level);
    }
}

void tick_hooks_close(TickHooks *hooks)
{
    tuner_stop(hooks->tuner);
    for (uint32_t i = 0; i < hooks->saves.count; i++) {
        free(hooks->saves.items[i].stored_text);
    }
    ARRAY_FREE(&hooks->saves);
    arena_free(&hooks->arena);
}

void tick_hooks_begin_match(TickHooks *hooks, const LoadedWorld *world, Sim *sim)
{
    hooks->sim = sim;
    const EarshotServerDef *def = hooks->options->def;
    hooks->rebaker = rebaker_create(sim, world, def->run_jobs ? 1 : def->threads, def->repeatable, hooks->options->log);
    hooks->saves_applied = 0;
    hooks->has_told_failure = false;
    if (hooks->recorder) {
        char started[32] = "";
        strftime(started, sizeof started, "%Y-%m-%d %H:%M:%S", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
        recorder_start(hooks->recorder, sim, world, &(RecorderOptions){.started = started});
    }
}

static void note(const TickHooks *hooks, bool is_error, const char *text)
{
    inspector_note(hooks->options->inspector, is_error, text);
    if (hooks->recorder) {
        recorder_note(hooks->recorder, is_error, text);
    }
}

static void report_save(const TickHooks *hooks, const Save *save)
{
    for (const char *line = save->account; *line;) {
        size_t length = strcspn(line, "\n");
        log_to(hooks->options->log, save->is_error ? LOG_WARNING : LOG_INFO, "tuning", NO_FIELDS, "%.*s", (int)length,
               line);
        line += length + (line[length] == '\n');
    }
    note(hooks, save->is_error, save->account);
}

static void remind_of_save(const TickHooks *hooks, const Save *save)
{
    const char *unresolved = save->is_error ? save->account : tuning_restart_lines(save->account);
    if (*unresolved) {
        note(hooks, save->is_error, unresolved);
    }
}

static void apply(const TickHooks *hooks, const Save *save, Match *match)
{
    sim_retune(hooks->sim, save->def);
    match_retuned(match);
    inspector_set_world(hooks->options->inspector, save->def);
    if (hooks->recorder && save->has_meshes) {
        recorder_new_meshes(hooks->recorder, save->def);
    }
    if (hooks->recorder) {
        size_t size = strlen(save->stored_text) + 1;
        recorder_retuned(hooks->recorder, memcpy(NEW_ARRAY(char, size), save->stored_text, size));
    }
}

void tick_hooks_before_tick(TickHooks *hooks, Match *match)
{
    Save save;
    bool is_saved = hooks->tuner && tuner_take(hooks->tuner, &save);
    if (is_saved && save.def) {
        ARRAY_PUSH(&hooks->saves,
                   (Save){.def = save.def, .has_meshes = save.has_meshes, .stored_text = save.stored_text});
    }
    while (hooks->saves_applied < hooks->saves.count) {
        apply(hooks, &hooks->saves.items[hooks->saves_applied++], match);
    }
    if (is_saved) {
        hooks->latest = (Save){save.account, .is_error = save.is_error};
        report_save(hooks, &save);
    } else if (hooks->latest.account && sim_steps(hooks->sim) == 0) {
        remind_of_save(hooks, &hooks->latest);
    }
    rebaker_before_tick(hooks->rebaker);
}

static void count_failure(TickHooks *hooks, const Error *failure)
{
    log_to(hooks->options->log, LOG_ERROR, "recording_failed", FIELDS({"path", .text = hooks->path}), "%s",
           failure->message);
    hooks->failures += !hooks->has_told_failure;
    hooks->has_told_failure = true;
}

void tick_hooks_after_tick(TickHooks *hooks)
{
    if (!hooks->recorder || hooks->has_told_failure) {
        return;
    }
    recorder_tick(hooks->recorder);
    const Error *failure = recorder_failure(hooks->recorder);
    if (failure) {
        Error told;
        error_set(&told, "%s; the match goes on", failure->message);
        count_failure(hooks, &told);
        inspector_note_recording_failure(hooks->options->inspector, told.message);
    }
}

void tick_hooks_end_match(TickHooks *hooks)
{
    hooks->has_used_path = !hooks->sim || sim_steps(hooks->sim) > 0;
    rebaker_destroy(hooks->rebaker);
    hooks->rebaker = NULL;
    Error error;
    if (hooks->recorder && !recorder_close(hooks->recorder, &error)) {
        count_failure(hooks, &error);
    } else if (hooks->recorder && hooks->sim && sim_steps(hooks->sim) > 0) {
        log_to(hooks->options->log, LOG_INFO, "recorded", FIELDS({"path", .text = hooks->path}), "recorded to %s",
               hooks->path);
    }
    hooks->recorder = NULL;
    hooks->sim = NULL;
    hooks->has_told_failure = false;
}

void tick_hooks_next_recording(TickHooks *hooks)
{
    const char *first = hooks->options->def->record;
    if (!first) {
        return;
    }
    if (file_is_special(first)) {
        log_to(hooks->options->log, LOG_WARNING, "not_recording", FIELDS({"path", .text = first}),
               "%s is no file, and takes only the first match", first);
        return;
    }
    if (hooks->has_used_path || file_access(hooks->path, F_OK) == 0) {
        take_next_free_path(hooks);
    }
    Error error;
    hooks->recorder = recorder_open(hooks->path, &error);
    if (!hooks->recorder) {
        count_failure(hooks, &error);
    }
}
