#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// Left to itself, glibc keeps freed blocks of up to 32 MB, which adds to a bulk command's peak.
static inline void espalier_return_large_blocks(void) {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}
