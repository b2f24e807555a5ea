import CGTK
import Espalier
import EspalierKit

/// The widgets of one row: its disclosure, its check, its name and its sum.
@MainActor final class Cell {
  static let height: Int32 = 28

  let box: Widget = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4)
  private let disclosure: Widget = gtk_button_new()
  private let check: Widget = gtk_check_button_new()
  private let name: Widget = gtk_label_new(nil)
  private let sum: Widget = gtk_label_new(nil)
  private let model: OutlineModel
  /// The node that it shows. It is nil while the widgets are being set, so that they don't act on that.
  private var id: NodeID?

  init(model: OutlineModel) {
    self.model = model
    for widget in [disclosure, check, name, sum] { gtk_box_append(cast(box), widget) }
    gtk_widget_set_size_request(box, -1, Self.height)
    gtk_widget_set_margin_end(sum, 16)
    gtk_widget_add_css_class(sum, "numeric")
    gtk_button_set_has_frame(cast(disclosure), 0)
    gtk_widget_set_hexpand(name, 1)
    gtk_label_set_xalign(OpaquePointer(name), 0)
    gtk_label_set_ellipsize(OpaquePointer(name), PANGO_ELLIPSIZE_END)
    // These only queue their actions, so a click never waits for another writer.
    connect(disclosure, "clicked") { [weak self] _ in self?.id.map(model.toggle) }
    connect(check, "toggled") { [weak self] _ in self?.id.map { model[isChecked: $0].toggle() } }
  }

  func show(_ row: Row) {
    id = nil
    defer { id = row.id }
    gtk_widget_set_margin_start(disclosure, Int32(min(row.level - 1, 40) * 16))
    gtk_button_set_icon_name(
      cast(disclosure), row.isExpanded ? "pan-down-symbolic" : "pan-end-symbolic")
    gtk_widget_set_opacity(disclosure, row.isLeaf ? 0 : 1)
    gtk_widget_set_sensitive(disclosure, row.isLeaf ? 0 : 1)
    gtk_check_button_set_active(cast(check), model.check(of: row.id) == .on ? 1 : 0)
    gtk_check_button_set_inconsistent(cast(check), model.check(of: row.id) == .mixed ? 1 : 0)
    gtk_label_set_text(OpaquePointer(name), row.name)
    gtk_label_set_text(OpaquePointer(sum), row.sums.first?.value.description ?? "")
  }
}
