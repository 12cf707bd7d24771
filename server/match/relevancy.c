#include "match/relevancy.h"

#include "match/coarse.h"
#include "sim/mix/mix.h"
#include "sim/spatialise.h"

#include <assert.h>

#define HEARD_HOLD_S 3.0F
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
        ARRAY_FREE(&relevancy->scratch[i].due);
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
    view->heard_hints = rows_create(MATCH_ALLOCATOR, sizeof(HeardHint), UINT32_MAX);
    view->doors = rows_create(MATCH_ALLOCATOR, sizeof(KnownDoor), UINT32_MAX);
}

void relevancy_remove_all(PlayerView *view)
{
    rows_free(&view->relevant);
    rows_free(&view->heard_hints);
    for (uint32_t tier = 0; tier < LOOK_TIERS; tier++) {
        ARRAY_FREE(&view->occluders[tier].faces);
    }
    view->looks = 0;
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
    known->sent_bucket = view->relevant.count > count_before ? EARSHOT_BUCKET_CULL : known->sent_bucket;
    return known;
}

void relevancy_remove(PlayerView *view, const RelevantActor *known)
{
    if (known->has_heard_hint) {
        rows_remove(&view->heard_hints, known->key);
    }
    rows_remove(&view->relevant, known->key);
}

static Hint *last_heard(PlayerView *view, RelevantActor *known)
{
    return &((HeardHint *)insist(rows_find_or_add_at(&view->heard_hints, known->key, &known->heard_hint_place)))->hint;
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
    Vec3 ear = actor_eye(sim_actor(match->sim, play->listener));
    // A bullet from somebody in view may strike one who is not.
    if (match->options.withholds &&
        (!sees_emitter || (detached && sim_clear_view(match->sim, ear, hint->acoustics.apparent_at) == 0))) {
        blur(match, play, ear);
        hint->emitter = sees_emitter || !detached ? hint->emitter : NO_ACTOR;
    }
    if (!detached) {
        known->heard_until = until;
        known->has_heard_hint = known->is_pressing = true;
        *last_heard(view, known) = *hint;
    }
}

Vec3 relevancy_heard_at(PlayerView *view, RelevantActor *known)
{
    assert(known->has_heard_hint);
    return last_heard(view, known)->acoustics.apparent_at;
}

// The mix keeps following an emitter that has fallen silent. Out of sight, only its rank is passed on.
bool relevancy_hint(const Match *match, PlayerView *view, RelevantActor *known, const Hint *live, Hint *hint)
{
    if (live && is_in_view(match, known)) {
        *hint = *live;
        return true;
    }
    if (!is_still_heard(match, known)) {
        return false;
    }
    assert(known->has_heard_hint);
    *hint = *last_heard(view, known);
    hint->bucket = live ? live->bucket : EARSHOT_BUCKET_CULL;
    hint->importance = live ? coarse_importance(live->importance) : hint->importance;
    return true;
}
