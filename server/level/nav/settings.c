#include "nav/navmesh.h"

static const Setting ROWS[] = {
    FLOAT_SETTING(NavSettings, radius_m, 0.2, 0.1, 2,
                  NEEDS_RESTART("The agent radius: how far an NPC keeps from walls and ledges.")),
    FLOAT_SETTING(NavSettings, height_m, 1.8, 0.4, 8, NEEDS_RESTART("The headroom that a walking NPC needs.")),
    FLOAT_SETTING(NavSettings, step_m, 0.45, 0.05, 2, NEEDS_RESTART("The highest step that an NPC walks up or down.")),
    FLOAT_SETTING(NavSettings, slope_deg, 46, 5, 70, NEEDS_RESTART("The steepest slope that an NPC walks on.")),
    FLOAT_SETTING(
        NavSettings, cell_m, 0.1, 0.05, 0.5,
        NEEDS_RESTART(
            "The navmesh's resolution. Halving it finds narrower gaps, and takes four times as long to bake.")),
    FLOAT_SETTING(
        NavSettings, ledge_m, 1, 0, 4,
        NEEDS_RESTART("The highest ledge that an NPC steps down from, and climbs if it has no other way home.")),
};

static const char *objection(const void *filled)
{
    const NavSettings *settings = filled;
    return settings->step_m >= settings->height_m ? "step_m has to be less than height_m" : NULL;
}

const SettingTable NAV_SETTINGS = {SETTING_ROWS(NavSettings, ROWS), .objection = objection};
