#include "loop.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <signal.h>
#include <uv.h>

// What the system sends, and what the handler is told.
static const struct {
    int sent, told;
} SIGNALS[] = {
#ifdef _WIN32
    {SIGINT, SIGINT}, {SIGBREAK, SIGTERM}, {SIGHUP, SIGINT}, // Ctrl-C, Ctrl-Break, and the closing of the console
#else
    {SIGINT, SIGINT},
    {SIGTERM, SIGTERM},
    {SIGHUP, SIGHUP},
    {SIGUSR1, SIGUSR1},
#endif
};

struct Loop {
    LoopHandler handler;
    uv_loop_t uv;
    uv_timer_t timer;
    uv_signal_t signals[COUNT_OF(SIGNALS)];
};

// A repeating timer would drift, so each wait is aimed afresh. With a timeout of 0, libuv would run the timer again
// without ever looking for signals.
static void on_timer(uv_timer_t *timer)
{
    Loop *loop = timer->loop->data;
    double wait_ms = fmax(round(loop->handler.wake(loop->handler.user) * 1000), 1);
    uv_update_time(&loop->uv);
    uv_timer_start(timer, on_timer, (uint64_t)wait_ms, 0);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    Loop *loop = handle->loop->data;
    loop->handler.signalled(loop->handler.user, SIGNALS[handle - loop->signals].told);
}

Loop *loop_create(LoopHandler handler, Error *error)
{
    Loop *loop = NEW(Loop);
    int failure = uv_loop_init(&loop->uv);
    if (failure) {
        error_set(error, "the system refused an event loop: %s", uv_strerror(failure));
        free(loop);
        return NULL;
    }
    loop->handler = handler;
    loop->uv.data = loop;
    uv_timer_init(&loop->uv, &loop->timer);
    uv_timer_start(&loop->timer, on_timer, 1, 0);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(&loop->uv, &loop->signals[i]);
        uv_signal_start(&loop->signals[i], on_signal, SIGNALS[i].sent);
    }
    return loop;
}

void loop_destroy(Loop *loop)
{
    uv_close((uv_handle_t *)&loop->timer, NULL);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_close((uv_handle_t *)&loop->signals[i], NULL);
        signal(SIGNALS[i].sent, SIG_IGN);
    }
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    uv_loop_close(&loop->uv);
    free(loop);
}

void loop_run(Loop *loop)
{
    uv_run(&loop->uv, UV_RUN_DEFAULT);
}

void loop_stop(Loop *loop)
{
    uv_stop(&loop->uv);
}
