#include "sim/environment/zones.h"

#include "sim/environment/placement_state.h"
#include "sim/environment/zone_changes.h"
#include "sim/retune.h"
#include "sim/saving/hooks.h"

enum {
    MAX_GAME_ZONES = 1024
};

typedef struct PlacedZone {
    Bounds bounds; // of all that it affects
    int32_t id;
    Zone zone;
} PlacedZone;

typedef struct Zones {
    ARRAY(PlacedZone) placed;   // the world's own, and then the game's
    ARRAY(PlacedZone) of_parts; // as the placements have them
    uint64_t revision;
} Zones;

static uint32_t own_count(const Sim *sim)
{
    return world_own_count(sim->world, PART_ZONES);
}

static PlacedZone place(int32_t id, const Zone *zone)
{
    return (PlacedZone){zone->on ? bounds_grown(box_bounds(&zone->box), zone->noise_fade_m) : bounds_empty(), id,
                        *zone};
}

// for (uint32_t cursor = 0; (zone = next_touching(sim, bounds, &cursor));)
static const Zone *next_touching(const Sim *sim, Bounds bounds, uint32_t *cursor)
{
    const Zones *zones = sim->zones;
    while (*cursor < zones->placed.count + zones->of_parts.count) {
        uint32_t i = (*cursor)++;
        const PlacedZone *placed =
            i < zones->placed.count ? &zones->placed.items[i] : &zones->of_parts.items[i - zones->placed.count];
        if (bounds_overlap(placed->bounds, bounds)) {
            return &placed->zone;
        }
    }
    return NULL;
}

float zones_noise_db(const Sim *sim, Vec3 at)
{
    float power = 0;
    const Zone *zone;
    for (uint32_t cursor = 0; (zone = next_touching(sim, (Bounds){at, at}, &cursor));) {
        float outside_m = box_contains(&zone->box, at) ? 0 : box_distance_m(&zone->box, at);
        float share = outside_m > 0 ? 1 - outside_m / max_f(zone->noise_fade_m, 1e-6F) : 1;
        power += share * zone->noise_db > 0 ? power_from_db(share * zone->noise_db) : 0;
    }
    return power > 0 ? db_from_power(power) : -INFINITY;
}

float zones_ambient_share(const Sim *sim, Vec3 at)
{
    float share = 1;
    const Zone *zone;
    for (uint32_t cursor = 0; (zone = next_touching(sim, (Bounds){at, at}, &cursor));) {
        share *= box_contains(&zone->box, at) ? 1 - zone->darkness : 1;
    }
    return share;
}

// Of the optical depth along the line, for each metre of the line's length.
static float depth_per_m_in(const Zone *zone, Vec3 from, Vec3 to)
{
    Span inside;
    return zone->obscurance_per_m > 0 && box_clip_segment(&zone->box, from, to, &inside)
               ? zone->obscurance_per_m * (inside.leave - inside.enter)
               : 0;
}

float zones_clarity(const Sim *sim, Vec3 from, Vec3 to)
{
    Bounds line = {vec3_min(from, to), vec3_max(from, to)};
    float depth_per_m = 0;
    const Zone *zone;
    for (uint32_t cursor = 0; (zone = next_touching(sim, line, &cursor));) {
        depth_per_m += depth_per_m_in(zone, from, to);
    }
    return depth_per_m > 0 ? expf(-depth_per_m * vec3_distance(from, to)) : 1;
}

bool zones_one_dims_all(const Sim *sim, Vec3 from, const Vec3 *points, uint32_t count, float clarity)
{
    Bounds line = {vec3_min(from, points[0]), vec3_max(from, points[0])};
    float depth = -logf(clarity);
    const Zone *zone;
    for (uint32_t cursor = 0; (zone = next_touching(sim, line, &cursor));) {
        uint32_t dimmed = 0;
        while (dimmed < count &&
               depth_per_m_in(zone, from, points[dimmed]) * vec3_distance(from, points[dimmed]) > depth) {
            dimmed++;
        }
        if (dimmed == count) {
            return true;
        }
    }
    return false;
}

static PlacedZone *find(const Sim *sim, int32_t id)
{
    for (uint32_t i = own_count(sim); i < sim->zones->placed.count; i++) {
        if (sim->zones->placed.items[i].id == id) {
            return &sim->zones->placed.items[i];
        }
    }
    return NULL;
}

bool apply_zone(Sim *sim, const ZoneCommand *command, Error *error)
{
    PlacedZone *known = find(sim, command->id);
    if (known) {
        *known = place(command->id, &command->zone);
    } else if (sim->zones->placed.count - own_count(sim) < MAX_GAME_ZONES) {
        ARRAY_PUSH(&sim->zones->placed, place(command->id, &command->zone));
    } else {
        return FAIL_FULL(error, "the game has already added %d zones", MAX_GAME_ZONES);
    }
    sim->zones->revision++;
    return true;
}

bool apply_remove_zone(Sim *sim, const RemoveZoneCommand *command, Error *error)
{
    PlacedZone *known = find(sim, command->id);
    if (!known) {
        return FAIL(error, "no zone has the id %d", command->id);
    }
    *known = sim->zones->placed.items[--sim->zones->placed.count];
    sim->zones->revision++;
    return true;
}

void zones_refresh(Sim *sim)
{
    sim->zones->of_parts.count = 0;
    for (uint32_t i = 0; i < sim_placement_count(sim); i++) {
        const PartContents *contents = &sim_placement_at(sim, i)->contents;
        for (const ZoneDef *def = contents->zones.items; def < END_OF(contents->zones); def++) {
            ARRAY_PUSH(&sim->zones->of_parts, place(0, &def->zone));
        }
    }
}

bool apply_switch_zone(Sim *sim, const SwitchZoneCommand *command, Error *error)
{
    (void)error;
    uint32_t index;
    Placement *holder = placements_holder(sim, PART_ZONES, command->name, &index);
    if (holder) {
        holder->contents.zones.items[index].zone.on = command->on;
        zones_refresh(sim);
    } else {
        PlacedZone *placed = &sim->zones->placed.items[command->name];
        placed->zone.on = command->on;
        *placed = place(0, &placed->zone);
    }
    sim->zones->revision++;
    return true;
}

uint64_t sim_zone_revision(const Sim *sim)
{
    return sim->zones->revision;
}

void sim_zone_changes(const Sim *sim, CommandArray *commands)
{
    commands->count = 0;
    placements_add_switches(sim, PART_ZONES, commands);
    for (uint32_t i = 0; i < sim->zones->placed.count; i++) {
        const PlacedZone *placed = &sim->zones->placed.items[i];
        if (i >= own_count(sim)) {
            ARRAY_PUSH(commands, (Command){COMMAND_ZONE, .zone = {.id = placed->id, .zone = placed->zone}});
        } else if (placed->zone.on != sim->world->zones.items[i].zone.on) {
            ARRAY_PUSH(commands,
                       (Command){COMMAND_SWITCH_ZONE, .switch_zone = {.name = (int32_t)i, .on = placed->zone.on}});
        }
    }
}

static void create(Sim *sim)
{
    sim->zones = NEW(Zones);
    for (uint32_t i = 0; i < own_count(sim); i++) {
        ARRAY_PUSH(&sim->zones->placed, place(0, &sim->world->zones.items[i].zone));
    }
    zones_refresh(sim);
}

static void retuned(Sim *sim, const WorldDef *before)
{
    for (uint32_t i = 0; i < own_count(sim); i++) {
        PlacedZone *placed = &sim->zones->placed.items[i];
        Zone zone = sim->world->zones.items[i].zone;
        zone.on = FOLLOW_SETTING(placed->zone.on, before->zones.items[i].zone.on, zone.on);
        *placed = place(0, &zone);
    }
    zones_refresh(sim);
}

static void destroy(Sim *sim)
{
    ARRAY_FREE(&sim->zones->placed);
    ARRAY_FREE(&sim->zones->of_parts);
    free(sim->zones);
}

static void archive_zones(Sim *sim, Archive *archive)
{
    uint32_t own = own_count(sim);
    for (ArchiveList zones = archive_by_name(archive, "switched", "zones", own); archive_next(&zones);) {
        bool on = sim->zones->placed.items[zones.index].zone.on;
        ARCHIVE_CHANGED(archive, "on", on, sim->world->zones.items[zones.index].zone.on, AS_FLAG);
        if (archive_has_loaded(archive)) {
            apply_switch_zone(sim, &(SwitchZoneCommand){(int32_t)zones.index, on}, &(Error){0});
        }
    }
    uint32_t count = sim->zones->placed.count - own;
    for (ArchiveList zones = archive_list(archive, "added", count, MAX_GAME_ZONES); archive_next(&zones);) {
        PlacedZone placed = zones.index < count ? sim->zones->placed.items[own + zones.index] : (PlacedZone){0};
        saving_command(sim, archive, (Command){COMMAND_ZONE, .zone = {placed.id, placed.zone}});
    }
}

const SimModule ZONES_MODULE = {
    .create = create, .destroy = destroy, .retuned = retuned, .saved_as = "zones", .archive = archive_zones};
