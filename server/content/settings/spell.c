#include "content/settings/spell.h"

#include "base/error.h"
#include "content/settings/tables.h"

static const char *spelt_floats(const float *values, size_t count, Arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        text = text_format(arena, "%s%s%.7g", text, i > 0 ? ", " : "", values[i]);
    }
    return text_format(arena, "[%s]", text);
}

static const char *spelt_text(const char *text, Arena *arena)
{
    Error tidied;
    error_set(&tidied, "%s", text ? text : "");
    text_mend(tidied.message);
    return text ? text_format(arena, "\"%s\"", tidied.message) : "null";
}

static const char *spelt_box(const Box *box, Arena *arena)
{
    Bounds bounds = box_bounds(box);
    return text_format(arena, "[%g, %g, %g] to [%g, %g, %g]", bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x,
                       bounds.max.y, bounds.max.z);
}

const char *setting_spelt(const Setting *row, const void *field, const WorldDef *world, Arena *arena)
{
    switch (row->type) {
    case SETTING_BOOL:
        return *(const bool *)field ? "true" : "false";
    case SETTING_INT:
        return text_format(arena, "%d", *(const int32_t *)field);
    case SETTING_FLOAT:
        return text_format(arena, "%.7g", *(const float *)field);
    case SETTING_BOX:
        return spelt_box(field, arena);
    case SETTING_TEXT:
        return spelt_text(*(const char *const *)field, arena);
    case SETTING_CHOICE:
        return spelt_text(row->choices[*(const int32_t *)field], arena);
    case SETTING_NAME:
        return spelt_text(name_list_at(world_names(world, row->among), *(const int32_t *)field), arena);
    default:
        return spelt_floats(field, setting_size(row) / sizeof(float), arena);
    }
}
