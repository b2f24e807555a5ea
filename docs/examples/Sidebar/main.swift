// A feed reader's sidebar: unread counts on folders, "Hide read feeds" and a personal sort. The app writes one count
// at a time, and works out nothing itself. It prints what a table would be told, and would then show.
import Espalier
import EspalierKit

@available(macOS 14, *)
@MainActor final class Sidebar {
  let model: OutlineModel
  /// What the person has chosen in the View menu.
  var definition: ViewDefinition {
    didSet { model.redefineView(as: definition) }
  }

  init(_ tree: UserTree) throws {
    // After the first launch this finds the view as the person left it, and writes nothing.
    definition =
      try tree.views().first { $0.name == "sidebar" }?.definition
      ?? ViewDefinition(sums: ["unread"], sort: .name)
    try tree.defineView("sidebar", as: definition)
    model = try OutlineModel(tree, view: "sidebar")
  }

  func setUnread(_ count: Int, of feed: NodeID) {
    model.edit { try $0.setData(of: feed, key: "unread", encoding: count) }
  }

  func show(_ title: String) async {
    await model.settle()
    print("\(title), \(model.sums["unread"] ?? 0) unread:")
    for row in model.rows {
      print(String(repeating: "  ", count: row.level) + "\(row.name) \(row.sums["unread"] ?? 0)")
    }
    if let error = model.error { print("  ! \(error)") }
  }
}

if #available(macOS 14, *) {
  let tree = try Store.temporary().user(named: "ana").tree(named: "feeds")
  let sidebar = try Sidebar(tree)
  try await sidebar.model.edit { editor in
    for (folder, feeds) in [
      ("Weather", ["Rain", "Frost"]), ("Orchards", ["Pruning", "Cider", "Grafting"]),
    ] {
      try editor.add(folder, id: NodeID(folder))
      for feed in feeds { try editor.add(feed, id: NodeID(feed), at: .under(NodeID(folder))) }
    }
  }.value
  sidebar.model.perform { try $0.expandAll() }
  for (feed, count) in [("Rain", 2), ("Pruning", 4), ("Cider", 1)] {
    sidebar.setUnread(count, of: NodeID(feed))
  }
  await sidebar.show("By name")

  sidebar.definition.conditions = [DataCondition("unread", .greater, "0")]
  sidebar.definition.sort = .sum("unread")
  sidebar.definition.isDescending = true
  await sidebar.show("Without read feeds, the busiest first")

  sidebar.model.didChangeRows = { changes in
    let rows = [changes.removed, changes.inserted, changes.updated].map { Array($0.joined()) }
    print("The table hears: remove \(rows[0]), insert \(rows[1]), redraw \(rows[2])")
  }
  sidebar.setUnread(0, of: "Cider")
  await sidebar.show("After Cider is read")
  sidebar.setUnread(9, of: "Frost")
  await sidebar.show("After a frost warning")
}
