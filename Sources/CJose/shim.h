#include <jose/b64.h>
#include <jose/jws.h>
