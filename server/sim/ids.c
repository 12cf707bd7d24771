#include "sim/ids.h"

#include <string.h>

const char *const ACTOR_KIND_NAMES[] = {"player", "npc", "prop", NULL};
const char *const GAIT_NAMES[] = {"walk", "run", "crouch", NULL};
const char *const STANCE_NAMES[] = {"standing", "crouching", "prone", NULL};
const char *const LIFE_NAMES[] = {"awake", "unconscious", "dead", NULL};
const char *const LOUDNESS_NAMES[] = {"very_quiet", "quiet", "medium", "loud", "very_loud", NULL};
const char *const BLOW_NAMES[] = {"none", "soft", "hard", "drag", NULL};

unsigned setting_actor_kinds(const Setting *row)
{
    if (row->type != SETTING_NAME) {
        return 0;
    }
    if (strcmp(row->among, ANY_ACTOR) == 0) {
        return 1U << EARSHOT_KIND_PLAYER | 1U << EARSHOT_KIND_NPC | 1U << EARSHOT_KIND_PROP;
    }
    static const char *const LISTS[] = {
        [EARSHOT_KIND_PLAYER] = ANY_PLAYER, [EARSHOT_KIND_NPC] = ANY_NPC, [EARSHOT_KIND_PROP] = ANY_PROP};
    for (unsigned kind = 0; kind < COUNT_OF(LISTS); kind++) {
        if (strcmp(row->among, LISTS[kind]) == 0) {
            return 1U << kind;
        }
    }
    return 0;
}
