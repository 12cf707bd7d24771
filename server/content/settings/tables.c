#include "content/settings/tables.h"

#include "base/box.h"

#include <string.h>

static const char *box_objection(const void *filled)
{
    const BoxKeys *keys = filled;
    bool ordered = keys->min.x <= keys->max.x && keys->min.y <= keys->max.y && keys->min.z <= keys->max.z;
    return ordered ? NULL : "\"min\" must not exceed \"max\" along any axis";
}

static const Setting BOX_KEY_ROWS[] = {
    POINT_SETTING(BoxKeys, min, "required", "The box's lowest corner, before it is turned."),
    POINT_SETTING(BoxKeys, max, "required", "The box's highest corner, before it is turned."),
    FLOAT_SETTING(BoxKeys, yaw_deg, 0, -360, 360, "Turns the box about its centre, anticlockwise as seen from above."),
    FLOAT_SETTING(BoxKeys, pitch_deg, 0, -360, 360, "Turns it about the X axis, from +Y towards +Z, before the yaw."),
    FLOAT_SETTING(BoxKeys, roll_deg, 0, -360, 360, "Turns it about the Z axis, from +X towards +Y, before the pitch."),
};
const SettingTable BOX_KEY_SETTINGS = {SETTING_ROWS(BoxKeys, BOX_KEY_ROWS), .objection = box_objection};

const SettingTable *setting_inline_table(const Setting *row)
{
    if (row->type == SETTING_BOX) {
        return &BOX_KEY_SETTINGS;
    }
    return row->type == SETTING_GROUP && !row->key ? row->table : NULL;
}

const Json *setting_default(const Setting *row, Arena *arena)
{
    bool has_default = !setting_is_required(row) && !setting_is_optional(row);
    return has_default ? json_parse("", row->fallback, strlen(row->fallback), arena, &(Error){0}) : NULL;
}

size_t setting_size(const Setting *row)
{
    switch (row->type) {
    case SETTING_BOOL:
    case SETTING_GIVEN:
        return sizeof(bool);
    case SETTING_FLOATS:
        return row->length * sizeof(float);
    case SETTING_POINT:
    case SETTING_DIRECTION:
        return sizeof(Vec3);
    case SETTING_BOX:
        return sizeof(Box);
    case SETTING_TEXT:
    case SETTING_PATH:
    case SETTING_JSON:
        return sizeof(void *);
    case SETTING_GROUP:
        return row->table->struct_size;
    case SETTING_LIST:
    case SETTING_CATALOGUE:
        return sizeof(AnyList);
    default:
        return sizeof(int32_t);
    }
}

static bool visit_keys_from(const SettingTable *table, size_t base, SettingVisitor *visit, void *context)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        const SettingTable *inner = setting_inline_table(row);
        bool has_key = row->key && row->type != SETTING_GIVEN;
        if (inner ? visit_keys_from(inner, base + row->offset, visit, context)
                  : has_key && visit(context, row, base + row->offset)) {
            return true;
        }
    }
    return false;
}

bool settings_visit_keys(const SettingTable *table, SettingVisitor *visit, void *context)
{
    return visit_keys_from(table, 0, visit, context);
}

typedef struct KeySearch {
    const char *key;
    const Setting *row;
    size_t offset;
} KeySearch;

static bool match_key(void *context, const Setting *row, size_t offset)
{
    KeySearch *search = context;
    if (strcmp(row->key, search->key) == 0) {
        search->row = row;
        search->offset = offset;
    }
    return search->row != NULL;
}

const Setting *settings_find(const SettingTable *table, const char *key, size_t *offset)
{
    KeySearch search = {.key = key};
    settings_visit_keys(table, match_key, &search);
    if (offset) {
        *offset = search.offset;
    }
    return search.row;
}

bool settings_are_bare(const SettingTable *items)
{
    return items->row_count == 1 && !items->rows[0].key && !setting_inline_table(&items->rows[0]);
}

static bool note_required(void *found, const Setting *row, size_t offset)
{
    (void)offset;
    const Setting **only = found;
    bool is_second = *only && setting_is_required(row);
    *only = setting_is_required(row) ? row : *only;
    return is_second;
}

const Setting *settings_shorthand(const SettingTable *items)
{
    const Setting *only = NULL;
    bool several = settings_visit_keys(items, note_required, &only);
    return !several && only && only->type == SETTING_POINT ? only : NULL;
}

bool setting_has_names(const Setting *row)
{
    size_t offset = 0;
    const Setting *name = row->type == SETTING_LIST ? settings_find(row->table, "name", &offset) : NULL;
    return row->type == SETTING_CATALOGUE || (name && name->type == SETTING_TEXT && offset == 0);
}
