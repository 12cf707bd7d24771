#include "match/relevancy.h"

#include "match/coarse.h"
#include "sim/mix/mix.h"
#include "sim/spatialise.h"

#include <assert.h>

#define PLACES_CELL_M 32.0F

Relevancy *relevancy_create(const SimConfig *config)
{
    Relevancy *relevancy = NEW(Relevancy);
    relevancy->snapshots = NEW_ARRAY(ActorSnapshot, config->max_actors);
    relevancy->update_flags = NEW_ARRAY(uint8_t, config->max_actors);
    relevancy->scratch = NEW_ARRAY(ViewScratch, workers_count(config->workers));
    for (uint32_t kind = 0; kind < LOOK_KINDS; kind++) {
        relevancy->places[kind] = spatial_hash_create(PLACES_CELL_M);
    }
    return relevancy;
}

void relevancy_destroy(Relevancy *relevancy, const SimConfig *config)
{
    for (uint32_t i = 0; i < workers_count(config->workers); i++) {
        ARRAY_FREE(&relevancy->scratch[i].nearby);
        ARRAY_FREE(&relevancy->scratch[i].live_hints);
        for (DueTopic topic = 0; topic < TOPIC_COUNT; topic++) {
            ARRAY_FREE(&relevancy->scratch[i].due[topic]);
        }
        for (uint32_t tier = 0; tier < LOOK_TIERS; tier++) {
            ARRAY_FREE(&relevancy->scratch[i].sought[tier]);
        }
    }
    for (uint32_t kind = 0; kind < LOOK_KINDS; kind++) {
        spatial_hash_destroy(relevancy->places[kind]);
    }
    free(relevancy->scratch);
    free(relevancy->snapshots);
    free(relevancy->update_flags);
    free(relevancy);
}

void relevancy_open_view(Session *session, ActorId player, EarshotId id)
{
    PlayerView *view = rows_insist(&session->views, player);
    view->id = id;
    view->relevant = rows_create(MATCH_ALLOCATOR, sizeof(RelevantActor), UINT32_MAX);
    view->doors = rows_create(MATCH_ALLOCATOR, sizeof(KnownDoor), UINT32_MAX);
}

void relevancy_remove_all(PlayerView *view)
{
    rows_free(&view->relevant);
    ARRAY_FREE(&view->heard_hints);
    ARRAY_FREE(&view->spare_heard_places);
    for (uint32_t tier = 0; tier < LOOK_TIERS; tier++) {
        ARRAY_FREE(&view->occluders[tier].faces);
    }
    view->looks = view->own_hint_digest = 0;
}

void relevancy_close_view(Session *session, PlayerView *view)
{
    relevancy_remove_all(view);
    rows_free(&view->doors);
    rows_remove(&session->views, view->key);
}

RelevantActor *relevancy_add(PlayerView *view, ActorId actor)
{
    uint32_t count_before = view->relevant.count;
    RelevantActor *known = rows_insist(&view->relevant, actor);
    if (view->relevant.count > count_before) {
        known->sent_bucket = EARSHOT_BUCKET_CULL;
        known->urgent = DUE_HINT | DUE_PRESENCE | DUE_METER;
    }
    return known;
}

void relevancy_remove(PlayerView *view, const RelevantActor *known)
{
    if (known->has_heard_hint) {
        ARRAY_PUSH(&view->spare_heard_places, known->heard_place);
    }
    rows_remove(&view->relevant, known->key);
}

static void keep_heard_hint(PlayerView *view, RelevantActor *known, const Hint *hint)
{
    if (!known->has_heard_hint) {
        IdArray *spare = &view->spare_heard_places;
        known->heard_place = (uint16_t)(spare->count ? spare->items[--spare->count] : view->heard_hints.count++);
        known->has_heard_hint = true;
        ARRAY_RESERVE(&view->heard_hints, view->heard_hints.count);
    }
    view->heard_hints.items[known->heard_place] = *hint;
}

static void blur(const Match *match, PlayEvent *play, Vec3 ear)
{
    Hint *hint = &play->hint;
    coarse_acoustics(&hint->acoustics, ear, match->options.heard_step_deg);
    spatialise_sound(match->sim, play, hint->acoustics.apparent_at, mix_listener_walls(match->sim, play->listener));
    hint->importance = coarse_importance(hint->importance);
}

void relevancy_hear(const Match *match, PlayerView *view, PlayEvent *play, bool detached)
{
    Hint *hint = &play->hint;
    if (hint->emitter == play->listener) {
        return;
    }
    RelevantActor *known = detached ? rows_find(&view->relevant, hint->emitter) : relevancy_add(view, hint->emitter);
    uint32_t until = tick_beyond(match, HEARD_HOLD_S);
    if (known && !match->options.withholds) {
        known->seen_until = until;
    }
    bool sees_emitter = known && is_in_view(match, known);
    Vec3 ear = actor_snapshot_find(match, play->listener)->eye;
    // A bullet from somebody in view may strike one who is not.
    if (match->options.withholds &&
        (!sees_emitter || (detached && sim_clear_view(match->sim, ear, hint->acoustics.apparent_at) == 0))) {
        blur(match, play, ear);
        hint->emitter = sees_emitter || !detached ? hint->emitter : NO_ACTOR;
    }
    if (!detached) {
        known->heard_until = until;
        known->urgent |= DUE_HINT | DUE_PRESENCE;
        keep_heard_hint(view, known, hint);
    }
}
