// cmocka, the headers that it needs first, and checks on real numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused_state __attribute__((unused)))

// NaN fails both.
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    check_between(value, (expected) - (tolerance), (expected) + (tolerance), #value, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *expression, const char *file, int line);
