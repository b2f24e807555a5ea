// The little of libcurl's stable ABI that is used. Every Swift toolchain for Linux depends on the
// library, so with these declarations a build needs no further package.
#include <stddef.h>
#include <stdint.h>

struct curl_slist;

int curl_global_init(long flags);
void *curl_easy_init(void);
void curl_easy_reset(void *handle);
void curl_easy_cleanup(void *handle);
int curl_easy_perform(void *handle);
const char *curl_easy_strerror(int code);
struct curl_slist *curl_slist_append(struct curl_slist *list, const char *text);
void curl_slist_free_all(struct curl_slist *list);
int curl_easy_setopt(void *handle, int option, ...);
int curl_easy_getinfo(void *handle, int info, ...);

enum {
  CURLOPT_LOW_SPEED_LIMIT = 19,
  CURLOPT_LOW_SPEED_TIME = 20,
  CURLOPT_NOPROGRESS = 43,
  CURLOPT_POSTFIELDSIZE = 60,
  CURLOPT_CONNECTTIMEOUT = 78,
  CURLOPT_NOSIGNAL = 99,
  CURLOPT_WRITEDATA = 10001,
  CURLOPT_URL = 10002,
  CURLOPT_ERRORBUFFER = 10010,
  CURLOPT_HTTPHEADER = 10023,
  CURLOPT_HEADERDATA = 10029,
  CURLOPT_XFERINFODATA = 10057,
  CURLOPT_COPYPOSTFIELDS = 10165,
  CURLOPT_NOPROXY = 10177,
  CURLOPT_WRITEFUNCTION = 20011,
  CURLOPT_HEADERFUNCTION = 20079,
  CURLOPT_XFERINFOFUNCTION = 20219,
  CURLINFO_RESPONSE_CODE = 0x200002,
  CURL_ERROR_SIZE = 256,
  CURL_GLOBAL_ALL = 3,
};

// Swift can't call a variadic function.
static inline int curl_set_number(void *handle, int option, long value) {
  return curl_easy_setopt(handle, option, value);
}

static inline int curl_set_pointer(void *handle, int option, const void *value) {
  return curl_easy_setopt(handle, option, value);
}

static inline int curl_set_writer(
    void *handle, int option, size_t (*writer)(const uint8_t *, size_t, size_t, void *)) {
  return curl_easy_setopt(handle, option, writer);
}

static inline int curl_set_progress(
    void *handle, int (*progress)(void *, int64_t, int64_t, int64_t, int64_t)) {
  return curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, progress);
}

static inline long curl_status(void *handle) {
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  return status;
}
