// Getting from one floor to another without walking: by a link, or because the floor has gone.
#include "motion/walker.h"

#define GRAVITY_M_PER_S2 9.8F
#define SCRAMBLE_M_PER_S 4.0F
#define VAULT_M 1.0F
#define JUMP_SHARE 0.125F // of its length, for its height
#define OVER_THE_RIM 0.5F // of the way from a ledge's top to its foot

void crossing_begin(Walker *walker, NavLink link)
{
    link.from = walker->body.pose.at;
    walker->crossing = (LinkCrossing){.link = link};
    walker->route.next = walker->route.count = 0;
    walker->route.link = (NavLink){0};
    walker->route.wants_search = false;
    walker->trip.skirts_box = false;
    walker->doors.opening = NO_DOOR;
    walker->body = (Body){.pose = walker->body.pose, .ground = GROUND_FLOOR};
}

void crossing_begin_rescue(Walker *walker, Vec3 to)
{
    Vec3 from = walker->body.pose.at;
    float falling_s = sqrtf(2 * max_f(0, from.y - to.y) / GRAVITY_M_PER_S2);
    float takes_s = max_f(flat_distance(from, to) / SCRAMBLE_M_PER_S + falling_s, 0.1F);
    crossing_begin(walker, (NavLink){LINK_STEP_DOWN, from, to, takes_s});
}

// It climbs over the lower end, and steps across at the height of the upper one.
static Vec3 along_ladder(Vec3 bottom, Vec3 top, float share)
{
    Vec3 corner = vec3(bottom.x, top.y, bottom.z);
    float up_m = top.y - bottom.y;
    float across_m = flat_distance(bottom, top);
    float done_m = share * (up_m + across_m);
    return done_m < up_m ? vec3_raised(bottom, done_m)
                         : vec3_lerp(corner, top, (done_m - up_m) / max_f(across_m, 1e-3F));
}

static Vec3 off_ledge(Vec3 top, Vec3 foot, float share)
{
    float falls_from = flat_distance(top, foot) > 0 ? OVER_THE_RIM : 0;
    Vec3 at = vec3_lerp(top, foot, share);
    at.y = lerp_f(top.y, foot.y, square_f(max_f(0, share - falls_from) / (1 - falls_from)));
    return at;
}

static Vec3 point_along(const NavLink *link, float share)
{
    switch (link->kind) {
    case LINK_LADDER:
        return link->from.y < link->to.y ? along_ladder(link->from, link->to, share)
                                         : along_ladder(link->to, link->from, 1 - share);
    case LINK_STEP_DOWN:
        return off_ledge(link->from, link->to, share);
    case LINK_CLIMB_UP:
        return off_ledge(link->to, link->from, 1 - share);
    default: {
        float height_m = link->kind == LINK_VAULT ? VAULT_M : JUMP_SHARE * flat_distance(link->from, link->to);
        height_m = max_f(height_m, fabsf(link->to.y - link->from.y) / 2);
        return vec3_raised(vec3_lerp(link->from, link->to, share), 4 * share * (1 - share) * height_m);
    }
    }
}

void crossing_step(Walker *walker, const MotionContext *context)
{
    LinkCrossing *crossing = &walker->crossing;
    Pose *pose = &walker->body.pose;
    crossing->done_s += context->tick_s;
    pose->at = point_along(&crossing->link, min_f(1, crossing->done_s / crossing->link.takes_s));
    if (crossing->done_s >= crossing->link.takes_s) {
        pose->at = crossing->link.to;
        *crossing = (LinkCrossing){0};
        footing_find(walker, &context->terrain);
        // Links that led in a circle would so end the trip.
        trip_setback(walker);
    }
}
