#include "motion/parties.h"

#include "save/archive.h"

enum {
    PARTY_PLACES = 32,
    PARTY_MEMBERS = 8,
    WORK_OF_A_FEEL = 24, // in the path search's nodes
};
#define JOIN_WITHIN_M 8.0F
#define JOIN_WITHIN_S 20.0 // of the news that the party acts on
#define ONE_LOOK_COVERS_M 3.5F
#define FLEEING_M_PER_S 5.0F
#define CROUCHED_SHARE 0.45F // of the height
#define HIDDEN_IS_WORTH_M 1000.0F
#define ON_COURSE_IS_WORTH_M 6.0F
#define STOREY_M 2.0F

typedef struct Place {
    NavPlace where;
    bool hidden; // from the last known position, and from where the party's founder came
    bool taken;
} Place;

typedef struct Party {
    uint32_t member_count; // 0 in a free slot
    int32_t side;
    Vec3 origin, course;
    float climb; // 1 where its founder came up stairs to the origin, -1 where down, and otherwise 0
    double sensed_s;
    uint32_t place_count;
    Place places[PARTY_PLACES];
} Party;

struct Parties {
    ARRAY(Party) all;
    SpatialHash *origins;
    bool origins_are_current;
    IdArray founded; // since `origins` was built
    IdArray near;
};

Parties *parties_create(void)
{
    Parties *parties = NEW(Parties);
    parties->origins = spatial_hash_create(JOIN_WITHIN_M);
    return parties;
}

void parties_destroy(Parties *parties)
{
    ARRAY_FREE(&parties->all);
    ARRAY_FREE(&parties->founded);
    ARRAY_FREE(&parties->near);
    spatial_hash_destroy(parties->origins);
    free(parties);
}

void parties_begin_tick(Parties *parties)
{
    parties->origins_are_current = false;
}

void parties_leave(Parties *parties, Walker *walker)
{
    int32_t party = walker->search.party;
    if (party != NO_PARTY) {
        parties->all.items[party].member_count--;
    }
    walker->search.party = NO_PARTY;
}

static void find_parties_near(Parties *parties, Vec3 at)
{
    if (!parties->origins_are_current) {
        spatial_hash_clear(parties->origins);
        for (uint32_t i = 0; i < parties->all.count; i++) {
            if (parties->all.items[i].member_count > 0) {
                spatial_hash_add(parties->origins, i, parties->all.items[i].origin);
            }
        }
        spatial_hash_build(parties->origins);
        parties->origins_are_current = true;
        parties->founded.count = 0;
    }
    spatial_hash_find(parties->origins, at, JOIN_WITHIN_M, &parties->near);
    for (uint32_t i = 0; i < parties->founded.count; i++) {
        ARRAY_PUSH(&parties->near, parties->founded.items[i]);
    }
}

static bool would_join(const Party *party, const Walker *walker, Vec3 origin)
{
    return party->member_count > 0 && party->member_count < PARTY_MEMBERS && party->side == walker->profile.side &&
           vec3_distance(party->origin, origin) <= JOIN_WITHIN_M && fabsf(party->origin.y - origin.y) < 2 &&
           walker->profile.mind->focus.updated_s - party->sensed_s < JOIN_WITHIN_S;
}

// Two straight legs, the second of which may turn a corner.
static NavPlace place_by_sight(Walker *walker, const Terrain *terrain, Vec3 origin)
{
    NavPlace place = {origin, 0};
    Vec3 direction = vec3_turned_about_y(vec3(1, 0, 0), random_between(&walker->random, 0, 2 * PI_F));
    for (int leg = 0; leg < 2; leg++) {
        float left_m = walker->profile.settings->search_radius_m - place.walk_m;
        float length_m = left_m * random_between(&walker->random, 0.2F, 1);
        FeelerHit way = terrain_feel(terrain, place.at, direction, length_m, walker_may_pass(walker));
        place = (NavPlace){way.reached, place.walk_m + way.free_m};
        direction = vec3_turned_about_y(direction, random_between(&walker->random, -0.6F * PI_F, 0.6F * PI_F));
    }
    return place;
}

static uint32_t gather_places(Walker *walker, const Terrain *terrain, Vec3 origin, NavPlace *places, int32_t *budget)
{
    NavPoint from;
    if (body_is_on_navmesh(walker, terrain, &from)) {
        nav_nearest_reachable(terrain->query, from, origin, walker_rights(walker), &from);
        return nav_places_near(terrain->query, from, walker->profile.settings->search_radius_m, walker_rights(walker),
                               &walker->random, places, PARTY_PLACES, budget);
    }
    for (uint32_t i = 0; i < PARTY_PLACES; i++) {
        places[i] = place_by_sight(walker, terrain, walker->body.pose.at);
    }
    *budget -= 2 * PARTY_PLACES * WORK_OF_A_FEEL;
    return PARTY_PLACES;
}

static bool is_hidden(const Terrain *terrain, Vec3 from, Vec3 place)
{
    float height_m = terrain->settings->body.height_m;
    return obstacles_blocked(terrain->obstacles, vec3_raised(from, 0.9F * height_m),
                             vec3_raised(place, CROUCHED_SHARE * height_m), STOPS_SIGHT);
}

static void take_places_round(Party *party, const Terrain *terrain, Vec3 at)
{
    for (uint32_t i = 0; i < party->place_count; i++) {
        Place *place = &party->places[i];
        place->taken = place->taken || (vec3_distance(place->where.at, at) < ONE_LOOK_COVERS_M &&
                                        !is_hidden(terrain, at, place->where.at));
    }
}

static int32_t found_party(Parties *parties, Walker *walker, const Terrain *terrain, Vec3 origin, int32_t *budget)
{
    uint32_t slot = 0;
    while (slot < parties->all.count && parties->all.items[slot].member_count > 0) {
        slot++;
    }
    if (slot == parties->all.count) {
        ARRAY_PUSH(&parties->all, (Party){0});
    }
    ARRAY_PUSH(&parties->founded, slot);

    const Focus *focus = &walker->profile.mind->focus;
    Party *party = &parties->all.items[slot];
    *party = (Party){.side = walker->profile.side, .origin = origin, .sensed_s = focus->updated_s};
    party->course = vec3_unit_or(walker->reaction.course, vec3(0, 0, 0));
    float climbed_m = origin.y - walker->reaction.came_from.y;
    party->climb = fabsf(climbed_m) > STOREY_M ? copysignf(1, climbed_m) : 0;
    NavPlace places[PARTY_PLACES];
    party->place_count = gather_places(walker, terrain, origin, places, budget);
    for (uint32_t i = 0; i < party->place_count; i++) {
        bool hidden =
            is_hidden(terrain, origin, places[i].at) && is_hidden(terrain, walker->reaction.came_from, places[i].at);
        party->places[i] = (Place){places[i], hidden, false};
    }
    *budget -= 3 * (int32_t)party->place_count;
    return (int32_t)slot;
}

static void join_party(Parties *parties, Walker *walker, const Terrain *terrain, int32_t *budget)
{
    Vec3 origin = walker->profile.mind->focus.at;
    RayHit floor;
    origin = terrain_floor(terrain, origin, 0.1F, JOIN_WITHIN_M, &floor) ? floor.at : origin;
    parties_leave(parties, walker);
    find_parties_near(parties, origin);
    int32_t party = NO_PARTY;
    for (uint32_t i = 0; i < parties->near.count && party == NO_PARTY; i++) {
        uint32_t candidate = parties->near.items[i];
        party = would_join(&parties->all.items[candidate], walker, origin) ? (int32_t)candidate : NO_PARTY;
    }
    walker->search.party = party != NO_PARTY ? party : found_party(parties, walker, terrain, origin, budget);
    walker->search.starts_afresh = false;
    parties->all.items[walker->search.party].member_count++;
    take_places_round(&parties->all.items[walker->search.party], terrain, walker->body.pose.at);
}

// What the target has had no time to reach comes last, and so do the stairs by which the searcher came.
static float promise_m(const Party *party, const Place *place, const Walker *walker, double now_s)
{
    float reach_m = FLEEING_M_PER_S * (float)(now_s - party->sensed_s);
    float on_course = vec3_dot(party->course, flat_direction(party->origin, place->where.at, party->course));
    bool is_back = party->climb * (party->origin.y - place->where.at.y) > STOREY_M / 4;
    return (place->hidden ? HIDDEN_IS_WORTH_M : 0) -
           (place->where.walk_m > reach_m || is_back ? 2 * HIDDEN_IS_WORTH_M : 0) + ON_COURSE_IS_WORTH_M * on_course -
           place->where.walk_m / 2 - vec3_distance(walker->body.pose.at, place->where.at) / 2;
}

void parties_give_place(Parties *parties, Walker *walker, const MotionContext *context, int32_t *budget)
{
    if (walker->search.starts_afresh || walker->search.party == NO_PARTY) {
        join_party(parties, walker, &context->terrain, budget);
    }
    Party *party = &parties->all.items[walker->search.party];
    Place *best = NULL;
    float best_m = -INFINITY;
    for (Place *place = party->places; place < party->places + party->place_count; place++) {
        float worth_m = place->taken ? -INFINITY : promise_m(party, place, walker, context->now_s);
        best = worth_m > best_m ? place : best;
        best_m = max_f(best_m, worth_m);
    }
    walker->search.state = best ? PLACE_GIVEN : PLACE_NONE_LEFT;
    if (best) {
        best->taken = true;
        walker->search.place = best->where.at;
        take_places_round(party, &context->terrain, best->where.at);
    }
    *budget -= 8;
}

static void archive_place(Archive *archive, void *place)
{
    typedef Place Self;
    static const SavedField ROWS[] = {
        SAVED_AS("at", where.at, AS_POINT),
        SAVED_AS("walk_m", where.walk_m, AS_NUMBER),
        SAVED(hidden, AS_FLAG),
        SAVED(taken, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, place);
}

static void archive_party(Archive *archive, Party *party)
{
    typedef Party Self;
    static const SavedField ROWS[] = {
        SAVED(origin, AS_POINT),
        SAVED(course, AS_DIRECTION),
        SAVED(climb, AS_DIRECTION),
        SAVED(sensed_s, AS_TIME),
        SAVED_LIST(places, place_count, AS_GROUP(archive_place)),
        SAVED_APART(side),
        NOT_SAVED(member_count),
    };
    ARCHIVE_FIELDS(archive, ROWS, party);
    int32_t team = party->side < 0 ? -party->side : 0;
    int32_t faction = party->side < 0 ? NO_NAME : party->side;
    ARCHIVE_VALUE(archive, "team", team, AS_COUNT);
    ARCHIVE_VALUE(archive, "faction", faction, AS_NAME_OR_DEFAULT("factions"));
    party->side = team > 0 ? -team : faction;
}

// In a level that has been edited, the searchers form new ones.
void parties_archive(Parties *parties, Walker *walkers, const IdArray *present, Archive *archive)
{
    uint32_t most = archive_is_rebaked(archive) ? 0 : UINT16_MAX;
    for (ArchiveList list = archive_list(archive, "parties", parties->all.count, most); archive_next(&list);) {
        if (archive_is_loading(archive)) {
            ARRAY_PUSH(&parties->all, (Party){0});
        }
        if (archive_is_loading(archive) || parties->all.items[list.index].member_count > 0) {
            archive_party(archive, &parties->all.items[list.index]);
        }
    }
    for (uint32_t i = 0; archive_is_loading(archive) && i < present->count; i++) {
        int32_t *party = &walkers[present->items[i]].search.party;
        if ((uint32_t)*party < parties->all.count) {
            parties->all.items[*party].member_count++;
        } else {
            *party = NO_PARTY;
        }
    }
}
