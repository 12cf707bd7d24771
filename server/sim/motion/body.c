// Where a body is put, and whether it is on the navmesh there.
#include "motion/walker.h"

#define HOST_OFF_NAVMESH_M 1.5F

static void settle_on(Body *body, FloorPoint placement)
{
    *body = (Body){.pose = {placement.feet, body->pose.facing}, .ground = placement.ground, .nav = placement.nav};
    Vec3 off = vec3_flat(vec3_sub(placement.feet, placement.nav.at));
    if (placement.ground == GROUND_NAVMESH && vec3_length(off) > 1e-3F) {
        body->off_navmesh = off;
    }
}

void body_place(Walker *walker, const Terrain *terrain, Pose pose)
{
    Moves moves = walker->profile.moves;
    walker->body.pose = pose;
    walker->stride = (Stride){0};
    walker->rests_until_s = 0;
    walker->crossing = (LinkCrossing){0};
    if (moves == MOVES_NAVMESH || moves == MOVES_SIGHT) {
        settle_on(&walker->body, placement_on_floor(terrain, pose.at, moves == MOVES_NAVMESH));
    } else {
        walker->body.ground = moves == MOVES_HOST ? GROUND_FLOOR : GROUND_NONE;
    }
}

void body_rejoin_navmesh(Walker *walker, const Terrain *terrain)
{
    bool may_rejoin = terrain->query && walker->body.aboard_ticks == 0;
    FloorPoint placement = may_rejoin ? placement_on_floor(terrain, walker->body.pose.at, true) : (FloorPoint){0};
    if (placement.ground == GROUND_NAVMESH && flat_distance(placement.feet, walker->body.pose.at) == 0) {
        settle_on(&walker->body, placement);
        walker->route.next = walker->route.count = 0;
    }
}

void body_leave_navmesh(Walker *walker)
{
    Body *body = &walker->body;
    body->ground = body->ground == GROUND_NAVMESH ? GROUND_FLOOR : body->ground;
    body->nav.polygon = 0;
    walker->route.wants_search = false;
}

bool body_is_on_navmesh(const Walker *walker, const Terrain *terrain, NavPoint *point)
{
    if (walker->profile.moves == MOVES_HOST) {
        return terrain->query && nav_nearest(terrain->query, walker->body.pose.at, HOST_OFF_NAVMESH_M, point);
    }
    *point = walker->body.nav;
    return walker->body.ground == GROUND_NAVMESH;
}
