#include "scene/condition.h"

#include "base/spelling.h"
#include "content/settings/tables.h"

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

// 0 for a name, a choice or a bool.
static uint32_t number_count(const Setting *row)
{
    bool has_none = row->type == SETTING_NAME || row->type == SETTING_CHOICE || row->type == SETTING_BOOL;
    return has_none ? 0 : (uint32_t)(setting_size(row) / sizeof(float));
}

// [a, b] is a choice between two values, unless the field is itself a list of numbers.
static bool is_choice(const Json *condition, bool is_list)
{
    return condition->type == JSON_ARRAY && (!is_list || !condition->first || condition->first->type != JSON_NUMBER);
}

static bool check_numbers(const Json *value, const Setting *row, Error *error)
{
    if (number_count(row) == 1) {
        return value->type == JSON_NUMBER ||
               JSON_FAIL(value, error, "%s: must be a number, not %s", row->key, json_kind(value));
    }
    bool fits = value->type == JSON_ARRAY && value->count == number_count(row);
    for (const Json *item = value->first; item; item = item->next) {
        fits &= item->type == JSON_NUMBER;
    }
    return fits || JSON_FAIL(value, error, "%s: must be an array of %u numbers", row->key, number_count(row));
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

static bool check_operand(const Conditions *conditions, const Json *operand, const Setting *row, Error *error)
{
    if (operand->type != JSON_TEXT) {
        return check_numbers(operand, row, error);
    }
    const Setting *earlier = conditions->earlier(conditions->context, operand->text, row->key).row;
    return (earlier && number_count(earlier) == number_count(row)) ||
           JSON_FAIL(operand, error, "%s: no expectation above has the label \"%s\" and such a field", row->key,
                     operand->text);
}

static bool check_test(const Conditions *conditions, const Json *tests, const Json *operand, const Setting *row,
                       Error *error)
{
    Json key = {.type = JSON_TEXT, .text = operand->key, .key = row->key, .file = operand->file, .line = operand->line};
    int32_t test = settings_choose(&key, TEST_NAMES, error);
    if (test == NO_NAME || test == TEST_NOT) {
        return test == TEST_NOT && condition_check(conditions, operand, row, error);
    }
    if (number_count(row) == 0) {
        return JSON_FAIL(operand, error, "%s: \"%s\" is only for numbers and points", row->key, operand->key);
    }
    if (test < TEST_WITHIN) {
        return check_operand(conditions, operand, row, error);
    }
    bool qualifies = test == TEST_WITHIN ? json_member(tests, "near") != NULL
                                         : json_member(tests, "above") || json_member(tests, "below");
    return (qualifies && operand->type == JSON_NUMBER) ||
           JSON_FAIL(operand, error, "%s: \"%s\" is a number that goes with %s", row->key, operand->key,
                     test == TEST_WITHIN ? "\"near\"" : "\"above\" or \"below\"");
}

bool condition_check(const Conditions *conditions, const Json *condition, const Setting *row, Error *error)
{
    bool has_tests = condition->type == JSON_OBJECT;
    if (!has_tests && !is_choice(condition, number_count(row) > 1)) {
        return number_count(row) > 0 ? check_numbers(condition, row, error)
                                     : check_by_row(conditions->scene, condition, row, error);
    }
    for (const Json *part = condition->first; part; part = part->next) {
        if (!(has_tests ? check_test(conditions, condition, part, row, error)
                        : condition_check(conditions, part, row, error))) {
            return false;
        }
    }
    return condition->count > 0 || JSON_FAIL(condition, error, "%s: the condition is empty", row->key);
}

// The first of its numbers, which go on by `next` in an array.
static const Json *first_number(const Json *value)
{
    return value->type == JSON_ARRAY ? value->first : value;
}

static double qualifier(const Json *tests, const char *key, double otherwise)
{
    const Json *given = json_member(tests, key);
    return given ? given->number : otherwise;
}

static bool passes(const Conditions *conditions, Test test, const Json *tests, const Json *operand, const Json *value)
{
    operand = operand->type == JSON_TEXT ? conditions->earlier(conditions->context, operand->text, value->key).value
                                         : operand;
    if (!operand) {
        return false;
    }
    double least = INFINITY;
    double most = -INFINITY;
    double squared = 0;
    const Json *given = first_number(value);
    const Json *wanted = first_number(operand);
    for (uint32_t i = 0; i < max_u32(value->count, 1); i++, given = given->next, wanted = wanted->next) {
        double over = given->number - wanted->number;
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

static bool passes_all(const Conditions *conditions, const Json *tests, const Json *value)
{
    for (const Json *operand = tests->first; operand; operand = operand->next) {
        Test test = (Test)spelling_find(TEST_NAMES, operand->key);
        if (test == TEST_NOT ? condition_holds(conditions, operand, value)
                             : test < TEST_WITHIN && !passes(conditions, test, tests, operand, value)) {
            return false;
        }
    }
    return true;
}

bool condition_holds(const Conditions *conditions, const Json *condition, const Json *value)
{
    if (condition->type == JSON_OBJECT) {
        return passes_all(conditions, condition, value);
    }
    if (is_choice(condition, value->type == JSON_ARRAY)) {
        const Json *choice = condition->first;
        while (choice && !condition_holds(conditions, choice, value)) {
            choice = choice->next;
        }
        return choice;
    }
    if (value->type == JSON_TEXT || value->type == JSON_NULL) {
        return condition->type == JSON_NULL ? !value->text : value->text && strcmp(value->text, condition->text) == 0;
    }
    return passes(conditions, TEST_NEAR, NULL, condition, value);
}
