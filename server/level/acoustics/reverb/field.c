#include "level/acoustics/reverb/field.h"

#include <assert.h>

// A doorway passes on what it has gathered once that is this share of all that it has radiated.
#define WORTH_PASSING_SHARE 0.04F
// Rooms that absorb next to nothing would hand power back and forth for ever.
#define MOST_PASSES 24
// Of a source's power.
#define FAR_DOOR_SHARE 0.003F
// The field fades out as it nears this, 90 dB down, where the bake has stopped following it.
#define FAINTEST_LEVEL 1e-9F
#define FARTHEST_FLOOR_M 50.0F

typedef struct Couplings {
    const Coupling *first, *end;
} Couplings;

// What comes out of one doorway, into the room that it faces.
typedef struct DoorwayFlow {
    Bands radiated, waiting;
    Bands unreflected; // the part of `radiated` that came straight from the source
    uint32_t pass_count;
    bool is_reached, is_queued;

    uint64_t revision_plus_one; // of the obstacles, when the rest was worked out
    Couplings couplings;
    Bands opening_m2; // its area, times the share of sound that the door passes
    Bands kept, decay_m;
} DoorwayFlow;

static Couplings couplings_of(const ReverbField *field, uint32_t probe)
{
    const Reverb *reverb = field->level->reverb;
    return (Couplings){&reverb->couplings[reverb->probes[probe].first_coupling],
                       &reverb->couplings[reverb->probes[probe + 1].first_coupling]};
}

static Bands opening_m2(const ReverbField *field, uint32_t doorway)
{
    const Level *level = field->level;
    uint32_t door = (uint32_t)level->acoustic_graph->doorways[doorway].door;
    return bands_load(obstacles_door_loss(field->obstacles, door)->passed) * level->reverb->door_faces[doorway].area_m2;
}

// Close to a door, or far from the probe, the probe's own figure cannot stand for the point.
static float direct_per_m2(const ReverbField *field, const Coupling *coupling, const ProbeBlend *blend, Vec3 at)
{
    const Aperture *face = &field->level->reverb->door_faces[coupling->doorway];
    bool will_do =
        coupling->direct_per_m2 == 0 || (coupling->direct_per_m2 * face->area_m2 < FAR_DOOR_SHARE && blend->fade == 1);
    return will_do ? coupling->direct_per_m2 : aperture_direct_per_m2(face, at);
}

// Openings that take this share of a diffuse field's power leave 1 / (1 + share) of it. Each end of a way through the
// room takes the root of that, so that the two can be swapped.
static Bands kept_despite(Bands escaping)
{
    return (Bands){1 / sqrtf(1 + escaping[BAND_LOW]), 1 / sqrtf(1 + escaping[BAND_MID]),
                   1 / sqrtf(1 + escaping[BAND_HIGH]), 0};
}

static void refresh_flow(const ReverbField *field, uint32_t doorway, DoorwayFlow *flow)
{
    Bands escaping = bands_all(0);
    // A doorway's anchor stands so close to the door that it can speak for it.
    const Reverb *reverb = field->level->reverb;
    uint32_t probe = reverb->probe_of_node[field->level->acoustic_graph->doorways[doorway].node];
    if (probe < reverb->counts.probe_count) {
        flow->couplings = couplings_of(field, probe);
        flow->decay_m = bands_load(reverb->probes[probe].decay_m);
    }
    for (const Coupling *coupling = flow->couplings.first; coupling < flow->couplings.end; coupling++) {
        escaping += opening_m2(field, coupling->doorway) * bands_load(coupling->reflected_per_m2);
    }
    flow->kept = kept_despite(escaping);
    flow->opening_m2 = opening_m2(field, doorway);
    flow->revision_plus_one = field->revision_plus_one;
}

static inline DoorwayFlow *flow_of(const ReverbField *field, uint32_t doorway)
{
    DoorwayFlow *flow = &field->flows[doorway];
    if (flow->revision_plus_one != field->revision_plus_one) {
        refresh_flow(field, doorway, flow);
    }
    return flow;
}

// What leaves by a door rings on in the place beyond, and draws the decay towards that place's.
static FieldSide side_at(const ReverbField *field, Vec3 at, const ProbeBlend *blend, Bands *decay_m)
{
    FieldSide side = {*blend, bands_all(1)};
    Bands escaping = bands_all(0);
    Bands in_view = bands_all(0);
    Bands decay_weight = {1, 1, 1, 1};
    Bands decay_sum_m = side.blend.decay_m;
    for (uint32_t i = 0; side.blend.is_near_doors && i < side.blend.count; i++) {
        Couplings couplings = couplings_of(field, side.blend.probes[i]);
        for (const Coupling *coupling = couplings.first; coupling < couplings.end; coupling++) {
            Bands weighed_m2 = flow_of(field, coupling->doorway)->opening_m2 * side.blend.weights[i];
            Bands leaving = weighed_m2 * bands_load(coupling->reflected_per_m2);
            const DoorwayFlow *beyond = flow_of(field, coupling->doorway ^ 1);
            escaping += leaving;
            in_view += weighed_m2 * direct_per_m2(field, coupling, &side.blend, at);
            decay_weight += leaving * beyond->kept * beyond->kept;
            decay_sum_m += leaving * beyond->kept * beyond->kept * beyond->decay_m;
        }
    }
    *decay_m += decay_sum_m / decay_weight;
    if (bands_max(escaping + in_view) > 0) {
        side.kept = kept_despite(escaping);
        for (int band = 0; band < BAND_COUNT; band++) {
            side.kept[band] *= max_f(1 - in_view[band], 0);
        }
    }
    return side;
}

// Far from any probe, the ground still reflects.
static void find_floor(const Level *level, Vec3 at, ProbeBlend *blend)
{
    RayHit floor;
    if (rays_first_hit(level->rays, at, vec3_raised(at, -FARTHEST_FLOOR_M), STOPS_AIR, &floor)) {
        blend->floor_y_m = floor.at.y;
        blend->floor_reflectance = bands_all(1) - bands_load(level->def->materials.items[floor.material].absorption);
    }
}

ProbeBlend reverb_blend_side(const Level *level, const Endpoint *endpoint, uint32_t tie)
{
    ProbeBlend blend =
        tie < endpoint->tie_count ? reverb_blend(level, endpoint->at, endpoint->ties[tie].node) : (ProbeBlend){0};
    if (tie == 0 && blend.fade < 1) {
        find_floor(level, endpoint->at, &blend);
    }
    return blend;
}

void reverb_field_begin(ReverbField *field)
{
    field->level = obstacles_level(field->obstacles);
    field->revision_plus_one = obstacles_revision(field->obstacles) + 1;
    field->flows = field->flows ? field->flows : NEW_ARRAY(DoorwayFlow, field->level->reverb->counts.doorway_count);
    field->is_spread = false;
}

void reverb_field_end(const ReverbField *field, Vec3 at, const ProbeBlend *sides, uint32_t side_count, FieldEnd *end)
{
    end->at = at;
    end->side_count = side_count;
    end->decay_m = bands_all(0);
    for (uint32_t i = 0; i < max_u32(side_count, 1); i++) { // with no probe, there is still a floor
        end->sides[i] = side_at(field, at, &sides[i], &end->decay_m);
    }
    end->decay_m /= (float)max_u32(side_count, 1);
}

void reverb_field_free(ReverbField *field)
{
    free(field->flows);
    ARRAY_FREE(&field->reached);
    ARRAY_FREE(&field->queue);
}

// Power falls on the door of the coupling, and what that passes comes out on the other side. `direct` is for each
// square metre, and `reflected` is what sets out to get there by reflection.
static DoorwayFlow *pass_through(ReverbField *field, const Coupling *coupling, Bands direct, Bands reflected)
{
    const DoorwayFlow *in = flow_of(field, coupling->doorway);
    uint32_t exit = coupling->doorway ^ 1;
    DoorwayFlow *out = &field->flows[exit];
    Bands power = in->opening_m2 * (direct + reflected * in->kept * bands_load(coupling->reflected_per_m2));
    out->radiated += power;
    out->waiting += power;
    if (!out->is_reached) {
        out->is_reached = true;
        ARRAY_PUSH(&field->reached, exit);
    }
    if (!out->is_queued && out->pass_count < MOST_PASSES &&
        bands_max(out->waiting - WORTH_PASSING_SHARE * out->radiated) > field->faintest) {
        out->is_queued = true;
        ARRAY_PUSH(&field->queue, exit);
    }
    return out;
}

static void start_at_source(ReverbField *field, const FieldSide *side)
{
    for (uint32_t i = 0; i < side->blend.count; i++) {
        Bands power = bands_all(side->blend.weights[i] / (float)field->source.side_count);
        Couplings couplings = couplings_of(field, side->blend.probes[i]);
        for (const Coupling *coupling = couplings.first; coupling < couplings.end; coupling++) {
            Bands direct = power * direct_per_m2(field, coupling, &side->blend, field->source.at);
            DoorwayFlow *out = pass_through(field, coupling, direct, power * side->kept * side->blend.fade);
            out->unreflected += field->flows[coupling->doorway].opening_m2 * direct;
        }
    }
}

static void pass_on(ReverbField *field, uint32_t doorway)
{
    DoorwayFlow *flow = flow_of(field, doorway);
    Bands power = flow->waiting;
    flow->waiting = bands_all(0);
    flow->is_queued = false;
    flow->pass_count++;
    for (const Coupling *coupling = flow->couplings.first; coupling < flow->couplings.end; coupling++) {
        pass_through(field, coupling, power * (coupling->doorway == doorway ? 0 : coupling->direct_per_m2),
                     power * flow->kept);
    }
}

static void spread_through_doors(ReverbField *field)
{
    for (; field->reached.count > 0; field->reached.count--) {
        DoorwayFlow *flow = &field->flows[field->reached.items[field->reached.count - 1]];
        flow->radiated = flow->waiting = flow->unreflected = bands_all(0);
        flow->pass_count = 0;
        flow->is_reached = false;
    }
    field->queue.count = 0;
    for (uint32_t i = 0; i < field->source.side_count; i++) {
        start_at_source(field, &field->source.sides[i]);
    }
    for (uint32_t next = 0; next < field->queue.count; next++) {
        pass_on(field, field->queue.items[next]);
    }
    field->is_spread = true;
}

// What passes a door in a straight line from the source to the listener is the route's, and no reflection.
static Bands from_doors(ReverbField *field, const FieldSide *side, Vec3 at)
{
    Bands exitance_per_m2 = bands_all(0);
    for (uint32_t i = 0; side->blend.is_near_doors && i < side->blend.count; i++) {
        Couplings couplings = couplings_of(field, side->blend.probes[i]);
        if (couplings.first < couplings.end && !field->is_spread) {
            spread_through_doors(field);
        }
        for (const Coupling *coupling = couplings.first; coupling < couplings.end; coupling++) {
            if (field->flows[coupling->doorway].is_reached) {
                const DoorwayFlow *flow = flow_of(field, coupling->doorway);
                Bands reflected = flow->radiated * flow->kept * side->kept * bands_load(coupling->reflected_per_m2);
                Bands direct = (flow->radiated - flow->unreflected) * direct_per_m2(field, coupling, &side->blend, at);
                exitance_per_m2 += side->blend.weights[i] * (reflected * side->blend.fade + direct);
            }
        }
    }
    return LEVEL_PER_EXITANCE_M2 * exitance_per_m2;
}

Bands reverb_field_at(ReverbField *field, const FieldEnd *listener)
{
    const FieldEnd *source = &field->source;
    // The source is set again after the doors change.
    assert(field->revision_plus_one == obstacles_revision(field->obstacles) + 1);
    Bands level = bands_all(0);
    for (const FieldSide *to = listener->sides; to < listener->sides + listener->side_count; to++) {
        for (const FieldSide *from = source->sides; from < source->sides + source->side_count; from++) {
            level += reverb_between(field->level->reverb, &from->blend, &to->blend) * from->kept * to->kept /
                     (float)source->side_count;
        }
        level += from_doors(field, to, listener->at);
    }
    level /= (float)max_u32(listener->side_count, 1);
    for (int band = 0; band < BAND_COUNT; band++) {
        level[band] = max_f(level[band] - FAINTEST_LEVEL, 0);
    }
    return level;
}
