// The settings that hold no others.
#include "base/transform.h"
#include "content/settings/reading.h"
#include "content/text/files.h"

#include <string.h>

enum {
    LONGEST_TEXT = 4095
};

static bool read_bool(SettingsParse *reading, SettingSlot slot)
{
    *(bool *)slot.field = slot.json->number != 0;
    return slot.json->type == JSON_BOOL || settings_refuse_kind(reading, slot, "true or false");
}

static bool check_number(SettingsParse *reading, SettingSlot slot, double low, double high)
{
    if (slot.json->type != JSON_NUMBER) {
        return settings_refuse_kind(reading, slot, "a number");
    }
    double number = slot.json->number;
    // A limit that was written as a float is a hair off the decimal that the reference shows.
    bool at_limit = fabs(number) < 1e6 && ((float)number == low || (float)number == high);
    return (number >= low && number <= high) || at_limit ||
           settings_refuse(reading, slot, "must be from %.10g to %.10g, not %.10g", low, high, number);
}

static bool read_int(SettingsParse *reading, const Setting *row, SettingSlot slot)
{
    if (!check_number(reading, slot, row->min, row->max)) {
        return false;
    }
    *(int32_t *)slot.field = (int32_t)(int64_t)slot.json->number;
    return slot.json->number == floor(slot.json->number) ||
           settings_refuse(reading, slot, "must be a whole number, not %.10g", slot.json->number);
}

static bool read_float(SettingsParse *reading, SettingSlot slot, double low, double high)
{
    if (!check_number(reading, slot, low, high)) {
        return false;
    }
    *(float *)slot.field = (float)slot.json->number;
    return true;
}

static bool read_floats(SettingsParse *reading, SettingSlot slot, uint32_t length, double low, double high)
{
    if (slot.json->type != JSON_ARRAY) {
        return settings_refuse(reading, slot, "must be an array of %u numbers, not %s", length, json_kind(slot.json));
    }
    if (slot.json->count != length) {
        return settings_refuse(reading, slot, "must have %u numbers, not %u%s", length, slot.json->count,
                               slot.json->count > length ? " (a decimal is written 1.5, not 1,5)" : "");
    }
    KeyPath key_path = {slot.key_path, NULL, 0};
    for (const Json *item = slot.json->first; item; item = item->next, key_path.index++) {
        if (!read_float(reading, (SettingSlot){item, (float *)slot.field + key_path.index, &key_path, true}, low,
                        high)) {
            return false;
        }
    }
    return true;
}

static bool read_point(SettingsParse *reading, SettingSlot slot)
{
    float xyz[3] = {0};
    bool read =
        read_floats(reading, (SettingSlot){slot.json, xyz, slot.key_path, true}, 3, -WORLD_LIMIT_M, WORLD_LIMIT_M);
    *(Vec3 *)slot.field = vec3(xyz[0], xyz[1], xyz[2]);
    return read;
}

static bool read_direction(SettingsParse *reading, SettingSlot slot)
{
    Vec3 *direction = slot.field;
    if (!read_point(reading, slot)) {
        return false;
    }
    *direction = vec3_unit_or(*direction, vec3(0, 0, 0));
    return vec3_length_squared(*direction) > 0 || settings_refuse(reading, slot, "a direction cannot be zero");
}

static bool read_text(SettingsParse *reading, SettingSlot slot)
{
    if (slot.json->type != JSON_TEXT) {
        return settings_refuse_kind(reading, slot, "text in quotes");
    }
    *(const char **)slot.field = slot.json->text;
    return strlen(slot.json->text) <= LONGEST_TEXT ||
           settings_refuse(reading, slot, "is longer than %d bytes", LONGEST_TEXT);
}

static bool read_path(SettingsParse *reading, SettingSlot slot)
{
    if (!read_text(reading, slot)) {
        return false;
    }
    const char *owner = slot.json->file ? slot.json->file : "";
    *(const char **)slot.field = path_beside(reading->reader->arena, owner, slot.json->text);
    return *slot.json->text || settings_refuse(reading, slot, "the path is empty");
}

static bool read_choice(SettingsParse *reading, const char *const *choices, SettingSlot slot)
{
    int32_t place = spelling_find(choices, slot.json->text);
    if (place != NO_NAME) {
        memcpy(slot.field, &place, sizeof place);
        return true;
    }
    Alternatives alternatives = {.suggestion.typed = slot.json->text ? slot.json->text : ""};
    for (const char *const *choice = choices; *choice; choice++) {
        settings_add_alternative(&alternatives, *choice);
    }
    return slot.json->text
               ? settings_refuse_word(reading, slot, "known", &alternatives)
               : settings_refuse(reading, slot, "must be one of %s, not %s", alternatives.listed, json_kind(slot.json));
}

int32_t settings_choose(const Json *value, const char *const *choices, Error *error)
{
    int32_t place = NO_NAME;
    KeyPath key_path = {.key = value->key};
    read_choice(&(SettingsParse){.error = error}, choices,
                (SettingSlot){value, &place, value->key ? &key_path : NULL, true});
    return place;
}

bool settings_read_scalar(SettingsParse *reading, const Setting *row, SettingSlot slot)
{
    switch (row->type) {
    case SETTING_BOOL:
        return read_bool(reading, slot);
    case SETTING_INT:
        return read_int(reading, row, slot);
    case SETTING_FLOAT:
        return read_float(reading, slot, row->min, row->max);
    case SETTING_FLOATS:
        return read_floats(reading, slot, row->length, row->min, row->max);
    case SETTING_POINT:
        return read_point(reading, slot);
    case SETTING_DIRECTION:
        return read_direction(reading, slot);
    case SETTING_PATH:
        return read_path(reading, slot);
    case SETTING_CHOICE:
        return read_choice(reading, row->choices, slot);
    default:
        return read_text(reading, slot);
    }
}

bool settings_read_box(SettingsParse *reading, SettingSlot slot)
{
    if (!slot.fresh && !json_member(slot.json, "min") && !json_member(slot.json, "max")) {
        return true;
    }
    BoxKeys keys = {0};
    if (!settings_read_rows(reading, &BOX_KEY_SETTINGS, (SettingSlot){slot.json, &keys, slot.key_path, true})) {
        return false;
    }
    Box *box = slot.field;
    *box = box_from_bounds((Bounds){keys.min, keys.max});
    Transform turned = transform_turned(box->centre, keys.yaw_deg, keys.pitch_deg, keys.roll_deg);
    memcpy(box->axes, turned.axes, sizeof box->axes);
    return true;
}
