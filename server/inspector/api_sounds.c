// The requests about one sound: to map it, to make it, or to explain it.
#include "inspector/call.h"
#include "inspector/why.h"
#include "inspector/writing.h"
#include "sim/sound/pacing.h"

#include <string.h>

enum {
    MOST_WAITS = 8 // for the snapshot by which a sound has reached everybody
};

static ProbeSound asked_sound(ApiCall *call)
{
    UrlQuery *query = &call->query;
    ProbeSound sound = {.kind = url_query_name(query, "kind", call->viewer->world, "sounds"),
                        .at = url_query_point(query)};
    sound.gait = url_query_has(query, "gait") ? url_query_choice(query, "gait", GAIT_NAMES) : EARSHOT_GAIT_WALK;
    return sound;
}

static SoundEvent describe(ApiCall *call, const ProbeSound *sound)
{
    return probe_describe_sound(viewer_frame(call->viewer, &(FrameQuery){0}).sandbox, sound);
}

HttpStatus api_get_source(ApiCall *call)
{
    ProbeSound sound = asked_sound(call);
    if (call->query.has_failed) {
        return HTTP_BAD_REQUEST;
    }
    fputc('{', call->out);
    writing_history_event(call->out, call->viewer->world,
                          &(HistoryEvent){.kind = EVENT_SOUND, .sound = describe(call, &sound)});
    fputs("}\n", call->out);
    return HTTP_OK;
}

// It is the sound that the map shows, even where that is a step with nobody to take it.
HttpStatus api_post_sound(ApiCall *call)
{
    ProbeSound asked = asked_sound(call);
    SoundEvent made = describe(call, &asked);
    float gain_db = made.level_db - call->viewer->world->sounds.items[made.kind].level_db;
    SoundAtCommand sound = {.kind = made.kind, .at = made.at, .gain_db = gain_db};
    return api_submit(call, (PageRequest){REQUEST_COMMAND, .command = {COMMAND_SOUND_AT, .sound_at = sound}});
}

// The NPC `listener`, or else the archetype `ears`.
static ProbeActor asked_listener(ApiCall *call)
{
    UrlQuery *query = &call->query;
    const WorldDef *world = call->viewer->world;
    const RecordedActor *npc = world_snapshot_actor(&call->viewer->latest.snapshot, url_query_id(query, "listener"));
    const Traits *own = npc ? probe_traits_of(world, npc->id, npc->archetype) : NULL;
    if (own) {
        return (ProbeActor){own, npc->faction, npc->team, EARSHOT_IDLE};
    }
    int32_t archetype =
        url_query_has(query, "ears") ? url_query_name(query, "ears", world, "archetypes") : ARCHETYPE_GUARD;
    return probe_listener(&world->archetypes.items[archetype].traits);
}

// The parameter lists doors by their places: "0,12".
static void set_asked_doors(const UrlQuery *query, const char *name, float open, const Sandbox *sandbox)
{
    const char *list = url_query_text(query, name);
    for (char *end; *list; list = end + strcspn(end, "0123456789")) {
        unsigned long door = strtoul(list, &end, 10);
        if (end > list && door < sandbox->world->level.doors.count) {
            obstacles_set_door(sandbox->obstacles, (uint32_t)door, open);
        }
    }
}

static HttpStatus measure_reach(ApiCall *call)
{
    viewer_standing(call->viewer);
    const Grid *grid = &viewer_plan(call->viewer)->grid;
    const Storey *storey = api_storey(call);
    ProbeSound sound = asked_sound(call);
    ProbeActor listener = asked_listener(call);
    if (call->query.has_failed) {
        return HTTP_BAD_REQUEST;
    }
    Sandbox *sandbox = viewer_new_sandbox(call->viewer);
    set_asked_doors(&call->query, "opened", 1, sandbox);
    set_asked_doors(&call->query, "shut", 0, sandbox);
    stage_lend(&call->viewer->stage, true);
    uv_mutex_unlock(&call->inspector->viewing);
    uint8_t *readings = probe_reach(sandbox, &sound, &listener, grid, storey);
    fwrite(readings, 2, grid_size(grid), call->out);
    free(readings);
    sandbox_destroy(sandbox);
    api_lock_viewer(call);
    stage_lend(&call->viewer->stage, false);
    return HTTP_OK;
}

HttpStatus api_get_reach(ApiCall *call)
{
    Inspector *inspector = call->inspector;
    uv_mutex_unlock(&inspector->viewing);
    uv_mutex_lock(&inspector->measuring);
    HttpStatus status = api_lock_viewer(call);
    status = status == HTTP_OK ? api_fetch_snapshot(call, NO_ACTOR) : status;
    status = status == HTTP_OK ? measure_reach(call) : status;
    uv_mutex_unlock(&inspector->measuring);
    return status;
}

static bool has_been_carried(const Viewer *viewer, const HistoryEvent *sound)
{
    return sound && (double)(viewer->latest.snapshot.tick - sound->tick) >= PACING_LONGEST_DELAY_S * viewer->tick_hz;
}

HttpStatus api_get_why(ApiCall *call)
{
    UrlQuery *query = &call->query;
    ActorId npc = url_query_id(query, "npc");
    uint64_t made_tick = (uint64_t)url_query_number(query, "made_tick", 0, LAST_TICK);
    ProbeSound asked = asked_sound(call);
    SoundEvent like = {url_query_id(query, "emitter"), asked.kind, .at = asked.at};
    const HistoryEvent *sound = NULL;
    for (int waits = 0; waits < MOST_WAITS && !has_been_carried(call->viewer, sound); waits++) {
        HttpStatus status = api_fetch_snapshot(call, npc);
        if (status != HTTP_OK) {
            return status;
        }
        sound = why_find_sound(call->viewer, made_tick, &like);
    }
    if (!sound) {
        error_set(&query->error, "that sound is too long ago");
        return HTTP_NOT_FOUND;
    }
    return why_write(call->viewer, call->out, npc, sound, &query->error) ? HTTP_OK : HTTP_NOT_FOUND;
}
