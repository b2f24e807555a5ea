import CGTK
import Espalier
import EspalierKit
import Observation

/// A window with a filter field, and a `GtkListView` over an outline model.
@MainActor final class TreeWindow {
  let window: Widget = gtk_window_new()
  private let field: Widget = gtk_search_entry_new()
  private let scroller: Widget = gtk_scrolled_window_new()
  private let status: Widget = gtk_label_new(nil)
  private let model: OutlineModel
  private var definition: ViewDefinition
  /// The cell of each list item that GTK has made.
  private var cells: [OpaquePointer?: Cell] = [:]

  init(model: OutlineModel, definition: ViewDefinition) {
    self.model = model
    self.definition = definition
    let column: Widget = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0)
    for widget in [field, scroller, status] { gtk_box_append(cast(column), widget) }
    gtk_widget_set_vexpand(scroller, 1)
    gtk_scrolled_window_set_child(OpaquePointer(scroller), makeList())
    gtk_window_set_child(cast(window), column)
    gtk_window_set_default_size(cast(window), 720, 560)
    connect(field, "search-changed") { [unowned self] _ in filter() }
    model.didChangeRows = { [unowned self] in follow($0) }
    follow(RowChanges(inserted: [model.rows.indices], count: model.rows.count))
    showStatus()
  }

  private func makeList() -> Widget {
    let factory = gtk_signal_list_item_factory_new()
    let signals = UnsafeMutableRawPointer(factory)
    connect(signals, "setup", hasArgument: true) { [unowned self] item in
      cells[item] = Cell(model: model)
      gtk_list_item_set_child(item, cells[item]?.box)
    }
    connect(signals, "bind", hasArgument: true) { [unowned self] in draw($0) }
    connect(signals, "teardown", hasArgument: true) { [unowned self] in cells[$0] = nil }
    return gtk_list_view_new(gtk_no_selection_new(RowList.model), factory)
  }

  private func draw(_ item: OpaquePointer?) {
    let position = Int(gtk_list_item_get_position(item))
    if model.rows.indices.contains(position) { cells[item]?.show(model.rows[position]) }
  }

  /// Passes row changes on to GTK, which keeps its place by itself unless the top row has moved.
  private func follow(_ changes: RowChanges) {
    let scroll = gtk_scrolled_window_get_vadjustment(OpaquePointer(scroller))
    let offset = gtk_adjustment_get_value(scroll)
    let top = Int(offset) / Int(Cell.height)
    RowList.announce(changes)
    for item in cells.keys { draw(item) }
    if offset > 0, changes.moved.contains(where: { $0.from.contains(top) }),
      let new = changes.newIndex(ofRowAt: top)
    {
      gtk_adjustment_set_value(scroll, offset + Double((new - top) * Int(Cell.height)))
    }
  }

  /// Takes the field as a test of the data, such as `rank=genus`, or else as a search of the names.
  private func filter() {
    let text = String(cString: gtk_editable_get_text(OpaquePointer(field)))
    definition.conditions = DataCondition(parsing: text).map { [$0] } ?? []
    model.error = nil
    model.searchText = definition.conditions.isEmpty ? text : ""
    model.redefineView(as: definition)
  }

  /// Shows the counts and any failure, and again whenever they change.
  private func showStatus() {
    withObservationTracking {
      let sums = model.sums.map { "\($0.key): \($0.value)" }
      let title = (["\(model.rows.count) rows", "\(model.selectedCount) ticked"] + sums).joined(
        separator: ", ")
      let state = model.error.map { "\($0)" } ?? (model.pendingActionCount > 0 ? "Working…" : title)
      gtk_window_set_title(cast(window), title)
      gtk_label_set_text(OpaquePointer(status), state)
    } onChange: { [weak self] in
      Task { await self?.showStatus() }
    }
  }
}
