// First, or libevent's headers claim fd_set for this module.
#include <sys/select.h>

#include <event2/event.h>
#include <event2/listener.h>
#include <http_parser.h>
#include <zlib.h>
