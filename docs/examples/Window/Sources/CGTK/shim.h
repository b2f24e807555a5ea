#include <glib-unix.h>
#include <gtk/gtk.h>

// How another event loop drains Dispatch's main queue, as Foundation's does.
int _dispatch_get_main_queue_handle_4CF(void);
void _dispatch_main_queue_callback_4CF(void *message);
