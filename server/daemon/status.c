#include "status.h"

#include "os/clock.h"

#define STALLED_TICKS_S 3.0
#define STALLED_RESET_S 60.0 // it waits for a recording to reach the disk

const char *const SERVER_STATE_NAMES[] = {"loading", "running", "resetting", "draining", "ended", NULL};

bool status_has_ticks(const Status *status)
{
    return status->state == SERVER_RUNNING || status->state == SERVER_DRAINING;
}

const char *status_ailment(const Status *status)
{
    double still_s = clock_steady_s() - status->progressed_s;
    if (status_has_ticks(status) && still_s > STALLED_TICKS_S) {
        return "ticks have stopped";
    }
    return status->state == SERVER_RESETTING && still_s > STALLED_RESET_S ? "the reset is stuck" : NULL;
}

void status_post(StatusBoard *board, const Status *status)
{
    if (uv_mutex_trylock(&board->lock) == 0) {
        board->status = *status;
        uv_mutex_unlock(&board->lock);
    }
}

Status status_read(StatusBoard *board)
{
    uv_mutex_lock(&board->lock);
    Status status = board->status;
    uv_mutex_unlock(&board->lock);
    return status;
}
