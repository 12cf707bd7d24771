#include "sim/senses/sight/view.h"

#include "sim/environment/lighting.h"
#include "sim/environment/zones.h"
#include "sim/senses/sight/sightings.h"
#include "sim/senses/sight/torches.h"

// Through thicker smoke than this, nothing can be made out.
#define LEAST_CLARITY 0.05F
#define WALKING_M_PER_S 1.5F
#define RUNNING_M_PER_S 5.0F

#define CHEST (1U << BODY_CHEST)

static const float SHARE_OF_BODY[] = {
    [BODY_CHEST] = 0.3F, [BODY_HEAD] = 0.2F, [BODY_LEFT] = 0.15F, [BODY_RIGHT] = 0.15F, [BODY_LEGS] = 0.2F};

static SightField field_of(float range_m, float angle_deg)
{
    float cosine = cone_cosine(angle_deg);
    return (SightField){range_m, cosine, sqrtf(max_f(1 - square_f(cosine), 0))};
}

SightView view_of(const Sim *sim, const Actor *npc, SimScratch *scratch)
{
    const SightSettings *sight = &npc->traits->sight;
    return (SightView){
        .sim = sim,
        .settings = sight,
        .scratch = scratch,
        .is_explained = actor_is_explained(sim, npc),
        .measures_angle = actor_is_explained(sim, npc) || sim->now_s < sim->reasons_until_s,
        .frame = actor_frame(npc),
        .feet = npc->at,
        .height_m = npc->traits->body.height_m,
        .alertness_gain = sight->alertness_gain[actor_mind(sim, npc)->level],
        .fields = {field_of(sight->range_m, sight->fov_deg),
                   field_of(sight->range_m * sight->keep_range_share, sight->fov_deg + sight->keep_fov_deg)},
        .focus_cosine = cone_cosine(sight->focus_fov_deg),
        .vertical_sine = cone_cosine(180 - sight->vertical_fov_deg)};
}

// Of the angle to the side of the gaze, whatever the height.
static inline float side_cosine(const EyeFrame *frame, Vec3 point)
{
    Vec3 line = vec3_sub(point, frame->origin);
    float ahead = vec3_dot(line, frame->ahead);
    float level_m = sqrtf(square_f(ahead) + square_f(vec3_dot(line, frame->left)));
    return level_m > 1e-4F ? clamp_f(ahead / level_m, -1, 1) : 1;
}

// Whoever has a body glances down at what is within its own height of its feet.
static inline bool is_in_field(const SightView *view, Vec3 point, float least_cosine)
{
    Vec3 line = vec3_sub(point, view->frame.origin);
    return side_cosine(&view->frame, point) >= least_cosine &&
           (fabsf(vec3_dot(line, view->frame.up)) <= view->vertical_sine * vec3_length(line) ||
            vec3_distance(point, view->feet) < view->height_m);
}

static bool is_blocked(const SightView *view, Vec3 from, Vec3 to)
{
    view->scratch->counts.sight_rays++;
    return obstacles_blocked(view->sim->obstacles, from, to, STOPS_SIGHT);
}

// Fills in `points`, and returns a bit for each that is in the field. The shoulders follow the chest, so that the
// field's edge is where the setting says at any distance.
static unsigned points_in_field(const SightView *view, const Actor *target, float least_cosine, Vec3 *points)
{
    actor_outline(target, view->frame.origin, points);
    unsigned trunk = CHEST | 1U << BODY_LEFT | 1U << BODY_RIGHT;
    return (is_in_field(view, points[BODY_CHEST], least_cosine) ? trunk : 0) |
           (unsigned)is_in_field(view, points[BODY_HEAD], least_cosine) << BODY_HEAD |
           (unsigned)is_in_field(view, points[BODY_LEGS], least_cosine) << BODY_LEGS;
}

// A shoulder that pokes through the wall beside it gives nobody away.
static unsigned points_exposed(const SightView *view, const Actor *target, const Vec3 *points, unsigned which,
                               bool sees_chest)
{
    view->scratch->counts.sight_rays += (unsigned)__builtin_popcount(which);
    RayBlocker *blocker = view->blockers ? &view->blockers[actor_index(target->id) % BLOCKERS] : NULL;
    RayFan fan = {view->frame.origin, points, which, blocker};
    unsigned clear = which & ~obstacles_blocked_fan(view->sim->obstacles, &fan, STOPS_SIGHT);
    for (BodyPoint point = 0; clear && !sees_chest && !(clear & CHEST) && point < BODY_POINT_COUNT; point++) {
        if (clear >> point & 1 && is_blocked(view, points[BODY_CHEST], points[point])) {
            clear &= ~(1U << point);
        }
    }
    return clear;
}

static float clarity_at(const SightView *view, Vec3 point)
{
    return view->settings->x_ray ? 1 : zones_clarity(view->sim, view->frame.origin, point);
}

// True if any point can be made out. `exposed` has those that nothing solid hides.
static bool measure_exposure(const SightView *view, const Vec3 *points, unsigned exposed, SightReport *report)
{
    bool made_out = false;
    float clear_share = 0;
    for (; exposed; exposed &= exposed - 1) {
        BodyPoint point = (BodyPoint)__builtin_ctz(exposed);
        float clarity = clarity_at(view, points[point]);
        made_out |= clarity >= LEAST_CLARITY;
        report->exposure += SHARE_OF_BODY[point];
        clear_share += SHARE_OF_BODY[point] * clarity;
    }
    report->clarity = report->exposure > 0 ? clear_share / report->exposure : 0;
    return made_out;
}

static float distance_gain(const SightSettings *sight, float distance_m)
{
    float share = (distance_m - sight->sharp_range_m) / max_f(sight->range_m - sight->sharp_range_m, 1e-3F);
    return lerp_f(1, sight->far_gain, clamp_f(share, 0, 1));
}

static float movement_gain(const SightSettings *sight, float speed_m_per_s)
{
    if (speed_m_per_s < WALKING_M_PER_S) {
        return lerp_f(sight->still_gain, 1, speed_m_per_s / WALKING_M_PER_S);
    }
    return lerp_f(1, sight->running_gain,
                  min_f((speed_m_per_s - WALKING_M_PER_S) / (RUNNING_M_PER_S - WALKING_M_PER_S), 1));
}

static float rate_of(const SightView *view, const Actor *target, const SightReport *report, float light_gain,
                     bool in_focus)
{
    const SightSettings *sight = view->settings;
    float closeness = report->distance_m < sight->dark_close_m ? 1 - report->distance_m / sight->dark_close_m : 0;
    bool is_low = target->traits && (target->stance != EARSHOT_STANCE_STANDING || target->life != EARSHOT_LIFE_AWAKE);
    return report->exposure * report->clarity * distance_gain(sight, report->distance_m) *
           lerp_f(light_gain, 1, closeness) * movement_gain(sight, report->speed_m_per_s) *
           (is_low ? sight->crouching_gain : 1) * (in_focus ? 1 : sight->peripheral_gain) * view->alertness_gain /
           sight->notice_s;
}

// Shortens the report's range to suit, and returns the gain.
static float measure_light(const SightView *view, const Actor *target, SightReport *report)
{
    const SightSettings *sight = view->settings;
    report->light = sight->x_ray ? 1 : lighting_on(view->sim, target, view->scratch);
    if (report->light < 1) {
        report->light = max_f(report->light, torches_glare(view->sim, target, view->frame.origin));
    }
    float light_gain = lerp_f(sight->dark_gain, 1, report->light);
    report->range_m = max_f(report->range_m * light_gain, min_f(sight->dark_close_m, report->range_m));
    return light_gain;
}

// The cheap tests come first, and the rays last.
static SightVerdict assess(const SightView *view, const Actor *target, bool sure, SightReport *report)
{
    const SightSettings *sight = view->settings;
    if (report->distance_m > report->range_m) {
        return SIGHT_TOO_FAR;
    }
    Vec3 chest = actor_chest(target);
    Vec3 points[BODY_POINT_COUNT];
    float cosine = side_cosine(&view->frame, chest);
    float least_cosine = view->fields[sure].cosine;
    report->off_axis_deg = view->measures_angle ? degrees_from_radians(acosf(cosine)) : 0;
    bool holds_chest = is_in_field(view, chest, least_cosine);
    if (!holds_chest && !points_in_field(view, target, least_cosine, points)) {
        return SIGHT_OUT_OF_VIEW;
    }
    float light_gain = measure_light(view, target, report);
    if (report->distance_m > report->range_m) {
        return SIGHT_TOO_DARK;
    }
    // To stay sure of a target it only has to make out some part, and the chest mostly settles that.
    unsigned tried = sure && holds_chest && !sight->x_ray ? CHEST : 0;
    unsigned exposed = tried && !is_blocked(view, view->frame.origin, chest) ? CHEST : 0;
    if (exposed && !view->is_explained && clarity_at(view, chest) >= LEAST_CLARITY) {
        return SIGHT_NOTICING;
    }
    unsigned untried = points_in_field(view, target, least_cosine, points) & ~tried;
    exposed |= sight->x_ray ? untried : points_exposed(view, target, points, untried, exposed);
    if (!measure_exposure(view, points, exposed, report)) {
        return report->exposure > 0 ? SIGHT_OBSCURED : SIGHT_HIDDEN;
    }
    report->speed_m_per_s = vec3_length(target->velocity);
    report->rate_per_s = rate_of(view, target, report, light_gain, cosine >= view->focus_cosine);
    return SIGHT_NOTICING;
}

void view_assess(const SightView *view, const Actor *target, bool sure, SightReport *report)
{
    view->scratch->counts.sight_pairs++;
    report->distance_m = vec3_distance(view->frame.origin, actor_eye(target));
    report->range_m = view->fields[sure].range_m;
    report->verdict = assess(view, target, sure, report);
}

bool view_takes_in(const SightView *view, Vec3 point)
{
    return vec3_distance(view->frame.origin, point) <= view->settings->range_m &&
           is_in_field(view, point, view->fields->cosine) && sim_clear_view(view->sim, view->frame.origin, point) > 0;
}

float sim_clear_view(const Sim *sim, Vec3 eye, Vec3 point)
{
    float clarity = obstacles_blocked(sim->obstacles, eye, point, STOPS_SIGHT) ? 0 : zones_clarity(sim, eye, point);
    return clarity < LEAST_CLARITY ? 0 : clarity;
}

bool sim_is_obscured(const Sim *sim, Vec3 eye, Vec3 point)
{
    return zones_clarity(sim, eye, point) < LEAST_CLARITY;
}

bool sim_one_cloud_obscures(const Sim *sim, Vec3 eye, const Vec3 *points, uint32_t count)
{
    return zones_one_dims_all(sim, eye, points, count, LEAST_CLARITY);
}
