// What the page asks for, and what it asks to have done.
#include "inspector/atlas.h"
#include "inspector/call.h"
#include "inspector/writing.h"

#include <string.h>

#define JSON_TYPE "application/json"
#define BYTES_TYPE "application/octet-stream"

static const char *const LIST_NAMES[] = {"all", "noticed", "missed", "sounds", NULL};

static HttpStatus not_running(ApiCall *call)
{
    error_set(&call->query.error, "the match is not running");
    return HTTP_UNAVAILABLE;
}

HttpStatus api_lock_viewer(ApiCall *call)
{
    uv_mutex_lock(&call->inspector->viewing);
    return call->inspector->is_open ? HTTP_OK : not_running(call);
}

static bool can_change(const Inspector *inspector)
{
    return inspector->mode == INSPECTOR_ON && !inspector->viewer.recording;
}

static HttpStatus get_level(ApiCall *call)
{
    viewer_write_level(call->viewer, call->out, can_change(call->inspector));
    return HTTP_OK;
}

const Storey *api_storey(ApiCall *call)
{
    const Plan *plan = viewer_plan(call->viewer);
    return &plan->storeys[(uint32_t)url_query_number(&call->query, "storey", 0, plan->storey_count - 1)];
}

static HttpStatus get_storey(ApiCall *call)
{
    const Storey *storey = api_storey(call);
    if (call->query.has_failed) {
        return HTTP_BAD_REQUEST;
    }
    atlas_write_storey(call->out, viewer_plan(call->viewer), storey);
    return HTTP_OK;
}

static float asked_edge(UrlQuery *query, const char *name, float otherwise)
{
    return url_query_has(query, name) ? (float)url_query_number(query, name, -1e9, 1e9) : otherwise;
}

static Bounds asked_view(UrlQuery *query)
{
    Bounds view = bounds_grown((Bounds){0}, WORLD_LIMIT_M);
    view.min.x = asked_edge(query, "min_x", view.min.x);
    view.min.z = asked_edge(query, "min_z", view.min.z);
    view.max.x = asked_edge(query, "max_x", view.max.x);
    view.max.z = asked_edge(query, "max_z", view.max.z);
    return view;
}

HttpStatus api_fetch_snapshot(ApiCall *call, ActorId selected)
{
    UrlQuery *query = &call->query;
    uint64_t tick = url_query_has(query, "tick") ? (uint64_t)url_query_number(query, "tick", 0, LAST_TICK) : 1;
    if (query->has_failed) {
        return HTTP_BAD_REQUEST;
    }
    if (call->viewer->recording) {
        return viewer_seek(call->viewer, tick, &query->error) ? HTTP_OK : HTTP_FAILED;
    }
    uv_mutex_unlock(&call->inspector->viewing);
    bool came = mailbox_await_delivery(call->inspector->mailbox, selected);
    if (api_lock_viewer(call) != HTTP_OK || !came) {
        return not_running(call);
    }
    viewer_catch_up(call->viewer, call->inspector->mailbox);
    return HTTP_OK;
}

static HttpStatus get_frame(ApiCall *call)
{
    UrlQuery *query = &call->query;
    FrameQuery asked = {
        .page = url_query_id(query, "page"),
        .selected = url_query_id(query, "selected"),
        .view = asked_view(query),
        .list = url_query_has(query, "list") ? url_query_choice(query, "list", LIST_NAMES) : LIST_ALL,
        .filter = url_query_text(query, "filter"),
        .until_tick =
            url_query_has(query, "until") ? (uint64_t)url_query_number(query, "until", 0, LAST_TICK) : UINT64_MAX,
    };
    HttpStatus status = api_fetch_snapshot(call, asked.selected);
    if (status == HTTP_OK) {
        viewer_write_frame(call->viewer, call->out, &asked);
    }
    return status;
}

static HttpStatus get_name(ApiCall *call)
{
    writing_text(call->out, "", actor_names_find(&call->viewer->names, url_query_id(&call->query, "id")));
    return HTTP_OK;
}

HttpStatus api_submit(ApiCall *call, PageRequest page_request)
{
    page_request.page = url_query_id(&call->query, "page");
    if (call->query.has_failed) {
        return HTTP_BAD_REQUEST;
    }
    uv_mutex_unlock(&call->inspector->viewing);
    bool is_granted = mailbox_submit(call->inspector->mailbox, &page_request, &call->query.error);
    api_lock_viewer(call);
    return is_granted ? HTTP_OK : HTTP_CONFLICT;
}

static HttpStatus post_door(ApiCall *call)
{
    const StandingWorld *standing = viewer_standing(call->viewer);
    int32_t name =
        standing_world_match_name(standing, PART_DOORS, url_query_name(&call->query, "name", &standing->def, "doors"));
    DoorCommand door = {.name = name, .open = (float)url_query_number(&call->query, "open", 0, 1)};
    return api_submit(call, (PageRequest){REQUEST_COMMAND, .command = {COMMAND_DOOR, .door = door}});
}

static HttpStatus post_place(ApiCall *call)
{
    return api_submit(call, (PageRequest){REQUEST_PLACE, .vector = url_query_point(&call->query)});
}

static HttpStatus post_steer(ApiCall *call)
{
    Vec3 heading = url_query_point(&call->query);
    return api_submit(call, (PageRequest){REQUEST_STEER, .vector = heading,
                                          .gait = url_query_choice(&call->query, "gait", GAIT_NAMES)});
}

static HttpStatus post_driven_sound(ApiCall *call)
{
    SoundCommand sound = {.kind = url_query_name(&call->query, "kind", call->viewer->world, "sounds")};
    return api_submit(call, (PageRequest){REQUEST_DRIVEN_SOUND, .command = {COMMAND_SOUND, .sound = sound}});
}

static HttpStatus post_leave(ApiCall *call)
{
    return api_submit(call, (PageRequest){.kind = REQUEST_LEAVE});
}

typedef struct ApiEndpoint {
    const char *path;
    const char *content_type; // null for one that takes POST, and changes the match
    HttpStatus (*handle)(ApiCall *call);
} ApiEndpoint;

static const ApiEndpoint ENDPOINTS[] = {
    {"/api/level", JSON_TYPE, get_level},
    {"/api/storey", BYTES_TYPE, get_storey},
    {"/api/frame", JSON_TYPE, get_frame},
    {"/api/name", JSON_TYPE, get_name},
    {"/api/source", JSON_TYPE, api_get_source},
    {"/api/reach", BYTES_TYPE, api_get_reach},
    {"/api/why", JSON_TYPE, api_get_why},
    {"/api/sound", NULL, api_post_sound},
    {"/api/door", NULL, post_door},
    {"/api/player/place", NULL, post_place},
    {"/api/player/steer", NULL, post_steer},
    {"/api/player/sound", NULL, post_driven_sound},
    {"/api/player/leave", NULL, post_leave},
    {0},
};

static HttpStatus handle(const ApiEndpoint *endpoint, ApiCall *call, bool is_post)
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
    HttpStatus status = api_lock_viewer(call);
    if (status == HTTP_OK && is_post && !can_change(inspector)) {
        error_set(error, "the inspector is read-only");
        status = HTTP_FORBIDDEN;
    } else if (status == HTTP_OK) {
        status = endpoint->handle(call);
    }
    uv_mutex_unlock(&inspector->viewing);
    return status;
}

HttpStatus api_answer(Inspector *inspector, const HttpRequest *request, HttpAnswer *answer)
{
    const ApiEndpoint *endpoint = ENDPOINTS;
    while (endpoint->path && strcmp(endpoint->path, request->path) != 0) {
        endpoint++;
    }
    ApiCall call = {inspector, &inspector->viewer, {.parameters = request->parameters}, answer->body};
    HttpStatus status = handle(endpoint, &call, request->is_post);
    if (status == HTTP_OK) {
        answer->content_type = endpoint->content_type;
    } else {
        fprintf(answer->body, "%s\n", call.query.error.message);
    }
    return status;
}
