// An EarshotServerDef: its defaults, its limits, and what it means for the match.
#include "library/state.h"

#include "proto/sized.h"

#include <string.h>

enum {
    USUAL_MAX_CLIENTS = 64,
    USUAL_MAX_HOSTED_ACTORS = 1024,
};

static EarshotServerDef default_def(void)
{
    MatchOptions match = match_default_options();
    return (EarshotServerDef){.size = sizeof(EarshotServerDef),
                              .tick_hz = 30,
                              .seed = 1,
                              .threads = 1,
                              .max_clients = USUAL_MAX_CLIENTS,
                              .max_hosted_actors = USUAL_MAX_HOSTED_ACTORS,
                              .bytes_per_s = match.bytes_per_s,
                              .loudest_impact = match.loudest_impact,
                              .view_range_m = match.view_range_m,
                              .heard_step_deg = match.heard_step_deg,
                              .max_speed_m_per_s = match.max_speed_m_per_s,
                              .max_climb_m = match.max_climb_m,
                              .impact_reach_m = match.reach_m};
}

EarshotStatus earshot_server_defaults(EarshotServerDef *def)
{
    EarshotServerDef defaults = default_def();
    return sized_give(def, &defaults, sizeof defaults) ? EARSHOT_OK : EARSHOT_INVALID_ARGUMENT;
}

static bool check_ranges(const EarshotServerDef *def, Error *error)
{
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {
        {"tick_hz", def->tick_hz, SIM_MIN_TICK_HZ, SIM_MAX_TICK_HZ},
        {"threads", def->threads, 0, WORKERS_MAX},
        {"max_clients", def->max_clients, 1, SERVER_MAX_CLIENTS},
        {"max_hosted_actors", def->max_hosted_actors, 1, MATCH_MAX_HOSTED_ACTORS},
        {"scattered_npcs", def->scattered_npcs, 0, SERVER_MAX_SCATTERED_NPCS},
        {"bytes_per_s", def->bytes_per_s, 4000, 1e6},
        {"loudest_impact", def->loudest_impact, 0, EARSHOT_VERY_LOUD},
        {"view_range_m", def->view_range_m, 1, LEVEL_MAX_EXTENT_M},
        {"heard_step_deg", def->heard_step_deg, 1, 90},
        {"max_speed_m_per_s", def->max_speed_m_per_s, 0.1F, 1000},
        {"max_climb_m", def->max_climb_m, 0.5, 10000},
        {"impact_reach_m", def->impact_reach_m, 0, LEVEL_MAX_EXTENT_M},
        {"max_per_address", def->max_per_address, 0, SERVER_MAX_CLIENTS + SERVER_SPARE_CONNECTIONS},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (!(ranges[i].value >= ranges[i].least && ranges[i].value <= ranges[i].most)) {
            return FAIL(error, "%s is %g, and has to be from %g to %g%s", ranges[i].name, ranges[i].value,
                        ranges[i].least, ranges[i].most,
                        ranges[i].value == 0 ? "; start from earshot_server_defaults()" : "");
        }
    }
    return true;
}

bool definition_take(EarshotServerDef *def, const EarshotServerDef *given, Error *error)
{
    *def = default_def();
    if (given && !sized_is_valid(given)) {
        return FAIL(error, "the def's size is not set");
    }
    if (given) {
        memcpy(def, given, given->size < sizeof *def ? given->size : sizeof *def);
    }
    if (def->match && strlen(def->match) >= EARSHOT_TEXT_SIZE) {
        return FAIL(error, "the name of a match has at most %d bytes", EARSHOT_TEXT_SIZE - 1);
    }
    if (def->repeatable && def->sheds_work) {
        return FAIL(error, "a repeatable match cannot shed work, which goes by the wall's clock");
    }
    return check_ranges(def, error);
}

MatchOptions definition_match_options(const EarshotServerDef *def)
{
    return (MatchOptions){.max_connections = 2 * (def->max_clients + SERVER_SPARE_CONNECTIONS),
                          .max_clients = def->max_clients,
                          .max_hosted_actors = def->max_hosted_actors,
                          .name = def->match ? def->match : "",
                          .strangers_only_play = !def->insecure,
                          .withholds = !def->no_withholding,
                          .view_range_m = def->view_range_m,
                          .heard_step_deg = def->heard_step_deg,
                          .bytes_per_s = def->bytes_per_s,
                          .max_speed_m_per_s = def->max_speed_m_per_s,
                          .max_climb_m = def->max_climb_m,
                          .reach_m = def->impact_reach_m,
                          .loudest_impact = (Loudness)def->loudest_impact};
}
