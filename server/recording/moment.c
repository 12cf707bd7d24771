#include "recording/moment.h"

#include "sim/mix/mix.h"

#include <string.h>

static void describe_npc(MomentActor *shown, const Sim *sim, const Actor *npc)
{
    const Mind *mind = sim_mind(sim, npc->id);
    shown->level = mind->level;
    shown->cause = mind->cause;
    shown->focus = mind->focus.source;
    shown->focus_at = mind->focus.at;

    const Intent *intent = sim_intent(sim, npc->id);
    shown->activity = intent->activity;
    shown->goal = intent->to;

    SightingList sightings = sim_sightings(sim, npc->id);
    for (uint32_t i = 0; i < sightings.count; i++) {
        shown->awareness = max_f(shown->awareness, sightings.items[i].awareness);
    }
    const SightSettings *sight = &npc->traits->sight;
    shown->sight_range_m = actor_can_sense(npc, SENSE_SIGHT, sim_time_s(sim)) ? sight->range_m : 0;
    shown->fov_deg = sight->fov_deg;
    shown->focus_fov_deg = sight->focus_fov_deg;
}

void moment_add_actor(Moment *moment, const Sim *sim, const Actor *actor)
{
    ARRAY_PUSH(&moment->actors, (MomentActor){.id = actor->id,
                                              .kind = actor->kind,
                                              .life = actor->life,
                                              .team = actor->team,
                                              .faction = actor->faction,
                                              .archetype = actor->traits ? actor->archetype : NO_NAME,
                                              .at = actor->at,
                                              .gaze = actor_gaze(actor),
                                              .eye_m = actor_eye(actor).y - actor->at.y,
                                              .gait = actor->gait,
                                              .stance = actor->stance});
    MomentActor *shown = &moment->actors.items[moment->actors.count - 1];
    memcpy(shown->name, actor->name, sizeof shown->name);
    if (actor->kind == ACTOR_NPC) {
        describe_npc(shown, sim, actor);
    }
}

static Slice add_beliefs(Moment *moment, const Sim *sim, const Actor *npc)
{
    const Mind *mind = sim_mind(sim, npc->id);
    double now_s = sim_time_s(sim);
    Slice slice = {moment->beliefs.count, mind->belief_count};
    for (const Belief *belief = mind->beliefs; belief < mind->beliefs + mind->belief_count; belief++) {
        ARRAY_PUSH(&moment->beliefs,
                   (MomentBelief){belief->source, belief->at, belief_certainty(belief, &npc->traits->mind, now_s),
                                  belief->importance, (float)(now_s - belief->updated_s),
                                  belief->by[SENSE_SIGHT].tracking, belief->by[SENSE_HEARING].tracking});
    }
    return slice;
}

static Slice add_sightings(Moment *moment, SightingList sightings)
{
    Slice slice = {moment->sightings.count, sightings.count};
    for (uint32_t i = 0; i < sightings.count; i++) {
        ARRAY_PUSH(&moment->sightings, sightings.items[i]);
    }
    return slice;
}

static Slice add_hints(Moment *moment, const Sim *sim, ActorId player, uint32_t most)
{
    Slice slice = {moment->hints.count, min_u32(mix_hint_count(sim, player) - 1, most)}; // the last is the player's own
    for (uint32_t place = 0; place < slice.count; place++) {
        const Hint *hint = mix_hint(sim, player, place);
        MomentHint shown = {hint->emitter, hint->bucket, hint->importance, hint->acoustics.loss_db,
                            .apparent_at = hint->acoustics.apparent_at};
        mix_explain(sim, player, hint->emitter, shown.points);
        ARRAY_PUSH(&moment->hints, shown);
    }
    return slice;
}

void moment_add_detail(Moment *moment, const Sim *sim, uint32_t most_hints)
{
    MomentActor *shown = &moment->actors.items[moment->actors.count - 1];
    shown->detail_tick = sim_tick(sim);
    if (shown->kind == ACTOR_NPC) {
        shown->beliefs = add_beliefs(moment, sim, sim_actor(sim, shown->id));
        shown->sightings = add_sightings(moment, sim_sightings(sim, shown->id));
    } else if (shown->kind == ACTOR_PLAYER) {
        shown->hints = add_hints(moment, sim, shown->id, most_hints);
    }
}

void moment_add_doors_and_boxes(Moment *moment, const Sim *sim)
{
    for (uint32_t door = 0; door < sim_world(sim)->level.doors.count; door++) {
        ARRAY_PUSH(&moment->doors, sim_door(sim, door));
    }
    for (uint32_t place = 0; place < obstacles_box_count(sim_obstacles(sim)); place++) {
        AddedBox added = obstacles_box(sim_obstacles(sim), place);
        ARRAY_PUSH(&moment->boxes, (MomentBox){(int32_t)added.id, added.box, (int32_t)added.material});
    }
}

static bool is_among(const IdArray *ids, ActorId id)
{
    uint32_t place = 0;
    while (place < ids->count && ids->items[place] != id) {
        place++;
    }
    return place < ids->count;
}

void moment_capture(Moment *moment, const Sim *sim, const IdArray *detailed)
{
    moment_clear(moment);
    moment->tick = sim_tick(sim);
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        moment_add_actor(moment, sim, actor);
        if (!detailed || is_among(detailed, actor->id)) {
            moment_add_detail(moment, sim, MIX_MAX_HINTS);
        }
    }
    moment_add_doors_and_boxes(moment, sim);
}

const MomentActor *moment_actor(const Moment *moment, ActorId id)
{
    uint32_t low = 0;
    for (uint32_t high = moment->actors.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (actor_index(moment->actors.items[middle].id) < actor_index(id)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < moment->actors.count && moment->actors.items[low].id == id ? &moment->actors.items[low] : NULL;
}

void moment_clear(Moment *moment)
{
    moment->actors.count = moment->beliefs.count = moment->sightings.count = 0;
    moment->hints.count = moment->doors.count = moment->boxes.count = 0;
}

void moment_free(Moment *moment)
{
    ARRAY_FREE(&moment->actors);
    ARRAY_FREE(&moment->beliefs);
    ARRAY_FREE(&moment->sightings);
    ARRAY_FREE(&moment->hints);
    ARRAY_FREE(&moment->doors);
    ARRAY_FREE(&moment->boxes);
}
