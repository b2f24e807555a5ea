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

struct LargeList: View {
  let model: OutlineModel
  @State private var shown = CGRect(x: 0, y: 0, width: 0, height: 1_000)

  var body: some View {
    let window = model.rows.window(from: shown.minY, to: shown.maxY, rowHeight: 32)
    ScrollView {
      VStack(alignment: .leading, spacing: 0) {
        ForEach(window.rows) { TreeRow(model: model, index: $0.index).frame(height: 32) }
      }
      .padding(.top, window.above)
      .padding(.bottom, window.below)
    }
    .onScrollGeometryChange(for: CGRect.self, of: \.visibleRect) { _, new in shown = new }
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
  var model: OutlineModel!  // Set before the view loads.
  private var count = 0
  override func viewDidLoad() {
    count = model.rows.count
    model.didChangeRows = { [weak self] in self?.animate($0) }
    super.viewDidLoad()
  }
  override func tableView(_: UITableView, numberOfRowsInSection: Int) -> Int { count }
  override func tableView(_ table: UITableView, cellForRowAt path: IndexPath) -> UITableViewCell {
    let cell = table.dequeueReusableCell(withIdentifier: "node", for: path)
    let row = model.rows[path.row]
    cell.textLabel?.text = (row.isLeaf ? "" : row.isExpanded ? "▾ " : "▸ ") + row.name
    cell.indentationLevel = row.level - 1
    return cell
  }
  override func tableView(_: UITableView, didSelectRowAt path: IndexPath) {
    model.toggle(model.rows[path.row].id)
  }
  func animate(_ changes: RowChanges) {
    let gone = changes.removed.joined()
    let new = changes.inserted.joined()
    guard tableView.window != nil, gone.dropFirst(500).isEmpty, new.dropFirst(500).isEmpty else {
      count = changes.count
      return tableView.reloadData()
    }
    tableView.performBatchUpdates {
      count = changes.count  // Until here, the table must be given the old count.
      tableView.deleteRows(at: gone.map { IndexPath(row: $0, section: 0) }, with: .automatic)
      tableView.insertRows(at: new.map { IndexPath(row: $0, section: 0) }, with: .automatic)
    }
    tableView.reconfigureRows(at: tableView.indexPathsForVisibleRows ?? [])
  }
}

@MainActor final class Sidebar: NSObject, NSOutlineViewDataSource, NSOutlineViewDelegate {
  final class Item: NSObject {
    var id: NodeID = ""
    var path: TreePath = []
    weak var parent: Item?
  }
  let model: OutlineModel
  let view: NSOutlineView
  private var items: [NodeID: Item] = [:]
  private var isMirroring = false

  init(_ model: OutlineModel, in view: NSOutlineView) {
    self.model = model
    self.view = view
    super.init()
    view.dataSource = self
    view.delegate = self
    model.didChangeRows = { [weak self] _ in self?.mirror() }
    mirror()
  }
  func mirror() {
    isMirroring = true
    defer { isMirroring = false }
    view.reloadData()
    var row = 0
    while let item = view.item(atRow: row) as? Item {
      if model[isExpanded: item.id] { view.expandItem(item) } else { view.collapseItem(item) }
      row += 1
    }
  }
  func outlineView(_: NSOutlineView, numberOfChildrenOfItem item: Any?) -> Int {
    model.childCount(at: (item as? Item)?.path ?? [])
  }
  func outlineView(_: NSOutlineView, child index: Int, ofItem parent: Any?) -> Any {
    let path = ((parent as? Item)?.path ?? []) + [index]
    guard let id = model.id(at: path) else { return Item() }
    let item = items[id] ?? Item()
    item.id = id
    item.path = path
    item.parent = parent as? Item
    items[id] = item
    return item
  }
  func outlineView(_: NSOutlineView, isItemExpandable item: Any) -> Bool {
    (item as? Item).flatMap { model.row(for: $0.id) }?.isLeaf == false
  }
  func outlineView(_: NSOutlineView, objectValueFor: NSTableColumn?, byItem item: Any?) -> Any? {
    (item as? Item).flatMap { model.row(for: $0.id) }?.name
  }
  func outlineViewItemWillExpand(_ note: Notification) { store(true, note) }
  func outlineViewItemWillCollapse(_ note: Notification) { store(false, note) }

  private func store(_ isOpen: Bool, _ note: Notification) {
    guard !isMirroring, let item = note.userInfo?["NSObject"] as? Item else { return }
    // The view also closes the branches inside one that closes, which the outline remembers.
    let ancestors = sequence(first: item, next: \.parent).dropFirst()
    if ancestors.allSatisfy({ model[isExpanded: $0.id] }) { model[isExpanded: item.id] = isOpen }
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

  @Test func theLargeListReadsOnlyWhatIsScrolledTo() throws {
    let tree = store.user(named: "ana").tree(named: "wide")
    var builder = TreeSource.Builder()
    for number in 0..<5_000 { try builder.add("\(number)", name: "Node \(number)") }
    try tree.import(builder.build())
    var read = 0
    let model = try OutlineModel(tree) { _ in
      read += 1
      return false
    }
    let view = LargeList(model: model)
    view.drawing.scroll?(CGRect(x: 0, y: 32 * 4_008, width: 300, height: 320))
    #expect(view.drawn.map(\.label) == (4_000..<4_026).map { "Node \($0)" })
    #expect(read < 1_000)
  }

  @Test func theControllerFollowsTapsAndEditsOnScreenAndOff() async throws {
    let controller = TreeController()
    controller.model = try OutlineModel(store.user(named: "ana").tree())
    controller.viewDidLoad()
    var lines: [String] {
      controller.tableView.cells.map { "\($0.indentationLevel) \($0.textLabel?.text ?? "")" }
    }
    controller.tableView(controller.tableView, didSelectRowAt: IndexPath(row: 1, section: 0))
    try await eventually { lines == ["0 ▸ A", "0 ▾ B", "1 c"] }
    controller.tableView.window = nil
    try store.user(named: "ana").tree().edit { try $0.add("d", at: .under("B")) }
    try await eventually { lines.last == "1 d" }
    #expect(!controller.model.hasError)
    #expect(controller.tableView.batchCount == 1)
  }

  @Test func theSidebarMirrorsTheOutlineBothWays() async throws {
    let view = NSOutlineView()
    let sidebar = Sidebar(try OutlineModel(store.user(named: "ana").tree()), in: view)
    try store.user(named: "ana").tree().outline().reveal("x")
    try await eventually { view.names == ["A", "a", "x", "b", "B"] }
    view.collapseItem(view.item(atRow: 0))
    await sidebar.model.settle()
    #expect(sidebar.model.rows.map(\.id) == ["A", "B"])
    view.expandItem(view.item(atRow: 0))
    try await eventually { view.names == ["A", "a", "x", "b", "B"] }
    withExtendedLifetime(sidebar) {}
  }

  @Test func anAccordionWithChecks() async throws {
    let model = try OutlineModel(store.user(named: "ana").tree())
    model.perform { try $0.updateSettings { $0.expansion = .accordion } }
    let id = model.rows[0].id
    let tap = try await model.perform { try $0.toggle(id) }.value
    model[isChecked: model.rows[1].id].toggle()
    await model.settle()
    #expect(tap.rowToScrollTo == 0)
    #expect(model.check(of: "A") == .mixed)
  }

  @Test func sections() async throws {
    let model = try OutlineModel(store.user(named: "ana").tree())
    let sections = try SectionedOutline(model.tree.outline())
    var signals = sections.outline.refreshSignals().makeAsyncIterator()
    model.toggle(try sections.header(ofSection: 1).id)
    await signals.next()
    let changes = try sections.update { try $0.refresh() }
    let row = try sections.row(at: SectionPath(section: 1, row: 0))
    #expect(changes.insertedRows.count == 1)
    #expect(row.id == "c")
  }

  @Test func anEditIsAwaited() async throws {
    let model = try OutlineModel(store.user(named: "ana").tree())
    let id = try await model.edit { try $0.add("Medlar") }.value
    model.indent([id])
    await model.settle()
    #expect(model.row(for: id)?.parent == "B")
  }
}
