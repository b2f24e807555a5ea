#include <curl/curl.h>
#include <stdint.h>

// Swift can't call a variadic function, or see a macro that is an expression.
static inline CURLcode espalier_curl_start(void) { return curl_global_init(CURL_GLOBAL_ALL); }

static inline CURLcode espalier_curl_set_number(CURL *handle, CURLoption option, long value) {
  return curl_easy_setopt(handle, option, value);
}

static inline CURLcode espalier_curl_set_pointer(
    CURL *handle, CURLoption option, const void *value) {
  return curl_easy_setopt(handle, option, value);
}

static inline CURLcode espalier_curl_set_writer(
    CURL *handle, CURLoption option, size_t (*writer)(const uint8_t *, size_t, size_t, void *)) {
  return curl_easy_setopt(handle, option, writer);
}

static inline CURLcode espalier_curl_set_progress(
    CURL *handle, int (*progress)(void *, int64_t, int64_t, int64_t, int64_t)) {
  return curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, progress);
}

// CURLOPT_CAINFO_BLOB with CURL_BLOB_COPY, by number, since headers before 7.77 lack them.
static inline CURLcode espalier_curl_set_authorities(CURL *handle, const char *text, size_t size) {
  struct {
    const void *data;
    size_t size;
    unsigned int flags;
  } blob = {text, size, 1};
  return curl_easy_setopt(handle, (CURLoption)40309, &blob);
}

static inline long espalier_curl_status(CURL *handle) {
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  return status;
}
