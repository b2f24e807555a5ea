// Shows a store's tree in a GTK 4 window, with the largest sums of a key first.
// usage, in the folder of its package and with libgtk-4-dev installed: swift run -c release Window STORE KEY
import CGTK
import Espalier
import EspalierKit

func complain(_ line: String) {
  _ = write(STDERR_FILENO, line + "\n", line.utf8.count + 1)
}

guard CommandLine.arguments.count == 3 else {
  complain("usage: Window STORE KEY")
  exit(2)
}

do {
  var options = Store.Options()
  options.createsIfMissing = false
  let tree = try Store(path: CommandLine.arguments[1], options: options).user(named: "default")
    .tree()
  let definition = ViewDefinition(sort: .sum(CommandLine.arguments[2]), descending: true)
  try tree.defineView("window", as: definition)

  gtk_init()
  let style = gtk_css_provider_new()
  gtk_css_provider_load_from_data(
    style, "row, row button { padding: 0; } row button { min-width: 28px; }", -1)
  gtk_style_context_add_provider_for_display(
    gdk_display_get_default(), OpaquePointer(style), guint(GTK_STYLE_PROVIDER_PRIORITY_APPLICATION))
  let window = TreeWindow(model: try OutlineModel(tree, view: "window"), definition: definition)
  let loop = g_main_loop_new(nil, 0)
  connect(window.window, "unrealize") { _ in g_main_loop_quit(loop) }
  drainMainQueueInGTKLoop()
  gtk_window_present(cast(window.window))
  withExtendedLifetime(window) { g_main_loop_run(loop) }
} catch {
  complain("Window: \(error)")
  exit(1)
}
