// What the page asks for, and what it asks to have done.
#include "inspector/atlas.h"
#include "inspector/query.h"
#include "inspector/state.h"

#include <string.h>

#define JSON_TYPE "application/json"
#define BYTES_TYPE "application/octet-stream"
#define LAST_TICK 1e15

// A handler starts and ends with the viewer locked and open. It writes nothing unless it succeeds.
typedef struct Call {
    Inspector *inspector;
    Viewer *viewer;
    Query query;
    FILE *out;
} Call;

// False where the match is not there. The lock is taken even so.
static bool lock_viewer(Inspector *inspector)
{
    pthread_mutex_lock(&inspector->viewing);
    return inspector->is_open;
}

static HttpStatus not_running(Call *call)
{
    error_set(&call->query.error, "the match is not running");
    return HTTP_UNAVAILABLE;
}

static bool can_change(const Inspector *inspector)
{
    return inspector->mode == INSPECTOR_ON && !inspector->viewer.recording;
}

static HttpStatus get_level(Call *call)
{
    viewer_write_level(call->viewer, call->out, can_change(call->inspector));
    return HTTP_OK;
}

static const Storey *asked_storey(Call *call)
{
    const Plan *plan = viewer_plan(call->viewer);
    return &plan->storeys[(uint32_t)query_number(&call->query, "storey", 0, plan->storey_count - 1)];
}

static HttpStatus get_storey(Call *call)
{
    const Storey *storey = asked_storey(call);
    if (call->query.has_failed) {
        return HTTP_BAD_REQUEST;
    }
    atlas_write_storey(call->out, viewer_plan(call->viewer), storey);
    return HTTP_OK;
}

static float asked_edge(Query *query, const char *name, float otherwise)
{
    return query_has(query, name) ? (float)query_number(query, name, -1e9, 1e9) : otherwise;
}

static Bounds asked_view(Query *query)
{
    Bounds view = bounds_grown((Bounds){0}, WORLD_LIMIT_M);
    view.min.x = asked_edge(query, "min_x", view.min.x);
    view.min.z = asked_edge(query, "min_z", view.min.z);
    view.max.x = asked_edge(query, "max_x", view.max.x);
    view.max.z = asked_edge(query, "max_z", view.max.z);
    return view;
}

// Brings the viewer to the asked tick of a recording, or to a live match's next moment.
static HttpStatus fetch_moment(Call *call, ActorId selected)
{
    Query *query = &call->query;
    uint64_t tick = query_has(query, "tick") ? (uint64_t)query_number(query, "tick", 0, LAST_TICK) : 1;
    if (query->has_failed) {
        return HTTP_BAD_REQUEST;
    }
    if (call->viewer->recording) {
        return viewer_seek(call->viewer, tick, &query->error) ? HTTP_OK : HTTP_FAILED;
    }
    pthread_mutex_unlock(&call->inspector->viewing);
    bool came = tap_await_delivery(call->inspector->tap, selected);
    if (!lock_viewer(call->inspector) || !came) {
        return not_running(call);
    }
    viewer_catch_up(call->viewer, call->inspector->tap);
    return HTTP_OK;
}

static HttpStatus get_frame(Call *call)
{
    Query *query = &call->query;
    ActorId selected = query_has(query, "selected") ? (ActorId)query_number(query, "selected", 0, UINT32_MAX) : 0;
    Bounds view = asked_view(query);
    HttpStatus status = fetch_moment(call, selected);
    if (status != HTTP_OK) {
        return status;
    }
    return viewer_write_frame(call->viewer, call->out, selected, view, &query->error) ? HTTP_OK : HTTP_FAILED;
}

static HttpStatus measure_reach(Call *call)
{
    Query *query = &call->query;
    const WorldDef *world = call->viewer->world;
    const Grid *grid = &viewer_plan(call->viewer)->grid;
    const Storey *storey = asked_storey(call);
    int32_t kind = query_name(query, "kind", world, "sounds");
    int32_t archetype = query_has(query, "ears") ? query_name(query, "ears", world, "archetypes") : ARCHETYPE_GUARD;
    Vec3 source = query_point(query);
    if (query->has_failed) {
        return HTTP_BAD_REQUEST;
    }
    Sandbox *sandbox = viewer_new_sandbox(call->viewer, &query->error);
    if (!sandbox) {
        return HTTP_FAILED;
    }
    pthread_mutex_unlock(&call->inspector->viewing);
    uint8_t *levels_db = sandbox_reach(sandbox, grid, storey, kind, source, archetype);
    fwrite(levels_db, 1, grid_size(grid), call->out);
    free(levels_db);
    sandbox_destroy(sandbox);
    lock_viewer(call->inspector);
    return HTTP_OK;
}

static HttpStatus get_reach(Call *call)
{
    Inspector *inspector = call->inspector;
    pthread_mutex_unlock(&inspector->viewing);
    pthread_mutex_lock(&inspector->measuring);
    HttpStatus status = lock_viewer(inspector) ? fetch_moment(call, NO_ACTOR) : not_running(call);
    status = status == HTTP_OK ? measure_reach(call) : status;
    pthread_mutex_unlock(&inspector->measuring);
    return status;
}

static HttpStatus grant(Call *call, const Wish *wish)
{
    if (call->query.has_failed) {
        return HTTP_BAD_REQUEST;
    }
    pthread_mutex_unlock(&call->inspector->viewing);
    bool is_granted = tap_grant(call->inspector->tap, wish, &call->query.error);
    lock_viewer(call->inspector);
    return is_granted ? HTTP_OK : HTTP_CONFLICT;
}

static HttpStatus post_sound(Call *call)
{
    int32_t kind = query_name(&call->query, "kind", call->viewer->world, "sounds");
    SoundAtCommand sound = {.kind = kind, .at = query_point(&call->query)};
    return grant(call, &(Wish){WISH_COMMAND, .command = {COMMAND_SOUND_AT, .sound_at = sound}});
}

static HttpStatus post_door(Call *call)
{
    int32_t name = query_name(&call->query, "name", call->viewer->world, "doors");
    DoorCommand door = {.name = name, .open = (float)query_number(&call->query, "open", 0, 1)};
    return grant(call, &(Wish){WISH_COMMAND, .command = {COMMAND_DOOR, .door = door}});
}

static HttpStatus post_place(Call *call)
{
    return grant(call, &(Wish){WISH_PLACE, .vector = query_point(&call->query)});
}

static HttpStatus post_steer(Call *call)
{
    Vec3 heading = query_point(&call->query);
    return grant(call, &(Wish){WISH_STEER, .vector = heading, .gait = query_choice(&call->query, "gait", GAIT_NAMES)});
}

static HttpStatus post_driven_sound(Call *call)
{
    SoundCommand sound = {.kind = query_name(&call->query, "kind", call->viewer->world, "sounds")};
    return grant(call, &(Wish){WISH_DRIVEN_SOUND, .command = {COMMAND_SOUND, .sound = sound}});
}

static HttpStatus post_leave(Call *call)
{
    return grant(call, &(Wish){.kind = WISH_LEAVE});
}

typedef struct Endpoint {
    const char *path;
    const char *content_type; // null for one that takes POST, and changes the match
    HttpStatus (*handle)(Call *call);
} Endpoint;

static const Endpoint ENDPOINTS[] = {
    {"/api/level", JSON_TYPE, get_level},
    {"/api/storey", BYTES_TYPE, get_storey},
    {"/api/frame", JSON_TYPE, get_frame},
    {"/api/reach", BYTES_TYPE, get_reach},
    {"/api/sound", NULL, post_sound},
    {"/api/door", NULL, post_door},
    {"/api/player/place", NULL, post_place},
    {"/api/player/steer", NULL, post_steer},
    {"/api/player/sound", NULL, post_driven_sound},
    {"/api/player/leave", NULL, post_leave},
    {0},
};

static HttpStatus handle(const Endpoint *endpoint, Call *call, bool is_post)
{
    Inspector *inspector = call->inspector;
    Error *error = &call->query.error;
    if (!endpoint->path || is_post == (endpoint->content_type != NULL)) {
        error_set(error, "there is no such %s", is_post ? "command" : "page");
        return HTTP_NOT_FOUND;
    }
    if (!inspector->is_open) {
        error_set(error, "the level is loading");
        return HTTP_UNAVAILABLE;
    }
    HttpStatus status = HTTP_FORBIDDEN;
    if (!lock_viewer(inspector)) {
        status = not_running(call);
    } else if (is_post && !can_change(inspector)) {
        error_set(error, "the inspector is read-only");
    } else {
        status = endpoint->handle(call);
    }
    pthread_mutex_unlock(&inspector->viewing);
    return status;
}

HttpStatus api_answer(Inspector *inspector, const HttpRequest *request, HttpAnswer *answer)
{
    const Endpoint *endpoint = ENDPOINTS;
    while (endpoint->path && strcmp(endpoint->path, request->path) != 0) {
        endpoint++;
    }
    Call call = {inspector, &inspector->viewer, {.parameters = request->parameters}, answer->body};
    HttpStatus status = handle(endpoint, &call, request->is_post);
    if (status == HTTP_OK) {
        answer->content_type = endpoint->content_type;
    } else {
        fprintf(answer->body, "%s\n", call.query.error.message);
    }
    return status;
}
