#include "level/acoustics/box_detour.h"

// A way is tried at this distance from the box, and at halves of it, down to about the widest crack that a bake seals.
#define WIDEST_GAP_M 1.6F
// What the baked field loses where a box leaves so much of a doorway open, after each halving.
static const float GAPS_DB[] = {0, 2, 4, 7.5F, 11, 15, 19};

#define OFF_FACE_M 0.01F
#define BY_THE_ROUTE (-1.0F)

enum {
    ROUGH_HALVINGS = 3,
    EVERY_FACE = 63,
    // The stops of a way, after one for each edge.
    ENTRY = BOX_EDGE_COUNT,
    EXIT,
    STOP_COUNT,
};

static const BoxDetour NO_WAY = {.gap_db = INFINITY};

typedef struct Stop {
    Vec3 touch;     // on the edge, or the route's next point outside the box: lengths go by these
    Vec3 at;        // rays go by these
    unsigned faces; // a bit for each that it lies on
    bool catches;   // the route would, if it were pulled round the edge
} Stop;

typedef struct Link {
    uint32_t from, to;
    float length_m, least_total_m; // from the entry, and on to the exit
} Link;

typedef struct Search {
    const Obstacles *obstacles;
    const Box *box;
    const Encounter *encounter;
    DiffractionEdge edges[BOX_EDGE_COUNT];
    Stop stops[STOP_COUNT];
    bool is_inside[STOP_COUNT];  // an end of the route, whose stop is then where it gets out
    uint32_t before[STOP_COUNT]; // on the way found
} Search;

Departure box_detour_departure(const Box *box, const Encounter *encounter, int step)
{
    const Waypoint *points = encounter->route->points;
    uint32_t end = step > 0 ? encounter->route->count - 1 : 0;
    uint32_t point = step > 0 ? encounter->leg : encounter->leg - 1;
    Vec3 inside = encounter->inside;
    for (; point != end && box_contains(box, points[point].at); point += (uint32_t)step) {
        inside = points[point].at;
    }
    Span span;
    bool is_clipped = box_clip_segment(box, inside, points[point].at, &span);
    return (Departure){vec3_lerp(inside, points[point].at, is_clipped ? span.leave : 0), point};
}

static unsigned face_bit(unsigned axis, bool is_positive)
{
    return 1U << (2 * axis + is_positive);
}

// The one that the point is farthest in front of, or least deep behind.
static unsigned nearest_face(const Box *box, Vec3 at, unsigned left_out)
{
    unsigned nearest = 0;
    float highest_m = -INFINITY;
    for (unsigned face = 0; face < 6; face++) {
        if (!(left_out >> face & 1) && box_height_over_face_m(box, face, at) > highest_m) {
            highest_m = box_height_over_face_m(box, face, at);
            nearest = face;
        }
    }
    return nearest;
}

// An end may be within the bounds of a part or a cluster, or on a face. False where it cannot get straight out.
static bool lead_out(Search *search, uint32_t end, bool is_end_of_route)
{
    Stop *stop = &search->stops[end];
    unsigned face = nearest_face(search->box, stop->touch, 0);
    search->is_inside[end] = is_end_of_route && box_height_over_face_m(search->box, face, stop->touch) < OFF_FACE_M;
    for (unsigned tried = 0; search->is_inside[end] && tried != EVERY_FACE; tried |= 1U << face) {
        face = nearest_face(search->box, stop->touch, tried);
        float depth_m = -box_height_over_face_m(search->box, face, stop->touch);
        stop->at = vec3_add_scaled(stop->touch, box_face_normal(search->box, face), depth_m + OFF_FACE_M);
        stop->faces = 1U << face;
        if (depth_m < 2 * OFF_FACE_M || !queries_air_is_blocked(search->obstacles, stop->touch, stop->at)) {
            return true;
        }
    }
    return !search->is_inside[end];
}

static void put_stops_on_edges(Search *search)
{
    for (unsigned index = 0; index < BOX_EDGE_COUNT; index++) {
        DiffractionEdge edge = search->edges[index] = edge_of_box(search->box, index);
        EdgeView a = edge_view(&edge, search->stops[ENTRY].touch);
        EdgeView b = edge_view(&edge, search->stops[EXIT].touch);
        search->stops[index] =
            (Stop){edge_touch(&edge, a, b),
                   .faces = face_bit((index / 4 + 1) % 3, index & 1) | face_bit((index / 4 + 2) % 3, index & 2),
                   .catches = edge_catches(&edge, a, b)};
    }
}

// Where the route bends at the box, as in a doorway, a way has to pass the same corners.
static Vec3 place_on_edge(const DiffractionEdge *edge, Vec3 touch, const Waypoint *corners, const Waypoint *end)
{
    float nearest_m = INFINITY;
    for (const Waypoint *corner = corners; corner < end; corner++) {
        EdgeView view = edge_view(edge, corner->at);
        if (view.away_m < nearest_m) {
            nearest_m = view.away_m;
            touch = edge_point(edge, clamp_f(view.along_m, 0, edge->length_m));
        }
    }
    return touch;
}

// `along` is the share of each edge's length at which to cross it, or BY_THE_ROUTE.
static void place_stops(Search *search, int halvings, float along)
{
    float gap_m = WIDEST_GAP_M / (float)(1 << halvings);
    Box wider = box_grown(*search->box, gap_m);
    Departure entry = box_detour_departure(&wider, search->encounter, -1);
    Departure exit = box_detour_departure(&wider, search->encounter, 1);
    Stop *stops = search->stops;
    for (uint32_t end = ENTRY; end <= EXIT; end++) {
        if (!search->is_inside[end]) {
            stops[end].at = end == ENTRY ? entry.at : exit.at;
            stops[end].faces = 1U << nearest_face(search->box, stops[end].at, 0);
        }
    }
    const Waypoint *points = search->encounter->route->points;
    for (int index = 0; index < BOX_EDGE_COUNT; index++) {
        const DiffractionEdge *edge = &search->edges[index];
        Vec3 on_edge = along != BY_THE_ROUTE
                           ? edge_point(edge, along * edge->length_m)
                           : place_on_edge(edge, stops[index].touch, &points[entry.point + 1], &points[exit.point]);
        stops[index].at = vec3_add_scaled(on_edge, edge->inward, (float)-M_SQRT2 * gap_m);
    }
}

static Link take_shortest(Link *links, uint32_t *count)
{
    Link *shortest = links;
    for (Link *link = links + 1; link < links + *count; link++) {
        shortest = link->least_total_m < shortest->least_total_m ? link : shortest;
    }
    Link taken = *shortest;
    *shortest = links[--*count];
    return taken;
}

// A*, over the box's faces. A link costs its ray only when it is taken.
static bool find_way(Search *search)
{
    const Stop *stops = search->stops;
    Link links[STOP_COUNT * STOP_COUNT / 2] = {{ENTRY, ENTRY, 0, 0}};
    unsigned reached = 0;
    for (uint32_t count = 1; count > 0 && !(reached >> EXIT);) {
        Link link = take_shortest(links, &count);
        const Stop *here = &stops[link.to];
        if (reached >> link.to & 1 ||
            (link.to != ENTRY && queries_air_is_blocked(search->obstacles, stops[link.from].at, here->at))) {
            continue;
        }
        reached |= 1U << link.to;
        search->before[link.to] = link.from;
        for (uint32_t next = 0; next < STOP_COUNT; next++) {
            if (!(reached >> next & 1) && (stops[next].faces & here->faces)) {
                float length_m = link.length_m + vec3_distance(here->touch, stops[next].touch);
                links[count++] =
                    (Link){link.to, next, length_m, length_m + vec3_distance(stops[next].touch, stops[EXIT].touch)};
            }
        }
    }
    return reached >> EXIT;
}

// By the one stop of the way that is farthest out of it.
static BoxDetour measure_way(const Search *search, float route_m, int halvings)
{
    BoxDetour way = {.gap_db = GAPS_DB[halvings]};
    for (uint32_t index = EXIT, last = EXIT; last != ENTRY; last = index, index = search->before[index]) {
        const Stop *stop = &search->stops[index];
        Vec3 bend = search->is_inside[index] ? stop->at : stop->touch;
        float in_m = vec3_distance(search->stops[ENTRY].touch, bend);
        float out_m = vec3_distance(bend, search->stops[EXIT].touch);
        if ((stop->catches || search->is_inside[index]) && in_m + out_m - route_m > way.detour_m) {
            way.detour_m = in_m + out_m - route_m;
            way.bending = (Bending){0, min_f(in_m, out_m), in_m + out_m};
        }
    }
    return way;
}

// A bisection. Starting with the widest would take a way by some other doorway for one round the box.
static BoxDetour find_widest_way(Search *search, float route_m)
{
    BoxDetour way = NO_WAY;
    for (int wide = 0, narrow = COUNT_OF(GAPS_DB); wide < narrow;) {
        int halvings = (wide + narrow) / 2;
        place_stops(search, halvings, BY_THE_ROUTE);
        if (find_way(search)) {
            way = measure_way(search, route_m, halvings);
            narrow = halvings;
        } else {
            wide = halvings + 1;
        }
    }
    // What stands beside the box may leave only some of an edge free.
    const float shares[] = {0.8F, 0.5F, 0.2F};
    for (const float *along = shares; along < shares + COUNT_OF(shares) && isinf(way.gap_db); along++) {
        place_stops(search, ROUGH_HALVINGS, *along);
        way = find_way(search) ? measure_way(search, route_m, ROUGH_HALVINGS) : way;
    }
    return way;
}

BoxDetour box_detour_find(const Obstacles *obstacles, const Box *box, const Encounter *encounter, bool is_rough)
{
    const Waypoint *first = &encounter->route->points[box_detour_departure(box, encounter, -1).point];
    const Waypoint *last = &encounter->route->points[box_detour_departure(box, encounter, 1).point];
    float route_m = 0;
    for (const Waypoint *point = first; point < last; point++) {
        route_m += vec3_distance(point[0].at, point[1].at);
    }
    Search search = {obstacles, box, encounter, .stops = {[ENTRY].touch = first->at, [EXIT].touch = last->at}};
    if (!lead_out(&search, ENTRY, first == encounter->route->points) ||
        !lead_out(&search, EXIT, last == &encounter->route->points[encounter->route->count - 1])) {
        return NO_WAY;
    }
    put_stops_on_edges(&search);
    if (!is_rough) {
        return find_widest_way(&search, route_m);
    }
    place_stops(&search, ROUGH_HALVINGS, BY_THE_ROUTE);
    return find_way(&search) ? measure_way(&search, route_m, 0) : NO_WAY;
}
