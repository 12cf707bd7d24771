// earshot-bots: many real clients in one process, and what they measure of a server.
#include "load_test.h"
#include "os/clock.h"
#include "os/process.h"

static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
    (void)number;
    interrupted = 1;
}

static double real_now_s(void *unused)
{
    (void)unused;
    return clock_steady_s();
}

static void real_sleep_s(void *unused, double seconds)
{
    (void)unused;
    clock_sleep_s(seconds);
}

int main(int argc, char **argv)
{
    process_prepare();
    BotsOptions options;
    ExitStatus status;
    if (!options_parse(&options, argc - 1, argv + 1, &status)) {
        return status;
    }
    options.crowd.clock = (Clock){.now_s = real_now_s, .sleep_s = real_sleep_s};
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    return load_test_run(options, &(Console){stdout, stderr, &interrupted});
}
