// Strides. One who walks in the open, or stands by an enemy that it has caught up with, takes several ticks' worth of
// steps at once, and is then shown moving along them tick by tick. Its body is ahead of its pose meanwhile, and only a
// change of alert level gets its attention.
#include "motion/walker.h"

#define CLEARANCE_M 1.5F // beyond the stride's length, from what could move into its way meanwhile
#define EVEN_WITHIN_M 0.05F

// Where a trip ends, and what an NPC does then, is left to single steps.
static bool only_carries_on(const Walker *walker, float length_m)
{
    const Trip *trip = &walker->trip;
    bool chases = walker->intent.activity == EARSHOT_ACTIVITY_CHASE;
    if (trip->progress != TRIP_UNDER_WAY) {
        return chases && trip->progress == TRIP_NONE;
    }
    float stops_m = max_f(trip->within_m, chases ? walker->profile.settings->chase_gap_m : 0);
    return walker->route.link.takes_s == 0 && flat_distance(walker->body.pose.at, trip->goal) > stops_m + length_m;
}

static bool is_in_the_open(const Terrain *terrain, Vec3 at, float length_m)
{
    return !unbaked_is_near(terrain->unbaked, at, length_m + CLEARANCE_M) &&
           !obstacles_door_is_near(terrain->obstacles, at, length_m + CLEARANCE_M);
}

uint32_t stride_ticks(const Walker *walker, const MotionContext *context)
{
    // Each begins with a glance at the others.
    uint32_t ticks = context->ticks_per_glance - (context->tick + walker->stagger) % context->ticks_per_glance;
    float length_m = walker->intent.speed_m_per_s * context->tick_s * (float)ticks;
    bool may_stride = ticks > 1 && walker->stride.ticks_left == 0 && walker->body.ground == GROUND_NAVMESH &&
                      walker->route.plan_in_ticks == 0 && only_carries_on(walker, length_m) &&
                      is_in_the_open(&context->terrain, walker->body.pose.at, length_m);
    return may_stride ? ticks : 1;
}

void stride_extend(Walker *walker, Pose from, uint32_t ticks)
{
    Stride *stride = &walker->stride;
    // One who waits for a path sets out as soon as it has one.
    bool waits = walker->route.wants_search && walker->route.next == walker->route.count;
    *stride = (Stride){from, stride->ticks_left + (waits ? 1 : ticks), walker->profile.mind->level};
}

void stride_advance(Walker *walker, const Terrain *terrain)
{
    Stride *stride = &walker->stride;
    const Pose *end = &walker->body.pose;
    if (stride->ticks_left <= 1) {
        *stride = (Stride){0};
        return;
    }
    float share = 1 / (float)stride->ticks_left--;
    Vec3 at = vec3_lerp(stride->pose.at, end->at, share);
    float step_m = terrain->settings->body.step_m;
    RayHit floor;
    if (fabsf(end->at.y - stride->pose.at.y) > EVEN_WITHIN_M && terrain_floor(terrain, at, step_m, step_m, &floor)) {
        at = floor.at;
    }
    stride->pose = (Pose){at, vec3_unit_or(vec3_lerp(stride->pose.facing, end->facing, share), end->facing)};
}

void stride_cut_short(Walker *walker, const Terrain *terrain)
{
    Body *body = &walker->body;
    if (walker->stride.ticks_left > 0 && body->ground == GROUND_NAVMESH) {
        body->nav = nav_step(terrain->query, body->nav, walker->stride.pose.at, &body->room);
        Vec3 off = vec3_flat(vec3_sub(walker->stride.pose.at, body->nav.at));
        body->off_navmesh = vec3_length(off) > 1e-3F ? off : vec3(0, 0, 0);
    }
    body->pose = walker_pose(walker);
    walker->stride = (Stride){0};
}
