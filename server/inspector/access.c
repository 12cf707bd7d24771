#include "inspector/access.h"

#include "content/text/text.h"
#include "http/address.h"

#include <string.h>
#include <strings.h>

bool access_read_password(const char *path, Password *password, Error *error)
{
    Text text;
    if (!text_read_file(path, MEBIBYTE, &text, error)) {
        return false;
    }
    *password = (Password){0};
    uint32_t lines = 0;
    size_t length = 0;
    for (char *line; (line = text_next_line(&text));) {
        line = text_trimmed(line);
        if (*line && lines++ == 0) {
            length = (size_t)snprintf(password->bytes, sizeof password->bytes, "%s", line);
        }
    }
    text_free(&text);
    return (lines == 1 && length >= PASSWORD_LEAST_BYTES && length < PASSWORD_SIZE) ||
           FAIL(error, "%s: the inspector's password is one line of %d to %d bytes", path, PASSWORD_LEAST_BYTES,
                PASSWORD_SIZE - 1);
}

// Takes as long however much of it is right.
static bool is_password(const Password *password, const char *given)
{
    Password padded = {0};
    volatile unsigned differences = snprintf(padded.bytes, PASSWORD_SIZE, "%s", given ? given : "") >= PASSWORD_SIZE;
    for (size_t i = 0; i < PASSWORD_SIZE; i++) {
        differences |= (unsigned char)(padded.bytes[i] ^ password->bytes[i]);
    }
    return differences == 0;
}

// With any port, since a tunnel changes it. Any other name may be one that a web site has pointed at this machine.
static bool names_loopback(const char *host)
{
    const char *colon = strrchr(host, ':');
    bool has_port = colon && strspn(colon + 1, "0123456789") == strlen(colon + 1);
    char name[INET_ADDRSTRLEN];
    int length = (int)(has_port ? (size_t)(colon - host) : strlen(host));
    if (snprintf(name, sizeof name, "%.*s", length, host) >= (int)sizeof name) {
        return false;
    }
    uint32_t ipv4;
    return strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &ipv4) == 1 && ipv4_is_loopback(ipv4));
}

static bool is_local(const HttpRequest *request, const char *host)
{
    bool is_proxied = http_value(request->headers, "Forwarded") || http_value(request->headers, "X-Forwarded-For") ||
                      http_value(request->headers, "X-Real-IP");
    return request->is_from_loopback && !is_proxied && (!host || names_loopback(host)); // a browser always names one
}

// Another site may link to the page, and do no more.
static bool is_from_another_site(const HttpRequest *request, const char *host)
{
    const char *site = http_value(request->headers, "Sec-Fetch-Site");
    if (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0 && strcmp(request->path, "/") != 0) {
        return true;
    }
    const char *origin = http_value(request->headers, "Origin");
    const char *scheme_end = origin ? strstr(origin, "://") : NULL;
    return origin && !(scheme_end && host && strcasecmp(scheme_end + strlen("://"), host) == 0);
}

HttpStatus access_check(const Password *password, const HttpRequest *request, FILE *why_not)
{
    const char *host = http_value(request->headers, "Host");
    if (is_from_another_site(request, host)) {
        fputs("the inspector does not answer pages of other sites\n", why_not);
        return HTTP_FORBIDDEN;
    }
    if (!password->bytes[0] && !is_local(request, host)) {
        fputs("the inspector answers only on loopback, as localhost or 127.0.0.1, unless the server is started with "
              "--inspector-password-file\n",
              why_not);
        return HTTP_FORBIDDEN;
    }
    if (password->bytes[0] && !is_password(password, request->password)) {
        fputs("the inspector needs its password, with any user name\n", why_not);
        return HTTP_UNAUTHORIZED;
    }
    return HTTP_OK;
}
