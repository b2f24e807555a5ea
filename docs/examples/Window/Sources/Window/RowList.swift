import CGTK
import Espalier

/// A `GListModel` that is only a count. Its items are blank, since a cell reads its row by its position.
@MainActor enum RowList {
  /// The count as GTK has been told of it, which lags behind the model's while changes are announced.
  nonisolated(unsafe) private static var count: Int = 0

  static let model: OpaquePointer = {
    let type = g_type_register_static_simple(
      g_object_get_type(), "RowList", guint(MemoryLayout<GObjectClass>.size), nil,
      guint(MemoryLayout<GObject>.size), nil, GTypeFlags(0))
    var info = GInterfaceInfo()
    info.interface_init = { pointer, _ in
      RowList.fill(pointer?.assumingMemoryBound(to: GListModelInterface.self))
    }
    g_type_add_interface_static(type, g_list_model_get_type(), &info)
    return OpaquePointer(g_object_new_with_properties(type, 0, nil, nil))
  }()

  /// Announces the removed ranges from the last, and then the inserted ones from the first.
  static func announce(_ changes: RowChanges) {
    for range in changes.removed.reversed() {
      count -= range.count
      g_list_model_items_changed(model, guint(range.lowerBound), guint(range.count), 0)
    }
    for range in changes.inserted {
      count += range.count
      g_list_model_items_changed(model, guint(range.lowerBound), 0, guint(range.count))
    }
  }

  nonisolated private static func fill(_ interface: UnsafeMutablePointer<GListModelInterface>?) {
    interface?.pointee.get_item_type = { _ in g_object_get_type() }
    interface?.pointee.get_n_items = { _ in guint(RowList.count) }
    interface?.pointee.get_item = { _, position in
      guard position < RowList.count else { return nil }
      return UnsafeMutableRawPointer(g_object_new_with_properties(g_object_get_type(), 0, nil, nil))
    }
  }
}
