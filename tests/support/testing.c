#include "support/testing.h"

void check_between(double value, double low, double high, const char *expression, const char *file, int line)
{
    if (!(value >= low && value <= high)) {
        print_error("%s is %g, not from %g to %g\n", expression, value, low, high);
        _fail(file, line);
    }
}
