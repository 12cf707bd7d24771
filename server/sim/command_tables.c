// What each field of the core's commands means and allows.
#include "sim/commands.h"

#define COMMAND_TABLE(UPPER, Struct, ...)                \
    static const Setting UPPER##_ROWS[] = {__VA_ARGS__}; \
    const SettingTable UPPER##_COMMAND = SETTING_TABLE(Struct, UPPER##_ROWS)

#define WHO(Struct) ACTOR_SETTING(Struct, who, REQUIRED, "The actor.")
#define WHICH_NPC(Struct) NPC_SETTING(Struct, who, REQUIRED, "The NPC.")
#define CAUSED_BY(Struct) ACTOR_SETTING(Struct, who, null, "Who did it, if anybody.")
#define ID(Struct) INT_SETTING(Struct, id, REQUIRED, INT32_MIN, INT32_MAX, "The game's own number for it.")
#define KIND(Struct) NAME_SETTING(Struct, kind, REQUIRED, "sounds", "The kind of sound.")
#define GAIN(Struct) FLOAT_SETTING(Struct, gain_db, 0, -200, 100, "Added to the kind's level.")
#define DOOR(Struct) NAME_SETTING(Struct, name, REQUIRED, "doors", "The door, window or wall.")
#define SILENT(Struct) BOOL_SETTING(Struct, silent, false, "Makes no sound.")
#define OFFSET(field, about) POINT_SETTING(Posture, field, "[0, 0, 0]", about)
#define DAY_S 86400

static const char *const CHARACTER_NAMES[] = {"player", "npc", NULL};
static const char *const STIMULUS_NAMES[] = {"script", "damage", "touch", NULL};
static const char *const PHASE_NAMES[] = {"hit", "begin", "stay", "end", NULL};

static const Setting POSTURE_POINT_ROWS[] = {
    OFFSET(eye, "Its eyes and ears, from its feet along the world's axes. Here and below, zero follows the stance."),
    OFFSET(gaze, "Where it looks."),
    OFFSET(head, "Its head."),
    OFFSET(chest, "Its chest."),
    OFFSET(left, "Its left shoulder."),
    OFFSET(right, "Its right shoulder."),
    OFFSET(legs, "Its legs."),
};
static const SettingTable POSTURE_SETTINGS = SETTING_TABLE(Posture, POSTURE_POINT_ROWS);

// clang-format off
COMMAND_TABLE(SPAWN, SpawnCommand,
    TEXT_SETTING(SpawnCommand, name, REQUIRED, "Its name."),
    {.key = "type", .type = SETTING_CHOICE, .offset = offsetof(SpawnCommand, kind), .fallback = "\"npc\"",
     .choices = CHARACTER_NAMES, .about = "What it is."},
    NAME_SETTING(SpawnCommand, archetype, null, "archetypes", "Null for \"player\" or \"guard\"."),
    NAME_SETTING(SpawnCommand, faction, null, "factions", "Null for its archetype's."),
    TEAM_SETTING(SpawnCommand, "Its team; with 0 its faction decides."),
    POINT_SETTING(SpawnCommand, at, "required", "Its feet."),
    DIRECTION_SETTING(SpawnCommand, facing, "[0, 0, 1]", "Where it looks."),
    BOOL_SETTING(SpawnCommand, hosted, false, "The game moves this NPC, whatever its archetype says."));
COMMAND_TABLE(SPAWN_PROP, SpawnPropCommand,
    TEXT_SETTING(SpawnPropCommand, name, REQUIRED, "Its name."),
    NAME_SETTING(SpawnPropCommand, kind, null, "prop_kinds", "Null for \"prop\"."),
    POINT_SETTING(SpawnPropCommand, at, "required", "Its lowest point."));
COMMAND_TABLE(REMOVE, ActorCommand, WHO(ActorCommand));
COMMAND_TABLE(POSE, PoseCommand, WHO(PoseCommand),
    POINT_SETTING(PoseCommand, at, "required", "Its feet."),
    POINT_SETTING(PoseCommand, facing, "[0, 0, 0]", "Where it looks; zero keeps that."),
    CHOICE_SETTING(PoseCommand, gait, "walk", GAIT_NAMES, "How it moves. A crouching gait crouches."),
    CHOICE_SETTING(PoseCommand, stance, "standing", STANCE_NAMES, "How it holds itself."));
COMMAND_TABLE(TELEPORT, TeleportCommand, WHO(TeleportCommand),
    POINT_SETTING(TeleportCommand, to, "required", "Its feet."),
    POINT_SETTING(TeleportCommand, facing, "[0, 0, 0]", "Where it looks; zero keeps that."),
    BOOL_SETTING(TeleportCommand, keeps_post, false, "An NPC walks back, and does not make this place its post."));
COMMAND_TABLE(POSTURE, PostureCommand, WHO(PostureCommand),
    INLINE_SETTINGS(PostureCommand, posture, POSTURE_SETTINGS));
COMMAND_TABLE(LIFE, LifeCommand, WHO(LifeCommand),
    CHOICE_SETTING(LifeCommand, state, REQUIRED, LIFE_NAMES, "What it is from now on."),
    FLOAT_SETTING(LifeCommand, seconds, 0, 0, DAY_S, "Until one who is knocked out wakes; 0 for never."));
COMMAND_TABLE(FACTION, FactionCommand, WHO(FactionCommand),
    NAME_SETTING(FactionCommand, faction, REQUIRED, "factions", "Its new faction."));
COMMAND_TABLE(TEAM, TeamCommand, WHO(TeamCommand),
    TEAM_SETTING(TeamCommand, "Its new team; with 0 its faction decides."));
COMMAND_TABLE(ARCHETYPE, ArchetypeCommand, WHO(ArchetypeCommand),
    NAME_SETTING(ArchetypeCommand, archetype, REQUIRED, "archetypes", "Its new archetype, which also resets whether it is detectable. It keeps its faction."));
COMMAND_TABLE(DETECTABLE, DetectableCommand, WHO(DetectableCommand),
    CHOICE_SETTING(DetectableCommand, sense, REQUIRED, SENSE_NAMES, "By which sense."),
    BOOL_SETTING(DetectableCommand, on, REQUIRED, "False is invisibility, or silence, to NPCs."));
COMMAND_TABLE(IMPAIR, ImpairCommand, WHO(ImpairCommand),
    CHOICE_SETTING(ImpairCommand, sense, REQUIRED, SENSE_NAMES, "The sense that it loses."),
    FLOAT_SETTING(ImpairCommand, seconds, REQUIRED, 0, DAY_S, "For how long; 0 ends it."));
COMMAND_TABLE(LIGHT_LEVEL, LightLevelCommand, WHO(LightLevelCommand),
    FLOAT_SETTING(LightLevelCommand, light, -1, -1, 1, "How well lit it is. Below 0, Earshot measures that."));

COMMAND_TABLE(SOUND, SoundCommand, WHO(SoundCommand), KIND(SoundCommand), GAIN(SoundCommand),
    GAME_ID_SETTING(SoundCommand));
COMMAND_TABLE(SOUND_AT, SoundAtCommand, CAUSED_BY(SoundAtCommand), KIND(SoundAtCommand),
    POINT_SETTING(SoundAtCommand, at, "required", "Where it starts."),
    GAIN(SoundAtCommand), GAME_ID_SETTING(SoundAtCommand));
COMMAND_TABLE(IMPACT, ImpactCommand, CAUSED_BY(ImpactCommand),
    POINT_SETTING(ImpactCommand, at, "required", "The point of contact. The sound starts on the striker's side."),
    {.key = "class", .type = SETTING_CHOICE, .offset = offsetof(ImpactCommand, loudness), .fallback = "\"medium\"",
     .choices = LOUDNESS_NAMES, .about = "How loud it is."},
    GAME_ID_SETTING(ImpactCommand));
COMMAND_TABLE(FOOTSTEP, FootstepCommand, WHO(FootstepCommand),
    NAME_SETTING(FootstepCommand, surface, null, "materials", "What it stepped on; null looks at the floor."),
    GAME_ID_SETTING(FootstepCommand));
COMMAND_TABLE(FOOTWORK, FootworkCommand, WHO(FootworkCommand),
    BOOL_SETTING(FootworkCommand, derived, true, "Whether moving makes footsteps."),
    NAME_SETTING(FootworkCommand, surface, null, "materials", "What it walks on; null looks at the floor."));
COMMAND_TABLE(START_SOUND, StartSoundCommand, WHO(StartSoundCommand), KIND(StartSoundCommand), GAIN(StartSoundCommand),
    GAME_ID_SETTING(StartSoundCommand));
COMMAND_TABLE(STOP_SOUND, StopSoundCommand, WHO(StopSoundCommand), GAME_ID_SETTING(StopSoundCommand));

COMMAND_TABLE(CONTACT, ContactCommand,
    PROP_SETTING(ContactCommand, who, REQUIRED, "The prop."),
    ACTOR_SETTING(ContactCommand, other, null, "What it touches; null for the level."),
    CHOICE_SETTING(ContactCommand, phase, "hit", PHASE_NAMES,
                   "They touch and part, begin to touch, stay touching, or part. The first two sound."),
    POINT_SETTING(ContactCommand, offset, "[0, 0, 0]", "Where, from the prop's centre."),
    FLOAT_SETTING(ContactCommand, force_n, 100, 0, 1e12, "The force between them."),
    FLOAT_SETTING(ContactCommand, speed_m_per_s, 0, 0, 10000, "The speed of the faster of the two."),
    FLOAT_SETTING(ContactCommand, relative_speed_m_per_s, -1, -1, 10000,
                  "Their speed against each other; below 0, the same as that."),
    GAME_ID_SETTING(ContactCommand));
COMMAND_TABLE(TOUCH, TouchCommand, WHO(TouchCommand),
    PROP_SETTING(TouchCommand, prop, REQUIRED, "The prop that it touches, directly or with a tool."));
COMMAND_TABLE(WAKE_PROP, ActorCommand, PROP_SETTING(ActorCommand, who, REQUIRED, "The prop, which settles afresh."));

COMMAND_TABLE(STIMULUS, StimulusCommand, WHICH_NPC(StimulusCommand),
    CHOICE_SETTING(StimulusCommand, cause, "script", STIMULUS_NAMES, "What it is."),
    ACTOR_SETTING(StimulusCommand, source, null, "Whom the NPC puts it down to."),
    POINT_SETTING(StimulusCommand, at, "required", "Where the NPC believes it came from."),
    CHOICE_SETTING(StimulusCommand, level, "alert", ALERT_LEVEL_NAMES, "The level that it calls for."),
    FLOAT_SETTING(StimulusCommand, importance, 150, 0, 1000, "How much it matters."));
COMMAND_TABLE(SET_ALERT, SetAlertCommand, WHICH_NPC(SetAlertCommand),
    CHOICE_SETTING(SetAlertCommand, level, REQUIRED, ALERT_LEVEL_NAMES, "Its level, which decays from there."));
COMMAND_TABLE(FORGET, ForgetCommand, WHICH_NPC(ForgetCommand),
    ACTOR_SETTING(ForgetCommand, target, null, "Whom it forgets; null for everybody."));

COMMAND_TABLE(DOOR, DoorCommand, DOOR(DoorCommand),
    FLOAT_SETTING(DoorCommand, open, REQUIRED, 0, 1, "How far it stands open, locked or not."),
    CAUSED_BY(DoorCommand), SILENT(DoorCommand));
COMMAND_TABLE(LOCK, LockCommand, DOOR(LockCommand),
    BOOL_SETTING(LockCommand, locked, true, "Whether it is locked."));
COMMAND_TABLE(DESTROY, DestroyCommand, DOOR(DestroyCommand), CAUSED_BY(DestroyCommand), SILENT(DestroyCommand));
COMMAND_TABLE(BOX, BoxCommand, ID(BoxCommand), BOX_SETTING(BoxCommand, box, "Where it is."),
    NAME_SETTING(BoxCommand, material, "wood", "materials", "What it is made of."));
COMMAND_TABLE(REMOVE_BOX, RemoveCommand, ID(RemoveCommand));
COMMAND_TABLE(ZONE, ZoneCommand, ID(ZoneCommand), INLINE_SETTINGS(ZoneCommand, zone, ZONE_SETTINGS));
COMMAND_TABLE(REMOVE_ZONE, RemoveCommand, ID(RemoveCommand));
COMMAND_TABLE(SWITCH_ZONE, SwitchCommand,
    NAME_SETTING(SwitchCommand, name, REQUIRED, "zones", "A zone of the world file."),
    BOOL_SETTING(SwitchCommand, on, REQUIRED, "Whether it has any effect."));
COMMAND_TABLE(LIGHT, LightCommand, ID(LightCommand), INLINE_SETTINGS(LightCommand, lamp, LAMP_SETTINGS),
    ACTOR_SETTING(LightCommand, follows, null, "The actor that carries it."));
COMMAND_TABLE(REMOVE_LIGHT, RemoveCommand, ID(RemoveCommand));
COMMAND_TABLE(SWITCH_LIGHT, SwitchCommand,
    NAME_SETTING(SwitchCommand, name, REQUIRED, "lights", "A light of the world file."),
    BOOL_SETTING(SwitchCommand, on, REQUIRED, "Whether it shines."));

COMMAND_TABLE(STRAIN, StrainCommand,
    INT_SETTING(StrainCommand, level, REQUIRED, 0, STRAIN_MOST, "How much work is shed, as on an overloaded server."));
// clang-format on
