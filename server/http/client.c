// The only file that names libcurl.
#include "http/client.h"

#include "base/memory.h"
#include "os/files.h"

#include <curl/curl.h>
#include <string.h>

enum {
    MAX_BODY_BYTES = 4 << 20 // more than Kubernetes allows an object
};

struct HttpClient {
    CURLM *multi;
    CURL *easy;
    struct curl_slist *headers;
    ARRAY(char) body;
    HttpResponse response;
};

static size_t append_body(const char *bytes, size_t one, size_t size, void *user)
{
    HttpClient *client = user;
    if (client->body.count + size > MAX_BODY_BYTES) {
        return 0;
    }
    ARRAY_RESERVE(&client->body, client->body.count + size + 1);
    memcpy(client->body.items + client->body.count, bytes, size);
    client->body.count += (uint32_t)size;
    return one * size;
}

HttpClient *http_client_create(double timeout_s)
{
    HttpClient *client = NEW(HttpClient);
    client->easy = curl_easy_init();
    client->multi = curl_multi_init();
    client->headers = curl_slist_append(NULL, "Content-Type: application/json");
    curl_easy_setopt(client->easy, CURLOPT_HTTPHEADER, client->headers);
    curl_easy_setopt(client->easy, CURLOPT_TIMEOUT_MS, (long)(timeout_s * 1000));
    curl_easy_setopt(client->easy, CURLOPT_PROXY, "");
    curl_easy_setopt(client->easy, CURLOPT_NOSIGNAL, 1L);
    // On a kept connection that has died, libcurl would send the request again, and a count could be added twice.
    curl_easy_setopt(client->easy, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(client->easy, CURLOPT_WRITEFUNCTION, append_body);
    curl_easy_setopt(client->easy, CURLOPT_WRITEDATA, client);
    return client;
}

void http_client_destroy(HttpClient *client)
{
    curl_multi_remove_handle(client->multi, client->easy);
    curl_easy_cleanup(client->easy);
    curl_multi_cleanup(client->multi);
    curl_slist_free_all(client->headers);
    ARRAY_FREE(&client->body);
    free(client);
}

void http_client_send(HttpClient *client, const char *method, const char *url, const char *json)
{
    client->body.count = 0;
    curl_easy_setopt(client->easy, CURLOPT_URL, url);
    curl_easy_setopt(client->easy, CURLOPT_COPYPOSTFIELDS, json ? json : "");
    curl_easy_setopt(client->easy, CURLOPT_POST, (long)(json != NULL));
    curl_easy_setopt(client->easy, CURLOPT_CUSTOMREQUEST, method);
    curl_multi_add_handle(client->multi, client->easy);
}

const HttpResponse *http_client_poll(HttpClient *client)
{
    curl_multi_perform(client->multi, &(int){0});
    const CURLMsg *ended = curl_multi_info_read(client->multi, &(int){0});
    if (!ended) {
        return NULL;
    }
    long status = 0;
    long cause = 0;
    CURLcode result = ended->data.result;
    curl_easy_getinfo(client->easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(client->easy, CURLINFO_OS_ERRNO, &cause);
    curl_multi_remove_handle(client->multi, client->easy);
    ARRAY_PUSH(&client->body, '\0');
    client->response = (HttpResponse){result == CURLE_OK ? (unsigned)status : 0, .body = client->body.items};
    error_set(&client->response.error, "%s",
              result == CURLE_COULDNT_CONNECT && cause ? os_error_text(uv_translate_sys_error((int)cause))
              : result == CURLE_UNSUPPORTED_PROTOCOL   ? "its answer is not HTTP"
                                                       : curl_easy_strerror(result));
    return &client->response;
}

const HttpResponse *http_client_wait(HttpClient *client)
{
    const HttpResponse *response;
    while (!(response = http_client_poll(client))) {
        curl_multi_poll(client->multi, NULL, 0, 1000, NULL);
    }
    return response;
}
