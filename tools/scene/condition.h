// What an expectation asks of one field: a value, one of several, a range, a place, or a comparison with an earlier
// match. README.md has the forms.
#pragma once

#include "scene/scene.h"

// A field of the first record that matched an expectation.
typedef struct EarlierField {
    const Setting *row; // null where there is no such label or field
    const Json *value;  // null while no record has matched
} EarlierField;

typedef struct Conditions {
    const Scene *scene;
    EarlierField (*earlier)(const void *context, const char *label, const char *key);
    const void *context;
} Conditions;

// A condition that can never be understood, or names what does not exist, is an error.
bool condition_check(const Conditions *conditions, const Json *condition, const Setting *row, Error *error);
// For a condition that has passed the check.
bool condition_holds(const Conditions *conditions, const Json *condition, const Json *value);
