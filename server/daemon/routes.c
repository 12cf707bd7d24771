#include "routes.h"

#include "metrics.h"

static HttpStatus answer(FILE *body, const char *objection)
{
    fprintf(body, "%s\n", objection ? objection : "ok");
    return objection ? HTTP_UNAVAILABLE : HTTP_OK;
}

static HttpStatus answer_health(void *board, FILE *body)
{
    Status status = status_read(board);
    return answer(body, status_ailment(&status));
}

static HttpStatus answer_readiness(void *board, FILE *body)
{
    Status status = status_read(board);
    return answer(body, status.state == SERVER_RUNNING ? status_ailment(&status) : SERVER_STATE_NAMES[status.state]);
}

static HttpStatus answer_metrics(void *board, FILE *body)
{
    Status status = status_read(board);
    metrics_write(body, &status);
    return HTTP_OK;
}

const HttpRoute STATUS_ROUTES[] = {
    {"/healthz", NULL, answer_health},
    {"/readyz", NULL, answer_readiness},
    {"/metrics", "text/plain; version=0.0.4; charset=utf-8", answer_metrics},
    {0},
};
