// Keeping out of each other's way. Bodies are soft: where there is no room to pass, they squeeze by rather than jam.
#include "motion/walker.h"

#define GLANCE_M 2.5F
#define SAME_FLOOR_M 1.2F
#define ELBOW_ROOM_M 0.3F // beyond touching
#define FORESIGHT_S 1.5F
#define QUICKEST_DODGE_S 0.25F
#define SAME_GOAL_M 3.0F
#define WIDEST_HUDDLE_M 6.0F
#define STROLL_M_PER_S 2.0F // below which it glances at others half as often

enum {
    MOST_HEEDED = 24
};

// Where another will be at its closest, if both go on as they do.
typedef struct Approach {
    const Neighbour *other;
    Vec3 closing, miss;
    float in_s;
} Approach;

static inline Approach approach_of(const Neighbour *other, Vec3 offset, Vec3 closing)
{
    float closing_squared = vec3_length_squared(closing);
    float in_s = clamp_f(vec3_dot(offset, closing) / max_f(closing_squared, 0.01F), 0, FORESIGHT_S) *
                 (float)(closing_squared > 0.01F);
    return (Approach){other, closing, vec3_add_scaled(offset, closing, -in_s), in_s};
}

// What would open the gap to `room_m` in the time left.
static Vec3 dodge(const Approach *approach, float room_m, uint32_t npc)
{
    float miss_m = vec3_length(approach->miss);
    float speed_m_per_s = min_f(miss_m - room_m, 0) / max_f(approach->in_s, QUICKEST_DODGE_S);
    if (miss_m > 0.05F) {
        return vec3_scale(approach->miss, speed_m_per_s / miss_m);
    }
    // Head on, each goes to its own right.
    Vec3 tie_break = vec3(approach->other->npc < npc ? 1.0F : -1.0F, 0, 0);
    return vec3_scale(approach->in_s > 0 ? vec3_unit_or(left_of(approach->closing), tie_break) : tie_break,
                      speed_m_per_s);
}

static bool takes_my_place(const Walker *walker, const Neighbour *other, float room_m)
{
    const Trip *trip = &walker->trip;
    Vec3 at = walker->body.pose.at;
    float theirs_m = flat_distance(other->at, trip->goal);
    float mine_m = flat_distance(at, trip->goal);
    if (theirs_m >= mine_m || flat_distance(at, other->at) > 1.5F * room_m) {
        return false;
    }
    if (is_routine(walker->intent.activity)) {
        return !other->walking && theirs_m < room_m - ELBOW_ROOM_M;
    }
    bool same_goal = vec3_distance(other->goal, trip->goal) < SAME_GOAL_M;
    return other->walking ? same_goal && theirs_m < 1.5F * room_m
                          : theirs_m < room_m || (same_goal && mine_m < WIDEST_HUDDLE_M);
}

// Sets the swerve for one who wants to go at `velocity`. True where others already crowd its goal.
static bool glance_at_others(Walker *walker, MotionContext *context, uint32_t npc, Vec3 velocity)
{
    Vec3 at = walker->body.pose.at;
    float room_m = 2 * context->terrain.settings->body.radius_m + ELBOW_ROOM_M;
    bool walking = walker->trip.progress == TRIP_UNDER_WAY;
    spatial_hash_find(context->crowd, at, walking ? max_f(GLANCE_M, 2 * room_m) : room_m, &context->near);
    if (context->near.count > MOST_HEEDED) {
        spatial_hash_find(context->crowd, at, 1.5F * room_m, &context->near);
    }
    // Which of them come close is left to no branch, since none could foresee it.
    Approach close[MOST_HEEDED];
    uint32_t close_count = 0;
    bool alone = context->near.count < 2; // it finds itself
    for (uint32_t i = 0; !alone && i < min_u32(context->near.count, MOST_HEEDED); i++) {
        const Neighbour *other = &context->neighbours[context->near.items[i]];
        Vec3 offset = vec3_sub(other->at, at);
        Approach approach =
            approach_of(other, vec3_flat(offset), walking ? vec3_sub(velocity, other->velocity) : velocity);
        close[close_count] = approach;
        close_count += (other->npc != npc) & (fabsf(offset.y) < SAME_FLOOR_M) &
                       (vec3_length_squared(approach.miss) <= square_f(1.5F * room_m));
    }
    Vec3 swerve = vec3(0, 0, 0);
    bool crowded = false;
    // Only one who is about to arrive can find their place taken.
    bool is_arriving = walking && flat_distance(at, walker->trip.goal) < max_f(WIDEST_HUDDLE_M, 3 * room_m);
    for (const Approach *approach = close; approach < close + close_count; approach++) {
        swerve = vec3_add(swerve, dodge(approach, room_m, npc));
        crowded = crowded || (is_arriving && takes_my_place(walker, approach->other, room_m));
    }
    walker->body.swerve = swerve;
    return crowded;
}

void spacing_avoid_neighbours(Walker *walker, MotionContext *context, uint32_t npc)
{
    bool walking = walker->trip.progress == TRIP_UNDER_WAY;
    bool strolling = walker->intent.speed_m_per_s < STROLL_M_PER_S;
    if (!walking && is_routine(walker->intent.activity)) {
        walker->body.swerve = vec3(0, 0, 0);
    } else if ((context->tick + walker->stagger) % (context->ticks_per_glance * (strolling ? 2 : 1)) == 0) {
        Vec3 velocity = vec3_scale(vec3_flat(walker->body.pose.facing), walker->intent.speed_m_per_s);
        if (glance_at_others(walker, context, npc, velocity) &&
            terrain_same_storey(&context->terrain, walker->body.pose.at, walker->trip.goal) &&
            !terrain_walled(&context->terrain, walker->body.pose.at, walker->trip.goal)) {
            trip_end(walker, TRIP_ARRIVED);
        }
    }
}

// Others may slow it and push it aside, but never turn it back, and they matter less as it gets to the spot.
Vec3 spacing_swerved_course(const Walker *walker, Vec3 direction, float speed_m_per_s, float distance_m)
{
    Vec3 swerve = walker->body.swerve;
    if ((swerve.x == 0 && swerve.z == 0) || walker->trip.barging_s > 0) {
        return direction;
    }
    float heed = min_f(1, 2 * distance_m) / speed_m_per_s;
    float ahead = clamp_f(1 + heed * vec3_dot(swerve, direction), 0.3F, 1);
    float aside = clamp_f(heed * vec3_dot(swerve, left_of(direction)), -1, 1);
    Vec3 course = vec3_add_scaled(vec3_scale(direction, ahead), left_of(direction), aside);
    return vec3_scale(course, 1 / max_f(1, vec3_length(course)));
}
