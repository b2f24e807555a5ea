import Espalier
import EspalierKit
import Foundation
import Testing

struct TreeList: View {
  @Bindable var model: OutlineModel

  var body: some View {
    NavigationStack {
      List(model.rows.indices, id: \.self) { TreeRow(model: model, index: $0) }
        .searchable(text: $model.searchText)
    }
    .alert(model.error?.localizedDescription ?? "", isPresented: $model.hasError) {}
  }
}

struct TreeRow: View {
  @Bindable var model: OutlineModel
  let index: Int

  var body: some View {
    let row = model.rows[index]
    HStack {
      Button(row.isExpanded ? "▾" : "▸") { model.toggle(row.id) }
        .opacity(row.isLeaf ? 0 : 1)
      Toggle(row.name, isOn: $model[isChecked: row.id])
      if row.check == .mixed { Text("some") }
      if row.loadState == .loading { ProgressView() }
      if row.loadState == .failed {
        Button("Retry") { Task { await model.reload(row.id) } }
      }
    }
    .buttonStyle(.plain)
    .padding(.leading, CGFloat(row.level - 1) * 16)
  }
}

extension OutlineModel {
  func register(_ edit: QueuedEdit, with manager: UndoManager) {
    // The manager does not keep its target alive, so the closure must.
    manager.registerUndo(withTarget: self) { [self, unowned manager] _ in
      register(undo(edit), with: manager)
    }
  }
}

// swift-format-ignore: NeverUseImplicitlyUnwrappedOptionals
final class TreeController: UITableViewController {
  var outline: Outline!  // Set before the view loads.
  override func viewDidLoad() {
    super.viewDidLoad()
    Task { [weak self, signals = outline.refreshSignals()] in
      for await _ in signals { self?.apply { try $0.refresh() } }
    }
  }
  override func tableView(_: UITableView, numberOfRowsInSection: Int) -> Int { outline.count }
  override func tableView(_ table: UITableView, cellForRowAt path: IndexPath) -> UITableViewCell {
    let cell = table.dequeueReusableCell(withIdentifier: "node", for: path)
    let row = try? outline.row(at: path.row)
    cell.textLabel?.text = row.map { ($0.isLeaf ? "" : $0.isExpanded ? "▾ " : "▸ ") + $0.name }
    cell.indentationLevel = (row?.level ?? 1) - 1
    return cell
  }
  override func tableView(_: UITableView, didSelectRowAt path: IndexPath) {
    apply { try $0.tap(rowAt: path.row).changes }
  }
  func apply(_ action: (Outline) throws -> RowChanges) {
    // The table must know the old count before it changes.
    if tableView.window != nil { tableView.layoutIfNeeded() }
    do { animate(try action(outline)) } catch { report(error) }
  }
  func animate(_ changes: RowChanges) {
    let gone = changes.removed.joined()
    let new = changes.inserted.joined()
    guard tableView.window != nil, gone.dropFirst(500).isEmpty, new.dropFirst(500).isEmpty else {
      return tableView.reloadData()
    }
    tableView.performBatchUpdates {
      tableView.deleteRows(at: gone.map { IndexPath(row: $0, section: 0) }, with: .automatic)
      tableView.insertRows(at: new.map { IndexPath(row: $0, section: 0) }, with: .automatic)
    }
    tableView.reconfigureRows(at: tableView.indexPathsForVisibleRows ?? [])
  }
}

@MainActor final class Sidebar: NSObject, NSOutlineViewDataSource, NSOutlineViewDelegate {
  final class Item: NSObject {
    var path: TreePath = []
    var node: Node?
  }
  let outline: Outline
  let view: NSOutlineView
  private let report: (any Error) -> Void
  private var items: [NodeID: Item] = [:]
  private var isMirroring = false

  init(_ outline: Outline, in view: NSOutlineView, report: @escaping (any Error) -> Void) {
    self.outline = outline
    self.view = view
    self.report = report
    super.init()
    view.dataSource = self
    view.delegate = self
    mirror()
    Task { [weak self, signals = outline.refreshSignals()] in
      for await _ in signals { self?.mirror() }
    }
  }
  func mirror() {
    isMirroring = true
    defer { isMirroring = false }
    do {
      try outline.refresh()
      view.reloadData()
      for row in try outline.rows(in: 0...) where !row.isLeaf {
        let item = view.item(atRow: row.index)
        if row.isExpanded { view.expandItem(item) } else { view.collapseItem(item) }
      }
    } catch { report(error) }
  }
  func outlineView(_: NSOutlineView, numberOfChildrenOfItem item: Any?) -> Int {
    (try? outline.childCount(at: (item as? Item)?.path ?? [])) ?? 0
  }
  func outlineView(_: NSOutlineView, child index: Int, ofItem parent: Any?) -> Any {
    let path = ((parent as? Item)?.path ?? []) + [index]
    guard let id = try? outline.id(at: path) else { return Item() }
    let item = items[id] ?? Item()
    item.path = path
    item.node = try? outline.tree.node(id)
    items[id] = item
    return item
  }
  func outlineView(_: NSOutlineView, isItemExpandable item: Any) -> Bool {
    (item as? Item)?.node.map { $0.childCount > 0 || $0.isLazy } ?? false
  }
  func outlineView(_: NSOutlineView, objectValueFor: NSTableColumn?, byItem item: Any?) -> Any? {
    (item as? Item)?.node?.name
  }
  func outlineViewItemWillExpand(_ note: Notification) { store(note) { try $0.expand([$1]) } }
  func outlineViewItemWillCollapse(_ note: Notification) { store(note) { try $0.collapse([$1]) } }

  private func store(_ note: Notification, _ action: (Outline, NodeID) throws -> RowChanges) {
    guard !isMirroring, let id = (note.userInfo?["NSObject"] as? Item)?.node?.id else { return }
    // The view also closes the branches inside one that closes, which the outline remembers.
    do { if try outline.index(of: id) != nil { _ = try action(outline, id) } } catch {
      report(error)
    }
    Task { mirror() }
  }
}

@MainActor @Suite(.timeLimit(.minutes(3)))
struct ViewSamples {
  let store: Store

  init() throws {
    store = try Store.temporary()
    var builder = TreeSource.Builder()
    let parents: KeyValuePairs<NodeID, NodeID?> = [
      "A": nil, "a": "A", "x": "a", "b": "A", "B": nil, "c": "B",
    ]
    for (id, parent) in parents { try builder.add(id, under: parent, name: id.text) }
    try store.user(named: "ana").tree().import(builder.build())
  }

  @Test func theListOpensTicksAndUndoes() async throws {
    let model = try OutlineModel(store.user(named: "ana").tree())
    let view = TreeList(model: model)
    let manager = UndoManager()
    func labels(after change: () -> Void) async -> String {
      change()
      await model.settle()
      return view.drawn.map(\.label).joined(separator: " ")
    }
    #expect(await labels { view.drawn[0].tap?() } == "▾ A ▸ a b ▸ B")
    #expect(await labels { view.drawn[4].tap?() } == "▾ A some ▸ a ✓b ▸ B")
    model.register(model.edit { try $0.remove("B", recursively: true) }, with: manager)
    #expect(await labels(after: manager.undo).hasSuffix("B"))
    #expect(await labels(after: manager.redo).hasSuffix("b"))
  }

  @Test func anUndoOutlivesTheViewsModel() async throws {
    let tree = store.user(named: "ana").tree()
    let manager = UndoManager()
    do {
      let model = try OutlineModel(tree)
      model.register(model.edit { try $0.remove("B", recursively: true) }, with: manager)
      await model.settle()
    }
    manager.undo()
    try #require(!manager.hasUsedFreedTarget)
    try await eventually { try tree.nodes.node("B") != nil }
  }

  @Test func theListShowsASearchField() async throws {
    let model = try OutlineModel(store.user(named: "ana").tree())
    let view = TreeList(model: model)
    try #require(view.searchField).set("x")
    await model.settle()
    #expect(view.drawn.map(\.label) == ["▾", "A", "▾", "a", "x"])
  }

  @Test func theListReadsOnlyTheRowsNearTheScreen() throws {
    let tree = store.user(named: "ana").tree(named: "wide")
    var builder = TreeSource.Builder()
    for number in 0..<5_000 { try builder.add("\(number)", name: "Node \(number)") }
    try tree.import(builder.build())
    var lastRead = 0
    let model = try OutlineModel(tree) { row in
      lastRead = max(lastRead, row.index)
      return false
    }
    #expect(TreeList(model: model).drawn.count == List.rowsOnScreen)
    #expect(lastRead < 500)
  }

  @Test func theControllerFollowsTapsAndEditsOnScreenAndOff() async throws {
    let controller = TreeController()
    controller.outline = try store.user(named: "ana").tree().outline()
    controller.viewDidLoad()
    var lines: [String] {
      controller.tableView.cells.map { "\($0.indentationLevel) \($0.textLabel?.text ?? "")" }
    }
    controller.tableView(controller.tableView, didSelectRowAt: IndexPath(row: 1, section: 0))
    #expect(lines == ["0 ▸ A", "0 ▾ B", "1 c"])
    controller.tableView.window = nil
    try store.user(named: "ana").tree().edit { try $0.add("d", at: .under("B")) }
    try await eventually { lines.last == "1 d" }
    #expect(controller.reported.isEmpty)
    #expect(controller.tableView.batchCount == 1)
  }

  @Test func theSidebarMirrorsTheOutlineBothWays() async throws {
    let view = NSOutlineView()
    let sidebar = Sidebar(try store.user(named: "ana").tree().outline(), in: view) {
      Issue.record($0)
    }
    try store.user(named: "ana").tree().outline().reveal("x")
    try await eventually { view.names == ["A", "a", "x", "b", "B"] }
    view.collapseItem(view.item(atRow: 0))
    #expect(try sidebar.outline.rows(in: 0...).map(\.id) == ["A", "B"])
    view.expandItem(view.item(atRow: 0))
    try await eventually { view.names == ["A", "a", "x", "b", "B"] }
    withExtendedLifetime(sidebar) {}
  }

  @Test func anAccordionWithChecks() throws {
    let outline = try store.user(named: "ana").tree().outline()
    var opened: [NodeID] = []
    try outline.updateSettings { $0.expansion = .accordion }
    outline.willExpand = { id in opened.append(id) }

    let tap = try outline.tap(rowAt: 0)
    let row = try outline.row(at: 1)
    let changes = try row.check == .on ? outline.deselect([row.id]) : outline.select([row.id])
    #expect(opened == ["A"])
    #expect(tap.rowToScrollTo == 0)
    #expect(changes.updated == [0..<2])
  }

  @Test func sections() throws {
    let tree = store.user(named: "ana").tree()
    let sections = try SectionedOutline(tree.outline())
    let changes = try sections.update { try $0.tap(rowAt: sections.index(ofSection: 1)).changes }
    let title = try sections.header(ofSection: 1).name
    let row = try sections.row(at: SectionPath(section: 1, row: 0))
    #expect(changes.insertedRows.count == 1)
    #expect(title == "B")
    #expect(row.id == "c")
  }
}
