// What a player can no longer do once it is dead or knocked out.
#include "match/fair_play.h"

// For so long, what it threw may still land or go off.
#define IN_THE_AIR_S 5.0

static bool may_have_things_in_the_air(const Match *match, const Session *session)
{
    return match->now_s - session->fair_play.awake_s <= IN_THE_AIR_S;
}

static void stop_running_sounds(Sim *sim, ActorId who)
{
    SoundEvent sound;
    Error ignored;
    for (uint32_t cursor = 0; sim_next_running_sound(sim, &cursor, &sound);) {
        if (sound.emitter == who) {
            sim_apply(sim, &(Command){COMMAND_STOP_SOUND, .stop_sound = {who, sound.game_id}}, &ignored);
        }
    }
}

void fair_play_watch_life(Match *match, Session *session)
{
    FairPlayer *fair_play = &session->fair_play;
    const Actor *player = sim_actor(match->sim, session->actor);
    if (!player || player->life == EARSHOT_LIFE_AWAKE) {
        fair_play->awake_s = match->now_s;
        fair_play->is_silenced = false;
    } else if (!fair_play->is_silenced && !may_have_things_in_the_air(match, session)) {
        stop_running_sounds(match->sim, player->id);
        fair_play->is_silenced = true;
    }
}

static bool could_be_thrown(const Sim *sim, int32_t kind)
{
    Category category = kind == NO_NAME ? EARSHOT_CATEGORY_PROPS : sim_world(sim)->sounds.items[kind].mix.category;
    return kind != SOUND_GUNSHOT && category != EARSHOT_CATEGORY_FOOTSTEPS && category != EARSHOT_CATEGORY_VOICE;
}

// What is allowed is listed, so that a command that is added later is not.
static bool is_allowed_while_down(const IngestRequest *request, const Command *command)
{
    switch (command->kind) {
    case COMMAND_STOP_SOUND:
    case COMMAND_DRIVE:
    case COMMAND_CHARACTER:
        return true;
    case COMMAND_IMPACT:
        return may_have_things_in_the_air(request->match, request->session);
    case COMMAND_SOUND_AT:
        return may_have_things_in_the_air(request->match, request->session) &&
               could_be_thrown(request->match->sim, command->sound_at.kind);
    default:
        return false;
    }
}

bool fair_play_allows_life(IngestRequest *request, const Command *command)
{
    Life life = sim_actor(request->match->sim, request->session->actor)->life;
    if (life == EARSHOT_LIFE_AWAKE || is_allowed_while_down(request, command)) {
        return true;
    }
    ingest_fail(request, EARSHOT_NOT_POSSIBLE);
    return FAIL(&request->error, "the player is %s", life == EARSHOT_LIFE_DEAD ? "dead" : "knocked out");
}
