#include "level/acoustics/taut.h"

// A slide that moves no waypoint farther than this needs no second one.
#define SETTLED_M 0.5F
// Before the first slide the waypoints still stand off their edges, so a string that misses an edge by less than this
// may yet catch on it.
#define LOOSE_MARGIN_M 0.3F

enum {
    MOST_SLIPS = 2,
};

// An edge between a waypoint's two neighbours.
typedef struct Contact {
    uint32_t edge;
    EdgeView before, after;
} Contact;

static inline Contact contact_with(const DiffractionEdge *edges, uint32_t edge, Vec3 before, Vec3 after)
{
    return (Contact){edge, edge_view(&edges[edge], before), edge_view(&edges[edge], after)};
}

static float length_by_m(const DiffractionEdge *edges, const Contact *contact, Vec3 before, Vec3 after)
{
    Vec3 touch = edge_touch(&edges[contact->edge], contact->before, contact->after);
    return vec3_distance(before, touch) + vec3_distance(touch, after);
}

static inline bool runs_off_end(const DiffractionEdge *edges, const Contact *contact)
{
    float half_m = edges[contact->edge].length_m / 2;
    return fabsf(edge_free_touch_m(contact->before, contact->after) - half_m) > half_m;
}

// A string that runs off the end of an edge slips onto the next one: from a lintel to a jamb, or along an arch.
static void slip(const DiffractionEdge *edges, Contact *contact, Vec3 before, Vec3 after)
{
    float least_m = INFINITY;
    bool slipped = true;
    for (int slips = 0; slips < MOST_SLIPS && slipped && runs_off_end(edges, contact); slips++) {
        bool off_end = edge_free_touch_m(contact->before, contact->after) > 0;
        const uint32_t *joins = &edges[contact->edge].neighbours[off_end ? EDGE_AT_END : EDGE_AT_START];
        slipped = false;
        if (joins[0] != NO_EDGE && slips == 0) {
            least_m = length_by_m(edges, contact, before, after);
        }
        for (int i = 0; i < 2 && joins[i] != NO_EDGE; i++) {
            Contact next = contact_with(edges, joins[i], before, after);
            float length_m = edge_catches(&edges[next.edge], next.before, next.after)
                                 ? length_by_m(edges, &next, before, after)
                                 : INFINITY;
            if (length_m < least_m) {
                least_m = length_m;
                *contact = next;
                slipped = true;
            }
        }
    }
}

// A route through a door is given one side of the frame, and the string may catch on the other.
static inline bool cross_doorway(const DiffractionEdge *edges, Contact *contact, Vec3 before, Vec3 after)
{
    uint32_t other = edges[contact->edge].neighbours[EDGE_ACROSS_DOOR];
    if (other == NO_EDGE || edge_catches(&edges[contact->edge], contact->before, contact->after)) {
        return false;
    }
    Contact across = contact_with(edges, other, before, after);
    bool catches = edge_catches(&edges[other], across.before, across.after);
    *contact = catches ? across : *contact;
    return catches;
}

Waypoint taut_waypoint_between(const DiffractionEdge *edges, uint32_t edge, Vec3 before, Vec3 after)
{
    Contact contact = contact_with(edges, edge, before, after);
    cross_doorway(edges, &contact, before, after);
    slip(edges, &contact, before, after);
    return (Waypoint){edge_touch(&edges[contact.edge], contact.before, contact.after), contact.edge};
}

// Off the end of an edge at the corner of a solid, as over a crate, a string that caught on no other edge is free.
static inline bool has_slipped_free(const DiffractionEdge *edges, const Contact *contact)
{
    const DiffractionEdge *edge = &edges[contact->edge];
    float touch_m = edge_free_touch_m(contact->before, contact->after);
    return fabsf(touch_m - edge->length_m / 2) > edge->length_m / 2 + LOOSE_MARGIN_M &&
           edge->neighbours[(touch_m > 0 ? EDGE_AT_END : EDGE_AT_START) + 1] != NO_EDGE;
}

// Drops the waypoints whose edges the string misses. `shares[i]` gets edge_unfolded_share() for those that stay.
// Returns whether the route now touches other edges than before.
static bool drop_slack(const DiffractionEdge *edges, Route *route, float margin_m, uint16_t *origins, float *shares)
{
    Waypoint *points = route->points;
    uint32_t last = route->count - 1;
    uint32_t kept = 1;
    bool slipped = false;
    for (uint32_t i = 1; i < last; i++) {
        Waypoint point = points[i];
        Contact contact = contact_with(edges, point.edge, points[kept - 1].at, points[i + 1].at);
        bool crossed = cross_doorway(edges, &contact, points[kept - 1].at, points[i + 1].at);
        if (crossed || (edge_is_plain(&edges[point.edge]) && runs_off_end(edges, &contact))) {
            slip(edges, &contact, points[kept - 1].at, points[i + 1].at);
            slipped |= contact.edge != point.edge;
            if (contact.edge == point.edge && has_slipped_free(edges, &contact)) {
                continue;
            }
            point = (Waypoint){edge_touch(&edges[contact.edge], contact.before, contact.after), contact.edge};
        }
        shares[kept] = edge_unfolded_share(contact.before, contact.after);
        origins[kept] = origins[i];
        contact.before.inward_m += margin_m;
        contact.after.inward_m += margin_m;
        bool is_repeat = (point.edge == points[kept - 1].edge) | (point.edge == points[i + 1].edge);
        points[kept] = point;
        bool catches = edge_catches(&edges[point.edge], contact.before, contact.after);
        kept += catches & !is_repeat;
    }
    origins[kept] = origins[last];
    points[kept] = points[last];
    route->count = kept + 1;
    return slipped || kept < last;
}

// What a waypoint can slide along.
typedef struct EdgeTrack {
    Vec3 start, along;
    float length_m;
} EdgeTrack;

// One in the open is held where it is.
static inline EdgeTrack track_of(const DiffractionEdge *edges, const Waypoint *point)
{
    if (point->edge == NO_EDGE) {
        return (EdgeTrack){.start = point->at};
    }
    return (EdgeTrack){edges[point->edge].start, edges[point->edge].along, edges[point->edge].length_m};
}

// Each waypoint belongs where the path, unfolded about its edge, is straight. That ties it linearly to its two
// neighbours, so all are solved at once as a tridiagonal system. Moving them in turn would take dozens of rounds
// where two edges are close together, as in a doorway. Returns the square of the largest move.
static float slide(const DiffractionEdge *edges, Route *route, const float *shares)
{
    Waypoint *points = route->points;
    if (route->count < 3) {
        return 0;
    }
    uint32_t last = route->count - 1;
    // Waypoint i lies at bases_m[i] + gains[i] * (the next one's place) along its edge.
    float bases_m[PATH_MAX_POINTS];
    float gains[PATH_MAX_POINTS];
    Vec3 before_start = points[0].at;
    Vec3 before_along = vec3(0, 0, 0);
    for (uint32_t i = 1; i < last; i++) {
        EdgeTrack track = track_of(edges, &points[i]);
        EdgeTrack next = track_of(edges, &points[i + 1]);
        Vec3 between = vec3_lerp(before_start, next.start, shares[i]);
        float scale = 1 / max_f(1 - (1 - shares[i]) * vec3_dot(before_along, track.along), 1e-4F);
        bases_m[i] = scale * vec3_dot(vec3_sub(between, track.start), track.along);
        gains[i] = scale * shares[i] * vec3_dot(next.along, track.along);
        // A waypoint that runs off the end of its edge stops there, and holds its neighbours back.
        float guess_m = bases_m[i] + gains[i] * vec3_dot(vec3_sub(points[i + 1].at, next.start), next.along);
        float stopped_m = clamp_f(guess_m, 0, track.length_m);
        before_start = vec3_add_scaled(track.start, track.along, stopped_m == guess_m ? bases_m[i] : stopped_m);
        before_along = vec3_scale(track.along, stopped_m == guess_m ? gains[i] : 0);
    }
    float largest_move_m2 = 0;
    float along_m = 0;
    for (uint32_t i = last; i-- > 1;) {
        EdgeTrack track = track_of(edges, &points[i]);
        along_m = clamp_f(bases_m[i] + gains[i] * along_m, 0, track.length_m);
        Vec3 at = vec3_add_scaled(track.start, track.along, along_m);
        largest_move_m2 = max_f(largest_move_m2, vec3_distance_squared(at, points[i].at));
        points[i].at = at;
    }
    return largest_move_m2;
}

// The edge across the face that a leg from `edge` towards `point` would sink into, or NO_EDGE.
static inline uint32_t edge_in_the_way(const DiffractionEdge *edge, Vec3 point)
{
    EdgeView view = edge_view(edge, point);
    if (!edge_faces_away(edge, view)) {
        return NO_EDGE;
    }
    // Far behind a doorpost the wall may be the nearer face, but only the narrow one leads anywhere.
    uint32_t nearer = edge->neighbours[EDGE_ACROSS_FACE + (view.aside_m > 0)];
    return nearer != NO_EDGE ? nearer : edge->neighbours[EDGE_ACROSS_FACE + (view.aside_m <= 0)];
}

// In the corner of an opening, the leg may sink into the jamb as well as the lintel.
static uint32_t next_edge_towards(const DiffractionEdge *edges, Waypoint corner, Vec3 point)
{
    const DiffractionEdge *edge = &edges[corner.edge];
    if (!edge_is_plain(edge)) {
        return NO_EDGE;
    }
    uint32_t next = edge_in_the_way(edge, point);
    float along_m = vec3_dot(vec3_sub(corner.at, edge->start), edge->along);
    if (next != NO_EDGE || fabsf(along_m - edge->length_m / 2) < edge->length_m / 2 - EDGE_CLEARANCE_M) {
        return next;
    }
    const uint32_t *joins = &edge->neighbours[along_m > edge->length_m / 2 ? EDGE_AT_END : EDGE_AT_START];
    // Three edges meet at the corner of a solid, and only two at that of an opening.
    return joins[0] != NO_EDGE && joins[1] == NO_EDGE ? edge_in_the_way(&edges[joins[0]], point) : NO_EDGE;
}

// The graph's corners stand off, and so one of them may pass both edges of a doorpost or a bevel. Taut, the route needs
// the second edge too. Returns whether it added any.
static bool wrap_narrow_faces(const DiffractionEdge *edges, Route *route, uint16_t *origins, uint32_t most_points)
{
    Waypoint *points = route->points;
    uint32_t count_before = route->count;
    for (uint32_t end = 1; end < route->count && route->count < most_points; end++) {
        uint32_t owner = end - 1;
        uint32_t edge = owner > 0 ? next_edge_towards(edges, points[owner], points[end].at) : NO_EDGE;
        if (edge == NO_EDGE && end + 1 < route->count) {
            owner = end;
            edge = next_edge_towards(edges, points[owner], points[end - 1].at);
        }
        if (edge == NO_EDGE || edge == points[end - 1].edge || edge == points[end].edge) {
            continue;
        }
        Waypoint added = taut_waypoint_between(edges, edge, points[end - 1].at, points[end].at);
        uint16_t origin = origins[owner];
        for (uint32_t i = route->count++; i > end; i--) {
            points[i] = points[i - 1];
            origins[i] = origins[i - 1];
        }
        points[end] = added;
        origins[end++] = origin;
    }
    return route->count > count_before;
}

void route_slide(const DiffractionEdge *edges, Route *route)
{
    float shares[PATH_MAX_POINTS];
    for (uint32_t i = 1; i < route->count - 1; i++) {
        const Waypoint *point = &route->points[i];
        shares[i] = 0;
        if (point->edge != NO_EDGE) {
            Contact contact = contact_with(edges, point->edge, point[-1].at, point[1].at);
            shares[i] = edge_unfolded_share(contact.before, contact.after);
        }
    }
    slide(edges, route, shares);
}

void route_pull_taut(const DiffractionEdge *edges, const Route *loose, bool intricate, Route *taut,
                     uint16_t origins[PATH_MAX_POINTS])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < loose->count; i++) {
        origins[count] = (uint16_t)i;
        taut->points[count] = loose->points[i];
        count += (i == 0) | (i + 1 == loose->count) | (loose->points[i].edge != NO_EDGE);
    }
    taut->count = count;
    float shares[PATH_MAX_POINTS];
    drop_slack(edges, taut, LOOSE_MARGIN_M, origins, shares);
    bool moved = slide(edges, taut, shares) > square_f(SETTLED_M) && taut->count > 3;
    bool changed = drop_slack(edges, taut, 0, origins, shares);
    if (intricate) {
        return;
    }
    if (changed || moved) {
        slide(edges, taut, shares);
        changed = drop_slack(edges, taut, 0, origins, shares);
    }
    // Leaves room for every node of `loose` to be put back.
    if (wrap_narrow_faces(edges, taut, origins, taut->count + PATH_MAX_POINTS - loose->count)) {
        route_slide(edges, taut);
    } else if (changed) {
        slide(edges, taut, shares);
    }
}
