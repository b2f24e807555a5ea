#include <sqlite3.h>

// Swift can't call the variadic sqlite3_config.
static inline int espalier_skip_memory_statistics(void) {
  return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}
