#include "sim/world_def.h"

// clang-format off
static const char DEFAULT_FACTIONS[] = JSON_TEXT({"guards": {}, "players": {}, "civilians": {"peaceful": true}});

static const char DEFAULT_ARCHETYPES[] = JSON_TEXT({
    "guard": {},
    "player": {"faction": "players"},
    "camera": {"moves": "never", "barks": false, "hearing": {"enabled": false}, "shout": {"enabled": false},
               "body": {"height_m": 0, "crouch_height_m": 0, "prone_height_m": 0, "visible": false},
               "sight": {"range_m": 25, "fov_deg": 70, "vertical_fov_deg": 60}},
    "microphone": {"like": "camera", "hearing": {"enabled": true, "confirm_m": 0}, "sight": {"enabled": false}}
});

static const char DEFAULT_PROP_KINDS[] = JSON_TEXT({
    "prop": {},
    "bottle": {"distraction": true, "loudness": "loud"},
    "crate": {"size_m": 0.8, "min_force_n": 20},
    "fence": {"fixed": true, "size_m": 2, "loudness": "loud"},
    "radio": {"harmless": true, "running_sound": "radio"}
});
// clang-format on

static const Setting NAMED_FACTION_ROWS[] = {
    {.type = SETTING_NAME, .fallback = "required", .among = "factions", .about = "A faction."},
};
static const SettingTable NAMED_FACTION_SETTINGS = SETTING_TABLE(NamedFaction, NAMED_FACTION_ROWS);

static const Setting FACTION_ROWS[] = {
    LIST_SETTING(Faction, allies, "[]", NAMED_FACTION_SETTINGS, WORLD_MAX_FACTIONS, "Its allies, both ways."),
    LIST_SETTING(Faction, neutrals, "[]", NAMED_FACTION_SETTINGS, WORLD_MAX_FACTIONS,
                 "Those that it ignores, both ways. The rest are its enemies."),
    BOOL_SETTING(Faction, peaceful, false, "It has no enemies."),
};
static const SettingTable FACTION_SETTINGS = SETTING_TABLE(Faction, FACTION_ROWS);

static const Setting BODY_ROWS[] = {
    FLOAT_SETTING(BodySettings, height_m, 1.8, 0, 50, "Standing. Eyes and ears are at 92% of the height."),
    FLOAT_SETTING(BodySettings, width_m, 0.5, 0, 50, "From shoulder to shoulder."),
    FLOAT_SETTING(BodySettings, crouch_height_m, 0.95, 0, 50, "In a full crouch."),
    FLOAT_SETTING(BodySettings, prone_height_m, 0.35, 0, 50, "Lying down, or as a body."),
    FLOAT_SETTING(BodySettings, weight_kg, 75, 0.1, 100000, "The heavier, the louder its steps."),
    NAME_SETTING(BodySettings, footwear, "shoes", "footwear", "What it wears on its feet."),
    FLOAT_SETTING(BodySettings, crouch_m_per_s, 1, 0.01, 100, "Its speed in a crouch."),
    FLOAT_SETTING(BodySettings, walk_m_per_s, 1.6, 0.01, 100, "Its speed at a walk."),
    FLOAT_SETTING(BodySettings, run_m_per_s, 5, 0.01, 100,
                  "Its speed at a run. Well above a gait's speed, steps sound like those of the next."),
    FLOAT_SETTING(BodySettings, stride_m, 0.8, 0.1, 20, "From one walking step to the next."),
    BOOL_SETTING(BodySettings, visible, true, "Whether NPCs can see it."),
    BOOL_SETTING(BodySettings, audible, true, "Whether NPCs can hear it."),
};

static const char *objection_to_body(const void *filled)
{
    const BodySettings *body = filled;
    bool ordered = body->crouch_m_per_s <= body->walk_m_per_s && body->walk_m_per_s <= body->run_m_per_s;
    return ordered ? NULL : "the speeds have to rise from \"crouch_m_per_s\" to \"walk_m_per_s\" to \"run_m_per_s\"";
}

static const SettingTable BODY_SETTINGS = {SETTING_ROWS(BodySettings, BODY_ROWS), .objection = objection_to_body};

static const Setting SHOUT_ROWS[] = {
    BOOL_SETTING(ShoutSettings, enabled, true, "Whether it warns its allies of an enemy, a wound or a body."),
    NAME_SETTING(ShoutSettings, kind, "shout", "sounds", "The kind of sound that carries the warning."),
    FLOAT_SETTING(ShoutSettings, every_s, 5, 0.5, 3600, "The least time between two warnings."),
};
static const SettingTable SHOUT_SETTINGS = SETTING_TABLE(ShoutSettings, SHOUT_ROWS);

#define SENSE_ROW(UPPER, lower, Name, about) GROUP_SETTING(Traits, lower, UPPER##_SETTINGS, about),

// clang-format off
static const Setting TRAIT_ROWS[] = {
    NAME_SETTING(Traits, faction, "guards", "factions", "Whose side it is on."),
    GROUP_SETTING(Traits, body, BODY_SETTINGS, "How it looks and sounds to others."),
    SENSES(SENSE_ROW)
    GROUP_SETTING(Traits, mind, MIND_SETTINGS, "How it calms down and forgets."),
    GROUP_SETTING(Traits, shout, SHOUT_SETTINGS, "How it warns others."),
    INLINE_SETTINGS(Traits, motion, MOTION_SETTINGS),
    INLINE_SETTINGS(Traits, mix, ACTOR_MIX_SETTINGS),
};
// clang-format on
static const SettingTable TRAIT_SETTINGS = SETTING_TABLE(Traits, TRAIT_ROWS);

static const Setting ARCHETYPE_ROWS[] = {
    INLINE_SETTINGS(Archetype, traits, TRAIT_SETTINGS),
};
static const SettingTable ARCHETYPE_SETTINGS = SETTING_TABLE(Archetype, ARCHETYPE_ROWS);

static const Setting NPC_ROWS[] = {
    TEXT_SETTING(NpcDef, name, REQUIRED, "Unique among NPCs and props."),
    NAME_SETTING(NpcDef, archetype, "guard", "archetypes", "Supplies the defaults for its other keys."),
    POINT_SETTING(NpcDef, at, "required", NEEDS_RESTART("Its feet; for a camera or a microphone, the thing itself.")),
    DIRECTION_SETTING(NpcDef, facing, "[0, 0, 1]", NEEDS_RESTART("Where it looks.")),
    TEAM_SETTING(NpcDef, "The players' team that it fights for; with 0 its faction decides."),
    {.type = SETTING_GROUP,
     .offset = offsetof(NpcDef, traits),
     .fallback = "{}",
     .table = &TRAIT_SETTINGS,
     .inherits = "archetype"},
    INLINE_SETTINGS(NpcDef, routine, ROUTINE_SETTINGS),
};
static const SettingTable NPC_SETTINGS = SETTING_TABLE(NpcDef, NPC_ROWS);

static const Setting SPAWN_ROWS[] = {
    TEXT_SETTING(SpawnDef, name, null, "A label for readers."),
    POINT_SETTING(SpawnDef, at, "required", "A player's feet."),
    DIRECTION_SETTING(SpawnDef, facing, "[0, 0, 1]", "Where the player looks."),
    TEAM_SETTING(SpawnDef, "The team that starts here; 0 for any."),
    FLOAT_SETTING(SpawnDef, within_m, 5, 0.1, 100000, "How far from here a player's first pose may be."),
};
static const SettingTable SPAWN_SETTINGS = SETTING_TABLE(SpawnDef, SPAWN_ROWS);

// The NPCs come before the lights that name them.
static const Setting PART_CONTENTS_ROWS[] = {
    LIST_SETTING(PartContents, npcs, "[]", NPC_SETTINGS, WORLD_MAX_NPCS, "They come and go with it."),
    LIST_SETTING(PartContents, props, "[]", PROP_SETTINGS, WORLD_MAX_PROPS, "They come and go with it."),
    LIST_SETTING(PartContents, lights, "[]", LIGHT_SETTINGS, WORLD_MAX_LIGHTS, "One may follow an NPC of the part."),
    LIST_SETTING(PartContents, zones, "[]", ZONE_DEF_SETTINGS, WORLD_MAX_ZONES, "Its noise, darkness and smoke."),
    LIST_SETTING(PartContents, spawns, "[]", SPAWN_SETTINGS, WORLD_MAX_SPAWNS, "Where players start in it."),
};
const SettingTable PART_CONTENTS_SETTINGS = SETTING_TABLE(PartContents, PART_CONTENTS_ROWS);

static const Setting WORLD_ROWS[] = {
    GROUP_SETTING(WorldDef, navigation, NAVIGATION_SETTINGS, "The navmesh, and walking on it."),
    GROUP_SETTING(WorldDef, noise, NOISE_SETTINGS, "Rules for all sounds."),
    FLOAT_SETTING(WorldDef, ambient_light, 0.1, 0, 1,
                  "The light away from any lamp. A world that gives neither this nor any lights is fully lit."),
    GIVEN_SETTING(WorldDef, has_ambient_light, "ambient_light"),
    INLINE_SETTINGS(WorldDef, mix, MIX_DEF_SETTINGS),
    CATALOGUE_SETTING(WorldDef, sounds, DEFAULT_SOUNDS, SOUND_KIND_SETTINGS, 1024, "The kinds of sound."),
    CATALOGUE_SETTING(WorldDef, footwear, DEFAULT_FOOTWEAR, FOOTWEAR_SETTINGS, 256, "What characters wear."),
    CATALOGUE_SETTING(WorldDef, factions, DEFAULT_FACTIONS, FACTION_SETTINGS, WORLD_MAX_FACTIONS, "The sides."),
    CATALOGUE_SETTING(WorldDef, archetypes, DEFAULT_ARCHETYPES, ARCHETYPE_SETTINGS, 1024,
                      "The kinds of character, for NPCs and players."),
    CATALOGUE_SETTING(WorldDef, prop_kinds, DEFAULT_PROP_KINDS, PROP_KIND_SETTINGS, 1024, "The kinds of prop."),
    LIST_SETTING(WorldDef, npcs, "[]", NPC_SETTINGS, WORLD_MAX_NPCS, "The NPCs at the start."),
    LIST_SETTING(WorldDef, props, "[]", PROP_SETTINGS, WORLD_MAX_PROPS, "The props at the start."),
    LIST_SETTING(WorldDef, lights, "[]", LIGHT_SETTINGS, WORLD_MAX_LIGHTS, "The lamps."),
    LIST_SETTING(WorldDef, zones, "[]", ZONE_DEF_SETTINGS, WORLD_MAX_ZONES,
                 "Ambient noise, darkness, smoke and foliage."),
    LIST_SETTING(WorldDef, spawns, "[]", SPAWN_SETTINGS, WORLD_MAX_SPAWNS, "Where players start."),
    LIST_SETTING(WorldDef, placed, "[]", PLACED_SETTINGS, WORLD_MAX_PLACED,
                 "The parts that are in the level at the start."),
};
const SettingTable WORLD_SETTINGS = SETTING_TABLE(WorldDef, WORLD_ROWS);

LevelDef world_own_level(const WorldDef *world)
{
    return level_without_pieces(world->edited_level ? world->edited_level : &world->level);
}

PlacedDefs world_placed(const WorldDef *world)
{
    return world->edited_placed.items ? world->edited_placed : world->placed;
}
