#include "scene/condition.h"

#include "base/spelling.h"

#include <string.h>

// A plain number matches what is printed as that, give or take the last digit.
#define USUAL_TOLERANCE 0.0011

typedef enum Test {
    TEST_NOT,
    TEST_MIN,
    TEST_MAX,
    TEST_NEAR,
    TEST_ABOVE,
    TEST_BELOW,
    TEST_WITHIN, // this and the next qualify the others
    TEST_BY,
} Test;

static const char *const TEST_NAMES[] = {"not", "min", "max", "near", "above", "below", "within", "by", NULL};

// [a, b] is a choice between two values, unless the field is itself a list of numbers.
static bool is_choice(const Json *condition, const SceneField *field)
{
    return condition->type == JSON_ARRAY &&
           (field->number_count == 1 || !condition->first || condition->first->type != JSON_NUMBER);
}

static bool check_numbers(const Json *value, const SceneField *field, Error *error)
{
    uint32_t count = value->type == JSON_NUMBER;
    for (const Json *item = value->type == JSON_ARRAY ? value->first : NULL; item; item = item->next) {
        count += item->type == JSON_NUMBER ? 1 : FIELD_MAX_NUMBERS + 1;
    }
    if (count == field->number_count && (count > 1) == (value->type == JSON_ARRAY)) {
        return true;
    }
    return field->number_count == 1
               ? JSON_FAIL(value, error, "%s: must be a number, not %s", field->row->key, json_kind(value))
               : JSON_FAIL(value, error, "%s: must be an array of %u numbers", field->row->key, field->number_count);
}

// The settings reader knows what names and choices there are, and how to say so.
static bool check_by_row(const Scene *scene, const Json *value, const Setting *row, Error *error)
{
    Setting alone = *row;
    alone.offset = 0;
    alone.fallback = row->type == SETTING_NAME ? "null" : "required";
    Arena arena = {0};
    Json *object = json_new(&arena, JSON_OBJECT);
    json_add(&arena, object, row->key, value);
    max_align_t field;
    bool read = settings_read(&(SettingsReader){.arena = &arena, .scope = &scene->names},
                              &(SettingTable){&alone, 1, .struct_size = sizeof field}, object, &field, error);
    arena_free(&arena);
    return read;
}

static bool check_operand(const Conditions *conditions, const Json *operand, const SceneField *field, Error *error)
{
    if (operand->type != JSON_TEXT) {
        return check_numbers(operand, field, error);
    }
    const SceneField *earlier = conditions->earlier(conditions->context, operand->text, field->row->key);
    return (earlier && !scene_record_field_is_text(earlier->row) && earlier->number_count == field->number_count) ||
           JSON_FAIL(operand, error, "%s: no expectation above has the label \"%s\" and such a field", field->row->key,
                     operand->text);
}

static bool check_test(const Conditions *conditions, const Json *tests, const Json *operand, const SceneField *field,
                       Error *error)
{
    Json key = {
        .type = JSON_TEXT, .text = operand->key, .key = field->row->key, .file = operand->file, .line = operand->line};
    int32_t test = settings_choose(&key, TEST_NAMES, error);
    if (test == NO_NAME || test == TEST_NOT) {
        return test == TEST_NOT && condition_check(conditions, operand, field, error);
    }
    if (scene_record_field_is_text(field->row) || field->row->type == SETTING_BOOL) {
        return JSON_FAIL(operand, error, "%s: \"%s\" is only for numbers and points", field->row->key, operand->key);
    }
    if (test < TEST_WITHIN) {
        return check_operand(conditions, operand, field, error);
    }
    bool qualifies = test == TEST_WITHIN ? json_member(tests, "near") != NULL
                                         : json_member(tests, "above") || json_member(tests, "below");
    return (qualifies && operand->type == JSON_NUMBER) ||
           JSON_FAIL(operand, error, "%s: \"%s\" is a number that goes with %s", field->row->key, operand->key,
                     test == TEST_WITHIN ? "\"near\"" : "\"above\" or \"below\"");
}

bool condition_check(const Conditions *conditions, const Json *condition, const SceneField *field, Error *error)
{
    bool has_tests = condition->type == JSON_OBJECT;
    if (!has_tests && !is_choice(condition, field)) {
        bool is_numeric = !scene_record_field_is_text(field->row) && field->row->type != SETTING_BOOL;
        return is_numeric ? check_numbers(condition, field, error)
                          : check_by_row(conditions->scene, condition, field->row, error);
    }
    for (const Json *part = condition->first; part; part = part->next) {
        if (!(has_tests ? check_test(conditions, condition, part, field, error)
                        : condition_check(conditions, part, field, error))) {
            return false;
        }
    }
    return condition->count > 0 || JSON_FAIL(condition, error, "%s: the condition is empty", field->row->key);
}

// False for a label that nothing has matched yet.
static bool read_operand(const Conditions *conditions, const Json *operand, const SceneField *field, double *numbers)
{
    if (operand->type == JSON_TEXT) {
        const SceneField *earlier = conditions->earlier(conditions->context, operand->text, field->row->key);
        return earlier && memcpy(numbers, earlier->numbers, sizeof earlier->numbers);
    }
    numbers[0] = operand->number;
    for (const Json *item = operand->first; item; item = item->next) {
        *numbers++ = item->number;
    }
    return true;
}

static double qualifier(const Json *tests, const char *key, double otherwise)
{
    const Json *given = json_member(tests, key);
    return given ? given->number : otherwise;
}

static bool passes(const Conditions *conditions, Test test, const Json *tests, const Json *operand,
                   const SceneField *field)
{
    double numbers[FIELD_MAX_NUMBERS] = {0};
    if (!read_operand(conditions, operand, field, numbers)) {
        return false;
    }
    double least = INFINITY;
    double most = -INFINITY;
    double squared = 0;
    for (uint32_t i = 0; i < field->number_count; i++) {
        double over = field->numbers[i] - numbers[i];
        least = fmin(least, over);
        most = fmax(most, over);
        squared += over * over;
    }
    switch (test) {
    case TEST_MIN:
        return least >= 0;
    case TEST_MAX:
        return most <= 0;
    case TEST_ABOVE:
        return least > qualifier(tests, "by", 0);
    case TEST_BELOW:
        return -most > qualifier(tests, "by", 0);
    default:
        return sqrt(squared) <= qualifier(tests, "within", USUAL_TOLERANCE);
    }
}

static bool passes_all(const Conditions *conditions, const Json *tests, const SceneField *field)
{
    for (const Json *operand = tests->first; operand; operand = operand->next) {
        Test test = (Test)spelling_find(TEST_NAMES, operand->key);
        if (test == TEST_NOT ? condition_holds(conditions, operand, field)
                             : test < TEST_WITHIN && !passes(conditions, test, tests, operand, field)) {
            return false;
        }
    }
    return true;
}

bool condition_holds(const Conditions *conditions, const Json *condition, const SceneField *field)
{
    if (condition->type == JSON_OBJECT) {
        return passes_all(conditions, condition, field);
    }
    if (is_choice(condition, field)) {
        const Json *choice = condition->first;
        while (choice && !condition_holds(conditions, choice, field)) {
            choice = choice->next;
        }
        return choice;
    }
    if (scene_record_field_is_text(field->row)) {
        return condition->type == JSON_NULL ? !field->text : field->text && strcmp(field->text, condition->text) == 0;
    }
    return passes(conditions, TEST_NEAR, NULL, condition, field);
}
