#include "level/ways.h"

const char *const LINK_KIND_NAMES[] = {"ladder", "jump", "vault", "step_down", "climb_up", NULL};
static const char *const MARKED_KIND_NAMES[] = {"ladder", "jump", "vault", NULL};
static const char *const OFF_LIMITS_NAMES[] = {"never", "unless_alert", "always", NULL};

static const Setting WALK_COST_ROWS[] = {
    FLOAT_SETTING(WalkCost, walk_cost, 1, 1, 1000,
                  NEEDS_RESTART("How many metres an NPC would rather walk elsewhere than one metre here.")),
    FLOAT_SETTING(WalkCost, chase_cost, 1, 1, 1000, NEEDS_RESTART("The same, for one who is alert.")),
    CHOICE_SETTING(WalkCost, off_limits, "never", OFF_LIMITS_NAMES,
                   NEEDS_RESTART("When NPCs keep off it, even with no other way.")),
};
const SettingTable WALK_COST_SETTINGS = SETTING_TABLE(WalkCost, WALK_COST_ROWS);

static const Setting AREA_ROWS[] = {
    TEXT_SETTING(AreaDef, name, null, "A label for readers."),
    BOX_SETTING(AreaDef, box, "It holds the floor. Where areas overlap, the smallest counts."),
    INLINE_SETTINGS(AreaDef, walking, WALK_COST_SETTINGS),
};
const SettingTable AREA_SETTINGS = SETTING_TABLE(AreaDef, AREA_ROWS);

static const Setting LINK_ROWS[] = {
    TEXT_SETTING(LinkDef, name, null, "A label for readers."),
    CHOICE_SETTING(LinkDef, kind, REQUIRED, MARKED_KIND_NAMES, "What an NPC does to get across."),
    POINT_SETTING(LinkDef, from, "required", "Its feet at one end, within 1 m of the navmesh."),
    POINT_SETTING(LinkDef, to, "required", "And at the other."),
    BOOL_SETTING(LinkDef, both_ways, true, "Whether it also leads back."),
    FLOAT_SETTING(LinkDef, takes_s, 0, 0, 600, "How long it takes; 0 for what suits its kind and length."),
};
const SettingTable LINK_SETTINGS = SETTING_TABLE(LinkDef, LINK_ROWS);
