// The only entry point for commands. Each is validated against its table before its handler sees it.
#include "sim/environment/placements.h"
#include "sim/modules.h"

#include <string.h>

static bool check_number(const Setting *row, double value, Error *error)
{
    bool at_limit = value == (float)row->min || value == (float)row->max;
    return (value >= row->min && value <= row->max) || at_limit ||
           FAIL(error, "must be from %.10g to %.10g, not %.7g", row->min, row->max, value);
}

static bool check_floats(const Setting *row, const float *values, uint32_t count, Error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!check_number(row, values[i], error)) {
            return false;
        }
    }
    return true;
}

static bool check_point(Vec3 point, Error *error)
{
    return vec3_in_world(point) || FAIL(error, "must be finite, and within %.0f m of the origin", WORLD_LIMIT_M);
}

bool check_box(const Box *box, Error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        Vec3 expected = vec3_cross(box->axes[(axis + 1) % 3], box->axes[(axis + 2) % 3]);
        bool is_unit = fabsf(vec3_length(box->axes[axis]) - 1) < 0.01F;
        if (!is_unit || !(vec3_distance(box->axes[axis], expected) < 0.01F)) {
            return FAIL(error, "its axes must be of unit length, at right angles and right-handed");
        }
        if (!(box->half_m[axis] >= 0 && box->half_m[axis] <= LEVEL_MAX_EXTENT_M / 2)) {
            return FAIL(error, "its sides must be from 0 to %.0f m long", LEVEL_MAX_EXTENT_M);
        }
    }
    return check_point(box->centre, error);
}

static bool check_choice(const Setting *row, int32_t value, Error *error)
{
    int32_t count = 0;
    while (row->choices[count]) {
        count++;
    }
    return (value >= 0 && value < count) || FAIL(error, "must be from 0 to %d, not %d", count - 1, value);
}

static bool check_actor(const Sim *sim, const Setting *row, ActorId id, Error *error)
{
    const Actor *actor = actor_find(sim, id);
    if (!actor) {
        return (id == NO_ACTOR && setting_is_optional(row)) || FAIL(error, "there is no such actor, or not any more");
    }
    return setting_actor_kinds(row) & 1U << actor->kind ||
           FAIL(error, "\"%s\" is not among the %s", actor->name, row->among);
}

static bool check_name(const Sim *sim, const Setting *row, int32_t place, Error *error)
{
    if (setting_actor_kinds(row)) {
        return check_actor(sim, row, (ActorId)place, error);
    }
    return (place == NO_NAME && setting_is_optional(row)) || sim_has_name(sim, row->among, place) ||
           FAIL(error, "the world's %s have no number %d", row->among, place);
}

static bool check_fields(const Sim *sim, const SettingTable *table, char *fields, Error *error);

// It is the caller's, so it is checked in a copy, and refused where the check would have had to correct it.
static bool check_item(const Sim *sim, const SettingTable *table, const char *item, char *copy, Error *error)
{
    return check_fields(sim, table, memcpy(copy, item, table->struct_size), error) &&
           (memcmp(copy, item, table->struct_size) == 0 || FAIL(error, "a flag must be 0 or 1"));
}

static bool check_list(const Sim *sim, const Setting *row, const void *field, Error *error)
{
    LIST(const char) list;
    memcpy(&list, field, sizeof list);
    if (list.count > row->max) {
        return FAIL(error, "there are %u, and the limit is %.0f", list.count, row->max);
    }
    size_t size = row->table->struct_size;
    char *copy = memory_alloc(1, size);
    uint32_t place = 0;
    while (place < list.count && check_item(sim, row->table, list.items + place * size, copy, error)) {
        place++;
    }
    free(copy);
    return place == list.count || FAIL(error, "number %u: %s", place, error->message);
}

// Also makes a direction unit length, and a bool 0 or 1.
static bool check_field(const Sim *sim, const Setting *row, void *field, Error *error)
{
    switch (row->type) {
    case SETTING_BOOL:
        *(unsigned char *)field = *(unsigned char *)field != 0;
        return true;
    case SETTING_INT:
        return check_number(row, *(int32_t *)field, error);
    case SETTING_FLOAT:
    case SETTING_FLOATS:
        return check_floats(row, field, max_u32(row->length, 1), error);
    case SETTING_POINT:
        return check_point(*(Vec3 *)field, error);
    case SETTING_DIRECTION: {
        Vec3 given = *(Vec3 *)field;
        *(Vec3 *)field = vec3_unit_or(given, vec3(0, 0, 1));
        return check_point(given, error);
    }
    case SETTING_BOX:
        return check_box(field, error);
    case SETTING_CHOICE:
        return check_choice(row, *(int32_t *)field, error);
    case SETTING_NAME:
        return check_name(sim, row, *(int32_t *)field, error);
    case SETTING_LIST:
        return check_list(sim, row, field, error);
    default:
        return true;
    }
}

static bool check_fields(const Sim *sim, const SettingTable *table, char *fields, Error *error)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        if (row->type == SETTING_GROUP) {
            if (!check_fields(sim, row->table, fields + row->offset, error)) {
                return false;
            }
        } else if (!check_field(sim, row, fields + row->offset, error)) {
            error_prefix(error, "%s: ", row->key);
            return false;
        }
    }
    const char *objection = table->objection ? table->objection(fields) : NULL;
    return !objection || FAIL(error, "%s", objection);
}

static bool apply_by_kind(Sim *sim, const Command *command, Error *error)
{
    switch (command->kind) {
#define ON_KIND(UPPER, lower, ...) \
    case COMMAND_##UPPER:          \
        return apply_##lower(sim, &command->lower, error);
#include "schema/commands.def"
    default:
        return false;
    }
}

void sim_watch_commands(Sim *sim, CommandWatcher *watcher, void *user)
{
    sim->watcher = watcher;
    sim->watcher_user = user;
}

bool sim_apply(Sim *sim, const Command *command, Error *error)
{
    if ((uint32_t)command->kind >= COMMAND_KIND_COUNT) {
        return FAIL(error, "there is no command number %u", (uint32_t)command->kind);
    }
    Command checked;
    memcpy(&checked, command, sizeof checked);
    if (check_fields(sim, command_table(checked.kind), (char *)&checked + offsetof(Command, fields), error) &&
        apply_by_kind(sim, &checked, error)) {
        if (sim->watcher) {
            sim->watcher(sim->watcher_user, command);
        }
        return true;
    }
    error_prefix(error, "%s: ", COMMAND_VERBS[checked.kind]);
    return false;
}
