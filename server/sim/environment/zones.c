#include "sim/environment/zones.h"

#include "base/bounds_tree.h"
#include "sim/environment/placement_state.h"
#include "sim/environment/zone_changes.h"
#include "sim/retune.h"
#include "sim/saving/hooks.h"

enum {
    MAX_GAME_ZONES = 1024,
    FIRST_OF_PARTS = 1 << 30, // a zone's number is its place in `placed`, or this plus its place in `of_parts`
    ZONES_AT_ONCE = 32,
};

typedef enum Effect {
    EFFECT_NOISE,
    EFFECT_DARKNESS,
    EFFECT_OBSCURANCE,
    EFFECT_COUNT
} Effect;

typedef struct PlacedZone {
    int32_t id;
    Zone zone;
    BoundsLeaf leaves[EFFECT_COUNT];
} PlacedZone;

typedef struct Zones {
    ARRAY(PlacedZone) placed;       // the world's own, and then the game's
    ARRAY(PlacedZone) of_parts;     // as the placements have them
    BoundsTree trees[EFFECT_COUNT]; // of the numbers of those that have the effect
    uint64_t revision;
} Zones;

static uint32_t own_count(const Sim *sim)
{
    return world_own_count(sim->world, PART_ZONES);
}

static PlacedZone *numbered(const Zones *zones, uint32_t number)
{
    return number < FIRST_OF_PARTS ? &zones->placed.items[number] : &zones->of_parts.items[number - FIRST_OF_PARTS];
}

// By value, since it may be the one that is there.
static void place(Zones *zones, uint32_t number, Zone zone)
{
    PlacedZone *placed = numbered(zones, number);
    placed->zone = zone;
    const float strengths[EFFECT_COUNT] = {zone.noise_db, zone.darkness, zone.obscurance_per_m};
    for (Effect effect = 0; effect < EFFECT_COUNT; effect++) {
        BoundsTree *tree = &zones->trees[effect];
        BoundsLeaf *leaf = &placed->leaves[effect];
        if (zone.on && strengths[effect] > 0) {
            Bounds bounds = bounds_grown(box_bounds(&zone.box), effect == EFFECT_NOISE ? zone.noise_fade_m : 0);
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            *leaf = *leaf ? *leaf : bounds_tree_add(tree, bounds, (void *)(uintptr_t)number);
            bounds_tree_move(tree, *leaf, bounds);
        } else if (*leaf) {
            bounds_tree_remove(tree, *leaf);
            *leaf = 0;
        }
    }
}

// Goes through the zones of one effect near a line, in the order of their numbers. The tree's own order depends on its
// history, which a save does not keep, and the last bits of a sum would show it.
typedef struct ZoneWalk {
    const Zones *zones;
    Effect effect;
    Vec3 from, to;
    uint32_t least; // of the numbers that are yet to come
    uint32_t next, count;
    uint32_t numbers[ZONES_AT_ONCE + 1];
} ZoneWalk;

static bool note_zone(void *context, void *item)
{
    ZoneWalk *walk = context;
    uint32_t number = (uint32_t)(uintptr_t)item;
    if (number >= walk->least) {
        uint32_t at = walk->count;
        for (; at > 0 && walk->numbers[at - 1] > number; at--) {
            walk->numbers[at] = walk->numbers[at - 1];
        }
        walk->numbers[at] = number;
        walk->count = min_u32(walk->count + 1, ZONES_AT_ONCE);
    }
    return true;
}

// Null at the end.
static inline const Zone *next_zone(ZoneWalk *walk)
{
    if (walk->next == ZONES_AT_ONCE) {
        walk->next = walk->count = 0;
        bounds_tree_along(&walk->zones->trees[walk->effect], walk->from, walk->to, note_zone, walk);
    }
    if (walk->next == walk->count) {
        return NULL;
    }
    walk->least = walk->numbers[walk->next] + 1;
    return &numbered(walk->zones, walk->numbers[walk->next++])->zone;
}

static inline const Zone *first_zone(ZoneWalk *walk, const Sim *sim, Effect effect, Vec3 from, Vec3 to)
{
    if (!sim->zones->trees[effect].root) {
        return NULL;
    }
    *walk = (ZoneWalk){sim->zones, effect, from, to, .next = ZONES_AT_ONCE};
    return next_zone(walk);
}

float zones_noise_db(const Sim *sim, Vec3 at)
{
    float power = 0;
    ZoneWalk walk;
    for (const Zone *zone = first_zone(&walk, sim, EFFECT_NOISE, at, at); zone; zone = next_zone(&walk)) {
        float outside_m = box_contains(&zone->box, at) ? 0 : box_distance_m(&zone->box, at);
        float share = outside_m > 0 ? 1 - outside_m / max_f(zone->noise_fade_m, 1e-6F) : 1;
        power += share * zone->noise_db > 0 ? power_from_db(share * zone->noise_db) : 0;
    }
    return power > 0 ? db_from_power(power) : -INFINITY;
}

float zones_ambient_share(const Sim *sim, Vec3 at)
{
    float share = 1;
    ZoneWalk walk;
    for (const Zone *zone = first_zone(&walk, sim, EFFECT_DARKNESS, at, at); zone; zone = next_zone(&walk)) {
        share *= box_contains(&zone->box, at) ? 1 - zone->darkness : 1;
    }
    return share;
}

// Of the optical depth along the line, for each metre of the line's length.
static float depth_per_m_in(const Zone *zone, Vec3 from, Vec3 to)
{
    Span inside;
    return box_clip_segment(&zone->box, from, to, &inside) ? zone->obscurance_per_m * (inside.leave - inside.enter) : 0;
}

float zones_clarity(const Sim *sim, Vec3 from, Vec3 to)
{
    float depth_per_m = 0;
    ZoneWalk walk;
    for (const Zone *zone = first_zone(&walk, sim, EFFECT_OBSCURANCE, from, to); zone; zone = next_zone(&walk)) {
        depth_per_m += depth_per_m_in(zone, from, to);
    }
    return depth_per_m > 0 ? expf(-depth_per_m * vec3_distance(from, to)) : 1;
}

bool zones_one_dims_all(const Sim *sim, Vec3 from, const Vec3 *points, uint32_t count, float clarity)
{
    float depth = -logf(clarity);
    ZoneWalk walk;
    for (const Zone *zone = first_zone(&walk, sim, EFFECT_OBSCURANCE, from, *points); zone; zone = next_zone(&walk)) {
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

// The count of `placed` where there is none.
static uint32_t number_of_id(const Sim *sim, int32_t id)
{
    uint32_t number = own_count(sim);
    while (number < sim->zones->placed.count && sim->zones->placed.items[number].id != id) {
        number++;
    }
    return number;
}

bool apply_zone(Sim *sim, const ZoneCommand *command, Error *error)
{
    uint32_t number = number_of_id(sim, command->id);
    if (number == own_count(sim) + MAX_GAME_ZONES) {
        return FAIL_FULL(error, "the game has already added %d zones", MAX_GAME_ZONES);
    }
    if (number == sim->zones->placed.count) {
        ARRAY_PUSH(&sim->zones->placed, (PlacedZone){.id = command->id});
    }
    place(sim->zones, number, command->zone);
    sim->zones->revision++;
    return true;
}

bool apply_remove_zone(Sim *sim, const RemoveZoneCommand *command, Error *error)
{
    Zones *zones = sim->zones;
    uint32_t number = number_of_id(sim, command->id);
    if (number == zones->placed.count) {
        return FAIL(error, "no zone has the id %d", command->id);
    }
    uint32_t last = zones->placed.count - 1;
    zones->placed.items[number].id = zones->placed.items[last].id;
    place(zones, number, zones->placed.items[last].zone);
    place(zones, last, (Zone){.on = false});
    zones->placed.count--;
    zones->revision++;
    return true;
}

void zones_refresh(Sim *sim)
{
    Zones *zones = sim->zones;
    uint32_t count = 0;
    for (uint32_t i = 0; i < sim_placement_count(sim); i++) {
        const PartContents *contents = &sim_placement_at(sim, i)->contents;
        for (const ZoneDef *def = contents->zones.items; def < END_OF(contents->zones); def++) {
            if (count == zones->of_parts.count) {
                ARRAY_PUSH(&zones->of_parts, (PlacedZone){0});
            }
            place(zones, FIRST_OF_PARTS + count++, def->zone);
        }
    }
    for (; zones->of_parts.count > count; zones->of_parts.count--) {
        place(zones, FIRST_OF_PARTS + zones->of_parts.count - 1, (Zone){.on = false});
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
        Zone *zone = &sim->zones->placed.items[command->name].zone;
        zone->on = command->on;
        place(sim->zones, (uint32_t)command->name, *zone);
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
        ARRAY_PUSH(&sim->zones->placed, (PlacedZone){0});
        place(sim->zones, i, sim->world->zones.items[i].zone);
    }
    zones_refresh(sim);
}

static void retuned(Sim *sim, const WorldDef *before)
{
    for (uint32_t i = 0; i < own_count(sim); i++) {
        PlacedZone *placed = &sim->zones->placed.items[i];
        Zone zone = sim->world->zones.items[i].zone;
        zone.on = FOLLOW_SETTING(placed->zone.on, before->zones.items[i].zone.on, zone.on);
        place(sim->zones, i, zone);
    }
    zones_refresh(sim);
}

static void destroy(Sim *sim)
{
    ARRAY_FREE(&sim->zones->placed);
    ARRAY_FREE(&sim->zones->of_parts);
    for (Effect effect = 0; effect < EFFECT_COUNT; effect++) {
        bounds_tree_free(&sim->zones->trees[effect]);
    }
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
