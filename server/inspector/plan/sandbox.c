#include "plan/sandbox.h"

#include "base/id_map.h"

#define SAME_ROUTE_M 0.5F

Sandbox *sandbox_create(const WorldDef *world, const Level *level)
{
    Sandbox *sandbox = NEW(Sandbox);
    sandbox->world = world;
    sandbox->level = *level;
    sandbox->level_def = *level->def;
    sandbox->level_def.materials = world->level.materials;
    sandbox->level_def.acoustics = world->level.acoustics;
    sandbox->level.def = &sandbox->level_def;
    sandbox->obstacles = obstacles_create(&sandbox->level);
    sandbox->propagator = propagator_create(&sandbox->level, sandbox->obstacles);
    return sandbox;
}

void sandbox_destroy(Sandbox *sandbox)
{
    if (sandbox) {
        propagator_destroy(sandbox->propagator);
        obstacles_destroy(sandbox->obstacles);
        ARRAY_FREE(&sandbox->zone_changes);
        free(sandbox);
    }
}

void sandbox_list_pieces(const Obstacles *obstacles, PieceArray *pieces)
{
    for (uint32_t place = 0; place < obstacles_part_count(obstacles); place++) {
        ARRAY_PUSH(pieces, *obstacles_part_at(obstacles, place));
    }
    for (uint32_t place = 0; place < obstacles_box_count(obstacles); place++) {
        AddedBox added = obstacles_box(obstacles, place);
        ARRAY_PUSH(pieces, piece_of_box(added.id, &added.box, added.material));
    }
}

static uint64_t identity_of(const Piece *piece)
{
    return piece_key(piece) + piece->id;
}

void sandbox_set_pieces(Obstacles *obstacles, const PieceArray *pieces)
{
    IdMap is_missing = {0};
    for (const Piece *piece = pieces->items; piece < END_OF(*pieces); piece++) {
        id_map_set(&is_missing, identity_of(piece), true);
    }
    PieceArray present = {0};
    sandbox_list_pieces(obstacles, &present);
    for (const Piece *piece = present.items; piece < END_OF(present); piece++) {
        if (id_map_get(&is_missing, identity_of(piece)) != NO_ID) {
            id_map_set(&is_missing, identity_of(piece), false);
        } else {
            (piece->part ? obstacles_remove_part : obstacles_remove_box)(obstacles, piece->id);
        }
    }
    for (const Piece *piece = pieces->items; piece < END_OF(*pieces); piece++) {
        Box box = piece_box(piece);
        if (id_map_get(&is_missing, identity_of(piece))) {
            (void)(piece->part ? obstacles_place_part(obstacles, piece, &(Error){0})
                               : obstacles_set_box(obstacles, piece->id, &box, piece->material));
        }
    }
    ARRAY_FREE(&present);
    id_map_free(&is_missing);
}

static bool traces_route(Sandbox *sandbox, const HearingReport *report)
{
    Propagation propagation;
    propagator_trace(sandbox->propagator, report->ear_at, &propagation, &sandbox->path);
    return fabsf(propagation.route_m - report->route_m) <= SAME_ROUTE_M;
}

const Path *sandbox_path(Sandbox *sandbox, const HearingReport *report)
{
    const SoundKind *kind = &sandbox->world->sounds.items[report->kind];
    sandbox->path.count = 0;
    propagator_set_source(sandbox->propagator, report->made_at, kind->range_m);
    bool is_found =
        traces_route(sandbox, report) ||
        (kind->strikes_floor && propagator_strike_floor(sandbox->propagator, 0) && traces_route(sandbox, report));
    sandbox->path.count = is_found ? sandbox->path.count : 0;
    return &sandbox->path;
}

float sandbox_sight_m(const Sandbox *sandbox, Vec3 eye, Vec3 direction, float range_m)
{
    RayHit hit;
    Vec3 end = vec3_add_scaled(eye, direction, range_m);
    bool is_cut = obstacles_first_hit(sandbox->obstacles, eye, end, STOPS_SIGHT, &hit, NULL);
    return is_cut ? hit.distance_m : range_m;
}
