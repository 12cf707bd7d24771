// The commands that need more than translate_command() and the simulation.
#include "match/directory.h"
#include "match/fair_play.h"
#include "match/host_poses.h"
#include "match/relevancy.h"
#include "match/translate.h"
#include "sim/environment/placements.h"

#include <stdio.h>

// ---- Actors ----

// Beyond this a host would take the room that is kept for players.
static void require_room(IngestRequest *request)
{
    uint32_t hosted = 0;
    for (uint32_t i = 0; i < request->match->sessions.count; i++) {
        const Session *session = request->match->sessions.items[i];
        hosted += is_player(session) ? 0 : session->own_ids.count;
    }
    uint32_t most = request->match->options.max_hosted_actors;
    if (request->status == EARSHOT_OK && hosted >= most) {
        ingest_fail(request, EARSHOT_WORLD_FULL);
        error_set(&request->error, "hosts have at most %u actors", most);
    }
}

static Command spawn_command(IngestRequest *request, const AnyRecord *record, const char *name)
{
    bool is_prop = record->spawn.kind == EARSHOT_KIND_PROP;
    Command command = translate_command(request, is_prop ? COMMAND_SPAWN_PROP : COMMAND_SPAWN, record);
    if (is_prop) {
        command.spawn_prop.name = name;
    } else {
        command.spawn.name = name;
        command.spawn.hosted = record->spawn.flags & EARSHOT_SPAWN_HOSTED;
    }
    return command;
}

void handle_spawn(IngestRequest *request, const AnyRecord *record)
{
    const EarshotSpawn *asked = &record->spawn;
    bool is_there = directory_actor(request->match, request->session, asked->actor) != NO_ACTOR;
    if (is_there && asked->flags & SPAWN_UNLESS_THERE) {
        return;
    }
    if (!asked->actor || asked->actor >= EARSHOT_FIRST_SERVER_ID || is_there) {
        ingest_fail(request, EARSHOT_ID_IN_USE);
    }
    require_room(request);
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, "hosted_%u", asked->actor);
    if (ingest_apply(request, spawn_command(request, record, asked->name[0] ? asked->name : name))) {
        ActorId actor = sim_newest_actor(request->match->sim);
        bool listens = asked->kind == EARSHOT_KIND_PLAYER && asked->flags & EARSHOT_SPAWN_LISTENS;
        directory_give(request->match, actor, request->session, asked->actor, listens);
        host_poses_note_placing(request, actor, true);
        host_poses_catch_up(request->match, request->session, asked->actor);
    }
}

void handle_remove(IngestRequest *request, const AnyRecord *record)
{
    if (record->remove.if_there == REMOVE_IF_THERE &&
        directory_actor(request->match, request->session, record->remove.actor) == NO_ACTOR) {
        return;
    }
    Command command = translate_command(request, COMMAND_REMOVE, record);
    const DirectoryEntry *entry = directory_find(request->match, command.remove.who);
    if (entry && entry->owner && entry->owner != request->session) {
        ingest_fail(request, EARSHOT_UNKNOWN_ACTOR);
    }
    if (ingest_apply(request, command)) {
        directory_release(request->match, command.remove.who);
    }
}

void handle_teleport(IngestRequest *request, const AnyRecord *record)
{
    Command command = translate_command(request, COMMAND_TELEPORT, record);
    ActorId who = command.teleport.who;
    if (ingest_apply(request, command)) {
        host_poses_note_placing(request, who, false);
        relevancy_lose_sight_of(request->match, who);
        Session *owner = directory_find(request->match, who)->owner;
        if (owner && is_player(owner)) {
            fair_play_correct(request->match, owner, EARSHOT_MOVED_BY_HOST);
        }
    }
}

// ---- Sounds ----

void handle_noise(IngestRequest *request, const AnyRecord *record)
{
    bool is_placed = record->noise.placed || ingest_subject(request, record->noise.actor) == NO_ACTOR;
    ingest_apply(request, translate_command(request, is_placed ? COMMAND_SOUND_AT : COMMAND_SOUND, record));
}

void handle_shot(IngestRequest *request, const AnyRecord *record)
{
    AnyRecord trusted = {.shot = record->shot};
    trusted.shot.target = is_player(request->session) ? 0 : trusted.shot.target;
    ingest_apply(request, translate_command(request, COMMAND_SHOT, &trusted));
}

// ---- The level ----

void handle_move_door(IngestRequest *request, const AnyRecord *record)
{
    bool destroys = record->move_door.flags & EARSHOT_DOOR_DESTROY;
    Command command = translate_command(request, destroys ? COMMAND_DESTROY : COMMAND_DOOR, record);
    *(destroys ? &command.destroy.silent : &command.door.silent) = record->move_door.flags & EARSHOT_DOOR_SILENT;
    ingest_apply(request, command);
}

// A host that is restoring names the part's actors at once.
void handle_place(IngestRequest *request, const AnyRecord *record)
{
    if (!ingest_apply(request, translate_command(request, COMMAND_PLACE, record))) {
        return;
    }
    const Placement *placement = sim_placement(request->match->sim, (int32_t)record->place.id);
    for (uint32_t i = 0; !placement->has_moved && i < placement_actor_count(placement); i++) {
        directory_add(request->match, placement->actors[i]);
    }
}

static Box box_from_wire(const EarshotVolume *volume)
{
    Vec3 half = from_wire(volume->half_m);
    Box box = box_from_bounds((Bounds){vec3_scale(half, -1), half});
    box.centre = from_wire(volume->centre);
    return box_turned_about_y(&box, radians_from_degrees(volume->yaw_deg));
}

void handle_set_box(IngestRequest *request, const AnyRecord *record)
{
    Command command = translate_command(request, COMMAND_BOX, record);
    command.box.box = box_from_wire(&record->set_box.volume);
    ingest_apply(request, command);
}

void handle_set_zone(IngestRequest *request, const AnyRecord *record)
{
    const EarshotZone *asked = &record->set_zone;
    Command command = translate_command(request, COMMAND_ZONE, record);
    command.zone.zone = (Zone){.box = box_from_wire(&asked->volume),
                               .noise_db = asked->noise_db,
                               .noise_fade_m = asked->noise_fade_m,
                               .darkness = asked->darkness,
                               .obscurance_per_m = asked->obscurance_per_m,
                               .on = true};
    ingest_apply(request, command);
}

void handle_set_light(IngestRequest *request, const AnyRecord *record)
{
    const EarshotLight *asked = &record->set_light;
    Command command = translate_command(request, COMMAND_LIGHT, record);
    command.light.lamp = (Lamp){.at = from_wire(asked->at),
                                .facing = vec3_unit_or(from_wire(asked->facing), vec3(0, 0, 1)),
                                .range_m = asked->range_m,
                                .brightness = asked->brightness,
                                .cone_deg = asked->cone_deg > 0 ? asked->cone_deg : 360,
                                .on = true};
    ingest_apply(request, command);
}
