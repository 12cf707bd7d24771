#include "content/import/placement.h"

#include "level/level.h"

// A room 1.8 m high and 3 m long, in centimetres.
#define UNLIKELY_HEIGHT_M 180.0F
#define UNLIKELY_WIDTH_M 300.0F

typedef struct Convention {
    float scale;
    UpAxis up;
    Handedness handedness;
    Front front;
} Convention;

static Convention convention_of(const Model *model, const MeshSettings *settings)
{
    static const Convention PRESETS[] = {
        [PRESET_NONE] = {1, UP_Y, RIGHT_HANDED, FRONT_PLUS_Z},
        [PRESET_UNITY] = {1, UP_Y, LEFT_HANDED, FRONT_PLUS_Z},
        [PRESET_UNREAL] = {0.01F, UP_Z, LEFT_HANDED, FRONT_PLUS_X},
        [PRESET_GODOT] = {1, UP_Y, RIGHT_HANDED, FRONT_MINUS_Z},
        [PRESET_BLENDER] = {1, UP_Z, RIGHT_HANDED, FRONT_PLUS_Z},
    };
    Convention preset = PRESETS[model->states_its_axes ? PRESET_NONE : settings->preset];
    Front editors_front = model->front == FRONT_UNKNOWN ? PRESETS[settings->preset].front : model->front;
    return (Convention){
        .front = settings->has_front ? settings->front : editors_front,
        .scale = settings->scale > 0 ? settings->scale : preset.scale,
        .up = settings->has_up ? settings->up : preset.up,
        .handedness = settings->has_handedness ? settings->handedness : preset.handedness,
    };
}

// These are the mappings that the engines' own glTF exporters make, so a level lands in one place by either road.
static Frame frame_of(Convention convention)
{
    float unit = convention.scale;
    float hand = convention.handedness == LEFT_HANDED ? -unit : unit;
    return convention.up == UP_Y ? (Frame){.axes = {{hand, 0, 0}, {0, unit, 0}, {0, 0, unit}}}
                                 : (Frame){.axes = {{unit, 0, 0}, {0, 0, -hand}, {0, unit, 0}}};
}

void placement_apply(Model *model, const MeshSettings *settings)
{
    if (model->states_its_axes && model->front != FRONT_UNKNOWN && settings->preset != PRESET_NONE) {
        ARRAY_PUSH(&model->warnings, text_format(model->arena,
                                                 "%s: the file states its own unit and axes, so \"preset\" "
                                                 "is not applied",
                                                 settings->file));
    }
    Convention convention = convention_of(model, settings);
    Frame frame = frame_of(convention);
    for (ModelPart *part = model->parts.items; part < END_OF(model->parts); part++) {
        part->frame = frame_within(&frame, &part->frame);
    }
    for (ModelNode *node = model->nodes.items; node < END_OF(model->nodes); node++) {
        node->frame = frame_within(&frame, &node->frame);
        node->lamp.range_m *= convention.scale;
    }
    model->front = convention.front;
}

float placement_scale(const Model *model, const MeshSettings *settings)
{
    return convention_of(model, settings).scale;
}

bool placement_scale_is_stated(const Model *model, const MeshSettings *settings)
{
    return settings->scale > 0 || (settings->preset != PRESET_NONE && !model->states_its_axes);
}

static float largest_of(Vec3 v)
{
    return max_f(max_f(fabsf(v.x), fabsf(v.y)), fabsf(v.z));
}

static bool fits_when_scaled(Bounds bounds, float factor)
{
    return largest_of(vec3_sub(bounds.max, bounds.min)) * factor <= LEVEL_MAX_EXTENT_M &&
           vec3_in_world(vec3_scale(bounds.min, factor)) && vec3_in_world(vec3_scale(bounds.max, factor));
}

static void suggest_scale(Bounds bounds, float scale, Error *error)
{
    static const struct {
        const char *name;
        float metres;
    } UNITS[] = {{"centimetres", 0.01F}, {"millimetres", 0.001F}};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        float factor = UNITS[i].metres / scale;
        if (factor < 1 && fits_when_scaled(bounds, factor)) {
            Vec3 size = vec3_scale(vec3_sub(bounds.max, bounds.min), factor);
            error_set(error,
                      "%s. If the mesh is in %s, give it a scale of %g (--scale, or \"scale\" in \"mesh\"), which "
                      "makes it %.4g x %.4g x %.4g m",
                      error->message, UNITS[i].name, UNITS[i].metres, size.x, size.y, size.z);
            return;
        }
    }
    error_set(error, "%s. Check the mesh's scale (--scale, or \"scale\" in \"mesh\"), and \"ignore\" any far backdrop",
              error->message);
}

bool placement_level_fits(Bounds bounds, float scale, Error *error)
{
    if (fits_when_scaled(bounds, 1)) {
        return true;
    }
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    if (largest_of(size) > LEVEL_MAX_EXTENT_M) {
        error_set(error, "the level measures %.6g x %.6g x %.6g m, and the limit is %g m along each axis", size.x,
                  size.y, size.z, LEVEL_MAX_EXTENT_M);
    } else {
        error_set(error, "the level reaches %.6g m from the origin, and the limit is %g m",
                  max_f(largest_of(bounds.min), largest_of(bounds.max)), WORLD_LIMIT_M);
    }
    if (scale > 0) {
        suggest_scale(bounds, scale, error);
    }
    return false;
}

bool placement_has_likely_size(Bounds bounds, Error *error)
{
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    if (size.y < UNLIKELY_HEIGHT_M || max_f(size.x, size.z) < UNLIKELY_WIDTH_M) {
        return true;
    }
    error_set(error, "no scale is given, and as metres the mesh would be %.6g m high and %.6g x %.6g m across", size.y,
              size.x, size.z);
    suggest_scale(bounds, 1, error);
    return FAIL(error, "%s. If it is in metres, give a scale of 1, and \"ignore\" any sky", error->message);
}
