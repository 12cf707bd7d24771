#include "journal.h"

#include <stdio.h>
#include <string.h>

bool journal_open(Journal *journal, const ServerOptions *options, Error *error)
{
    *journal = (Journal){options, .opened_unix_s = time(NULL)};
    journal->recorder = options->record ? recorder_open(options->record, error) : NULL;
    return journal->recorder || !options->record;
}

void journal_start(Journal *journal, const LoadedWorld *world, Sim *sim)
{
    journal->world = world;
    journal->sim = sim;
    if (journal->recorder) {
        char started[32] = "";
        strftime(started, sizeof started, "%Y-%m-%d %H:%M:%S", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
        recorder_start(journal->recorder, sim, world, &(RecorderOptions){.started = started});
    }
    if (!journal->options->no_tuning) {
        journal->tuner = tuner_start(&journal->options->world, world, journal->opened_unix_s);
    }
}

static void log_lines(const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        fprintf(stderr, "earshot-server: %.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void tell(const Journal *journal, bool is_error, const char *text)
{
    log_lines(text);
    inspector_note(journal->inspector, is_error, text);
    if (journal->recorder) {
        recorder_note(journal->recorder, is_error, text);
    }
}

void journal_before_tick(Journal *journal, Match *match)
{
    Save save;
    if (!journal->tuner || !tuner_take(journal->tuner, &save)) {
        return;
    }
    if (save.def) {
        sim_retune(journal->sim, save.def);
        match_retuned(match);
        inspector_set_world(journal->inspector, save.def);
    }
    if (save.def && journal->recorder) {
        recorder_retuned(journal->recorder, save.stored_text);
    } else {
        free(save.stored_text);
    }
    tell(journal, save.is_error, save.account);
}

void journal_after_tick(Journal *journal)
{
    if (!journal->recorder || journal->has_told_failure) {
        return;
    }
    recorder_tick(journal->recorder);
    const Error *failure = recorder_failure(journal->recorder);
    if (failure) {
        Error told;
        error_set(&told, "%s; the match goes on", failure->message);
        tell(journal, true, told.message);
        journal->has_told_failure = true;
    }
}

void journal_close(Journal *journal)
{
    Error error;
    if (journal->recorder && !recorder_close(journal->recorder, &error)) {
        log_lines(error.message);
    } else if (journal->recorder && journal->sim && sim_tick(journal->sim) > 0) {
        fprintf(stderr, "earshot-server: recorded to %s\n", journal->options->record);
    }
    journal->recorder = NULL;
}

void journal_free(Journal *journal)
{
    journal_close(journal);
    tuner_stop(journal->tuner);
}
