// Uses all of the released `Espalier`, with that import alone. It is compiled, and never run.
import Espalier

func has<Value>(_ type: Value.Type, _ values: Value...) {}
func areValues(_ types: any (Hashable & Sendable).Type...) {}

struct Provider: Espalier.ChildProvider {
  func children(for request: Espalier.ChildRequest) async throws -> Espalier.ChildPage {
    has(String?.self, request.tree, request.pageToken, request.parent.name)
    var child = Espalier.ChildPage.Child(id: "a", name: "A", data: nil, isLazy: true)
    (child.id, child.name, child.data, child.isLazy) = ("b", "B", "{}", false)
    var page = ChildPage(children: [.init(id: "c", name: "C")], nextPageToken: "2")
    (page.children, page.nextPageToken) = (ChildPage(children: [child]).children, nil)
    return page
  }
}

struct Transport: Espalier.SyncTransport {
  func response(to request: Espalier.SyncRequest) async throws -> Espalier.SyncResponse {
    throw Espalier.EspalierError(.unreachable, request.user, retryAfter: .seconds(1))
  }
}

extension Espalier.NodeID {
  var isShort: Bool { text.count < 3 }
}

func values(node: Espalier.Node, row: Espalier.Row, error: EspalierError) {
  areValues(
    NodeID.self, Node.self, Row.self, Row.Check.self, Row.LoadState.self, RowChanges.self,
    ToggleResult.self, ToggleResult.Effect.self, OutlineSettings.self, ExpansionPolicy.self,
    SelectionMode.self, SectionPath.self, SectionChanges.self, SectionChanges.Rows.self,
    ChildRequest.self, ChildPage.self, ChildPage.Child.self, Tree.Statistics.self, Store.Fault.self,
    ImportSummary.self, ImportOptions.Mode.self, TreeEditor.Place.self, Change.self,
    SyncRequest.self, SyncResponse.self, SyncSummary.self, LogPosition.self, EspalierError.Code.self
  )
  has((any Codable.Type).self, NodeID.self, Change.self, SyncRequest.self, SyncResponse.self)
  has((any Identifiable<NodeID>).self, node, row)
  has(NodeID?.self, NodeID("a"), "a", "a\(1)", NodeID(stringLiteral: "a"), node.parent, row.parent)
  has(
    Node.self, Node(id: "a", name: "A"),
    Node(
      id: "a", name: "A", parent: nil, level: 1, childCount: 0, descendantCount: 0, data: nil,
      isLazy: false))
  has(ChildRequest.self, .init(parent: node), .init(tree: "t", parent: node, pageToken: nil))
  has(
    Int.self, node.level, node.childCount, node.descendantCount, row.index, row.level,
    row.childCount)
  has(
    String?.self, node.name, node.data, row.name, row.data, node.id.description, row.check.rawValue)
  has(Bool.self, node.isLazy, row.isLeaf, row.isExpanded, node.id == row.id, node.id.isShort)
  switch row.check {
  case .off, .on, .mixed: has(Row.Check?.self, Row.Check(rawValue: "on"))
  }
  switch row.loadState {
  case .loaded, .unloaded, .loading, .failed: break
  }
  has(
    Int.self, Espalier.Limits.depth, Limits.idBytes, Limits.nameBytes, Limits.dataBytes,
    Limits.dataDepth)
  has(
    Espalier.EspalierError.Code.self, error.code, .storeNotFound, .notAStore, .newerFormat,
    .damaged,
    .readOnly, .busy, .storage, .nodeNotFound, .duplicateID, .missingParent, .cycle, .treeNotEmpty,
    .hasChildren, .limitExceeded, .invalidInput, .outlineExpired, .nameNotFound, .notAllowed,
    .unreachable, .unauthorized, .batchTooLarge, .quotaExceeded)
  has(String.self, error.description, error.code.description)
  has(Duration?.self, error.retryAfter, EspalierError(.busy, "").retryAfter)
}

func store(request: SyncRequest) async throws {
  var options = Espalier.Store.Options()
  (options.createsIfMissing, options.isReadOnly, options.syncBatchSize) = (true, false, 1)
  (options.busyTimeout, options.clock) = (.zero, { Int64(0) })
  let (store, other) = try (Espalier.Store(path: "a"), Store(path: "b", options: options))
  has(Espalier.Tree.self, store.tree(), store.tree(named: "t", childProvider: Provider()))
  try has([String].self, store.treeNames(), store.userNames())
  try has(
    Void.self, store.removeTree(named: "t"), store.removeUser(named: "u"), store.repair(),
    store.backUp(to: "c"))
  for fault: Espalier.Store.Fault in try store.check() where fault.isRepairable {
    print(fault.description)
  }
  var changes: [Espalier.Change] = []
  let end: Espalier.LogPosition = try store.forEachChange { changes.append($0) }
  try store.forEachChange(user: "u", since: end.didRestart ? nil : end.cursor) { _ in }
  let summary: Espalier.SyncSummary = try store.apply(changes)
  has(Int.self, summary.sent, summary.received, summary.receivedWithoutNode)
  has(Duration.self, summary.clockLead)
  try store.apply(changes, user: "u")
  try store.sync(with: other)
  try store.sync(user: "u", with: other)
  try await store.sync(through: Transport(), peer: "p")
  try await store.sync(user: "u", through: other, peer: "p")
  has(SyncResponse.self, try await store.response(to: request))
}

func importing(tree: Tree) throws {
  var builder = Espalier.TreeSource.Builder()
  try builder.add("a", name: "A")
  try builder.add(
    "b", under: "a", name: "B", data: nil, isLazy: true, isExpanded: true, isSelected: true, line: 2
  )
  let source: Espalier.TreeSource = try builder.build()
  has(TreeSource.self, try TreeSource.Builder().build(adoptingOrphans: true))
  var options = Espalier.ImportOptions()
  has(ImportOptions.Mode.self, .fill, .replace, .under("a"))
  (options.mode, options.user, options.expandsAll, options.isDryRun) = (.fill, "u", true, true)
  try tree.import(source, options: options) { has(Double.self, $0) }
  let summary: Espalier.ImportSummary = try tree.import(source)
  has(Int.self, summary.added, summary.removed, summary.changed)
  for figures: Espalier.Tree.Statistics in [source.statistics, try tree.statistics()] {
    has(
      Int.self, figures.nodeCount, figures.topNodeCount, figures.leafCount, figures.depth,
      figures.lazyCount)
  }
}

func editing(tree: Tree) async throws {
  has(TreeEditor.Place.self, .top, .under(nil), .first(under: "a"), .before("a"), .after("a"))
  has(NodeID.self, try tree.edit { try $0.add("A") })
  try tree.edit(user: "u") { (editor: inout Espalier.TreeEditor) in
    try editor.add("B", id: "b", at: .top, data: nil, isLazy: true)
    has(Node?.self, try editor.node("b"))
    try editor.rename("b", to: "C")
    try editor.setData(of: "b", to: nil)
    try editor.move("b", to: .top)
    try editor.remove("b")
    try editor.remove("a", recursively: true)
  }
  try await tree.loadChildren(of: "a")
  tree.cancelLoading(of: "a")
  has((any Error)?.self, tree.loadError(of: "a"))
  try tree.setBookmark(tree.bookmark())
  try tree.setBookmark(tree.bookmark(user: tree.name), user: "u")
}

func queries(tree: Tree) throws {
  try has(
    [Node].self, tree.nodes(tree.resolve(["a"])), tree.ancestors(of: "a"), tree.children(of: nil),
    tree.descendants(of: nil), tree.descendants(of: "a", maxDepth: 1, leavesOnly: true),
    tree.nodes(matching: "a"), tree.nodes(matching: "a", under: "a", limit: 1))
  try has(
    Node?.self, tree.node("a"), tree.commonAncestor(of: ["a"]),
    tree.nextNode(matching: "a", from: nil),
    tree.nextNode(matching: "a", from: "a", includingStart: true, backwards: true, under: nil))
  try has(
    Int.self, tree.descendantCount(of: nil),
    tree.descendantCount(of: "a", maxDepth: 1, leavesOnly: true))
  try tree.forEachLineage(of: ["a"]) { (_: NodeID, _: [Node]) in }
  try tree.forEachDescendant(of: nil) { (_: Node) in }
  try tree.forEachDescendant(of: "a", maxDepth: 1, leavesOnly: true) { _ in }
  try tree.forEachNode(matching: "a") { (_: Node) in }
  try tree.forEachNode(matching: "a", under: "a", limit: 1) { _ in }
  for filter: Espalier.TreeFilter in try [
    tree.makeFilter(matching: "a"), tree.makeFilter(matching: "a", under: "a"),
  ] {
    let outline = try tree.outline()
    has(
      Int?.self, filter.count, filter.matchCount, filter.firstMatchIndex,
      try outline.index(of: "a", filter: filter))
    has([Row].self, try outline.rows(in: 0..., filter: filter))
    try outline.forEachRow(in: ..<9, filter: filter) { (_: Row) in }
  }
}

func outline(tree: Tree) throws {
  let outline: Espalier.Outline = try tree.outline(user: "u", root: "a")
  (outline.willExpand, outline.willCollapse) = ({ (_: NodeID) in }, nil)
  has(NodeID?.self, outline.root, try outline.id(at: [0]))
  has(Tree.self, outline.tree)
  has(AsyncStream<Void>.self, outline.refreshSignals())
  let path: Espalier.TreePath = try outline.path(ofRowAt: 0)
  try has(
    Int?.self, outline.count, outline.index(of: "a"), outline.index(nearest: "a"),
    outline.index(at: path),
    outline.childCount(at: path), outline.selectedCount(), outline.selectedCount(topmost: true))
  try has([Row].self, [outline.row(at: 0)], outline.rows(in: 0..<9))
  try has(
    [Node].self, outline.ancestors(of: "a"), outline.selectedNodes(),
    outline.selectedNodes(topmost: true))
  try has(Bool.self, outline.isExpanded(at: path), outline.check(of: "a") == .on)
  try outline.forEachRow(in: 0...9) { (_: Row) in }
  try outline.forEachSelectedNode { (_: Node) in }
  try outline.forEachSelectedNode(topmost: true) { _ in }
  try has(
    Espalier.RowChanges.self, outline.refresh(), outline.expand(["a"]),
    outline.expand(["a"], recursively: true),
    outline.collapse(["a"]), outline.collapse(["a"], recursively: true), outline.expand(at: path),
    outline.expand(at: path, recursively: true), outline.collapse(at: path),
    outline.collapse(at: path, recursively: true),
    outline.reveal("a"), outline.expandAll(), outline.collapseAll(), outline.expand(toLevel: 2),
    outline.select(["a"]), outline.select(["a"], recursively: true), outline.deselect(["a"]),
    outline.deselect(["a"], recursively: true), outline.selectAll(), outline.deselectAll())
  try outline.updateSettings { (settings: inout Espalier.OutlineSettings) in
    (settings.expansion, settings.selection, settings.maxLevel) = (
      .forget, .single, outline.settings.maxLevel
    )
  }
  has([Espalier.ExpansionPolicy].self, ExpansionPolicy.allCases, [.remember, .forget, .accordion])
  has([Espalier.SelectionMode].self, SelectionMode.allCases, [.cascade, .multiple, .single])
  has(String.self, ExpansionPolicy.forget.description, SelectionMode.single.description)
  for result: Espalier.ToggleResult in try [outline.toggle("a"), outline.tap(rowAt: 0)] {
    has([Range<Int>].self, result.changes.removed, result.changes.inserted, result.changes.updated)
    has(Int?.self, result.changes.count, result.rowToScrollTo)
    switch result.effect {
    case .expanded, .collapsed, .activated: has(Bool.self, result.changes.isEmpty, result.id == "a")
    }
  }
}

func sections(outline: Outline) throws {
  let sections = try Espalier.SectionedOutline(outline)
  let path = Espalier.SectionPath(section: 0, row: 0)
  try has(Row.self, sections.header(ofSection: path.section), sections.row(at: path))
  try has(
    Int?.self, path.row, sections.sectionCount, sections.rowCount(inSection: 0),
    sections.index(ofSection: 0),
    sections.index(at: path), sections.location(ofRowAt: 0)?.section,
    sections.location(ofRowAt: 0)?.row, sections.outline.count)
  let changes: Espalier.SectionChanges = try sections.update { try $0.refresh() }
  has([Int].self, changes.removedSections, changes.insertedSections, changes.updatedSections)
  for rows in changes.removedRows + changes.insertedRows + changes.updatedRows {
    has(Bool.self, rows.rows.contains(rows.section))
  }
}
