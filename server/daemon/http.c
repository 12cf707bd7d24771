#include "http.h"

#include "base/memory.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

enum {
    MAX_CONNECTIONS = 128,
    IDLE_LIMIT_S = 5,
};

struct Http {
    struct MHD_Daemon *daemon;
    const HttpRoute *routes;
    void *user;
    uint16_t port;
};

static unsigned write_answer(const Http *http, const char *method, const char *path, FILE *body, const char **type)
{
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        fputs("only GET and HEAD are allowed\n", body);
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    }
    for (const HttpRoute *route = http->routes; route->path; route++) {
        if (strcmp(route->path, path) == 0) {
            *type = route->content_type ? route->content_type : PLAIN_TEXT;
            return route->answer(http->user, body);
        }
    }
    fputs("there is no such page; these exist:\n", body);
    for (const HttpRoute *route = http->routes; route->path; route++) {
        fprintf(body, "%s\n", route->path);
    }
    return MHD_HTTP_NOT_FOUND;
}

static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *upload, size_t *upload_size, void **state)
{
    (void)version, (void)upload, (void)upload_size, (void)state;
    char *bytes = NULL;
    size_t size = 0;
    FILE *body = open_memstream(&bytes, &size);
    if (!body) {
        return MHD_NO;
    }
    const char *type = PLAIN_TEXT;
    unsigned status = write_answer(user, method, path, body, &type);
    fclose(body);
    struct MHD_Response *response = MHD_create_response_from_buffer(size, bytes, MHD_RESPMEM_MUST_COPY);
    free(bytes);
    if (!response) {
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

// libmicrohttpd could open the socket itself, but would not say why it failed.
static int listen_on(uint32_t ipv4, uint16_t *port, Error *error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = ipv4};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, MAX_CONNECTIONS) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    if (errno == EADDRINUSE) {
        error_set(error, "TCP port %u is already in use; choose another with --http-port", *port);
    } else {
        error_set(error, "cannot listen on TCP port %u: %s", *port, strerror(errno));
    }
    if (listener >= 0) {
        close(listener);
    }
    return -1;
}

Http *http_start(uint32_t ipv4, uint16_t port, const HttpRoute *routes, void *user, Error *error)
{
    int listener = listen_on(ipv4, &port, error);
    if (listener < 0) {
        return NULL;
    }
    Http *http = NEW(Http);
    *http = (Http){.routes = routes, .user = user, .port = port};
    http->daemon =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request, http,
                         MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_LIMIT_S, MHD_OPTION_END);
    if (!http->daemon) {
        error_set(error, "cannot start the HTTP server on TCP port %u", port);
        free(http);
        return NULL;
    }
    return http;
}

void http_stop(Http *http)
{
    if (http) {
        MHD_stop_daemon(http->daemon);
        free(http);
    }
}

uint16_t http_port(const Http *http)
{
    return http->port;
}
