#include "inspector/page_files.h"
#include "inspector/state.h"

#include <string.h>

const char *const INSPECTOR_MODE_NAMES[] = {"on", "read-only", "off", NULL};

Inspector *inspector_create(const InspectorOptions *options, Error *error)
{
    Password password = {0};
    if (options->password_file && !access_read_password(options->password_file, &password, error)) {
        return NULL;
    }
    Inspector *inspector = NEW(Inspector);
    inspector->mode = options->mode;
    inspector->password = password;
    inspector->mailbox = mailbox_create();
    uv_mutex_init(&inspector->measuring);
    uv_mutex_init(&inspector->viewing);
    return inspector;
}

void inspector_destroy(Inspector *inspector)
{
    if (inspector) {
        inspector_close(inspector);
        mailbox_destroy(inspector->mailbox);
        uv_mutex_destroy(&inspector->measuring);
        uv_mutex_destroy(&inspector->viewing);
        free(inspector);
    }
}

static HttpStatus answer_with_file(const HttpRequest *request, HttpAnswer *answer)
{
    const char *path = strcmp(request->path, "/") == 0 ? "/index.html" : request->path;
    for (const PageFile *file = PAGE_FILES; file->path; file++) {
        if (strcmp(file->path, path) == 0 && !request->is_post) {
            answer->content_type = file->content_type;
            fputs(file->text, answer->body);
            return HTTP_OK;
        }
    }
    fputs("there is no such page; the inspector is at /\n", answer->body);
    return HTTP_NOT_FOUND;
}

HttpStatus inspector_answer(void *inspector, const HttpRequest *request, HttpAnswer *answer)
{
    Inspector *self = inspector;
    if (self->mode == INSPECTOR_OFF) {
        fputs("the inspector is turned off; there are /healthz, /readyz and /metrics\n", answer->body);
        return HTTP_NOT_FOUND;
    }
    HttpStatus access = access_check(&self->password, request, answer->body);
    if (access != HTTP_OK) {
        return access;
    }
    bool is_api = strncmp(request->path, "/api/", strlen("/api/")) == 0;
    return is_api ? api_answer(self, request, answer) : answer_with_file(request, answer);
}

void inspector_open_live(Inspector *inspector, const Sim *sim, const char *name)
{
    viewer_open(&inspector->viewer, name, sim_config(sim)->tick_hz, sim_world(sim), sim_level(sim));
    mailbox_set_world(inspector->mailbox, sim_world(sim));
    inspector->is_open = true;
}

bool inspector_open_recording(Inspector *inspector, Recording *recording, Error *error)
{
    bool is_read = viewer_open_recording(&inspector->viewer, recording, error);
    inspector->is_open = is_read;
    return is_read;
}

void inspector_close(Inspector *inspector)
{
    inspector->is_open = false;
    mailbox_close(inspector->mailbox);
    uv_mutex_lock(&inspector->measuring);
    uv_mutex_lock(&inspector->viewing);
    viewer_close(&inspector->viewer);
    uv_mutex_unlock(&inspector->viewing);
    uv_mutex_unlock(&inspector->measuring);
}

void inspector_before_tick(Inspector *inspector, Sim *sim)
{
    mailbox_before_tick(inspector->mailbox, sim);
}

void inspector_after_tick(Inspector *inspector, const Sim *sim)
{
    mailbox_after_tick(inspector->mailbox, sim);
}

void inspector_between_ticks(Inspector *inspector, Sim *sim)
{
    mailbox_between_ticks(inspector->mailbox, sim);
}

void inspector_stop(Inspector *inspector)
{
    mailbox_close(inspector->mailbox);
}

void inspector_reset(Inspector *inspector)
{
    mailbox_reset(inspector->mailbox);
}

void inspector_set_world(Inspector *inspector, const WorldDef *world)
{
    mailbox_set_world(inspector->mailbox, world);
}

void inspector_note(Inspector *inspector, bool is_error, const char *text)
{
    mailbox_note(inspector->mailbox, NOTE_WORLD_FILE, is_error, text);
}

void inspector_note_recording_failure(Inspector *inspector, const char *text)
{
    mailbox_note(inspector->mailbox, NOTE_RECORDING, true, text);
}
