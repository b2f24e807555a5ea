import Espalier
import EspalierFormats
import EspalierHTTP
import EspalierKit
import Foundation
import Testing

struct FolderProvider: ChildProvider {
  let folder: URL

  func children(for request: ChildRequest) async throws -> ChildPage {
    let prefix = request.parentID.map { "\($0)/" } ?? ""
    let entries = try FileManager.default.contentsOfDirectory(
      at: folder.appending(path: prefix), includingPropertiesForKeys: nil)
    return ChildPage(
      children: entries.sorted { $0.path < $1.path }.map {
        let name = $0.lastPathComponent
        return ChildPage.Child(id: NodeID(prefix + name), name: name, isLazy: $0.hasDirectoryPath)
      })
  }
}

struct MyTransport: LiveSyncTransport {
  let post: @Sendable (_ route: String, _ body: Data) async throws -> Data

  func response(to request: SyncRequest) async throws -> SyncResponse {
    let reply = try await post("sync", JSONEncoder().encode(request))
    return try JSONDecoder().decode(SyncResponse.self, from: reply)
  }

  func waitForChanges(user: String, after cursor: String) async throws -> String? {
    String(data: try await post("wait", Data(cursor.utf8)), encoding: .utf8)
  }
}

extension MyTransport: TreeSyncTransport {
  func response(to request: TreeRequest) async throws -> TreeResponse {
    let reply = try await post("trees", JSONEncoder().encode(request))
    return try JSONDecoder().decode(TreeResponse.self, from: reply)
  }
}

/// It needs a hub, so it is only compiled.
func shareThroughAHub(_ ana: UserStore, _ bo: UserStore, hub: HubClient, bosHub: HubClient)
  async throws -> Bool
{
  try await ana.sync(with: hub)
  try await ana.tree().setRole(.writer, of: "bo", on: hub)

  // On Bo's device
  let shared = bo.tree(named: "ana/main")
  try await shared.join(from: bosHub)
  let canEdit = try shared.role() != .reader
  return canEdit
}

/// It needs a hub, so it is only compiled.
func syncWithAHub(_ ana: UserStore, url: URL, token: String) async throws {
  let hub = try HubClient(url: url, token: token)
  try await ana.sync(with: hub)

  // Until the task is cancelled
  try await ana.keepInSync(with: hub) { event in print(event.result) }
}

@Suite(.timeLimit(.minutes(3)))
struct LibrarySamples {
  let storePath: StorePath
  let orchard = documents.appending(path: "examples/orchard.csv").path

  init() throws {
    storePath = try StorePath()
  }

  func fruit() throws -> UserTree {
    let tree = try Store.temporary().user(named: "ana").tree()
    try tree.import(SourceReader().read(path: orchard).source)
    return tree
  }

  @Test func theReadme() throws {
    let path = storePath.text
    let store = try Store(path: path)
    let tree = store.user(named: "ana").tree()
    if try tree.nodes.statistics().nodeCount == 0 {
      try tree.import(SourceReader().read(path: orchard).source)
    }

    let outline = try tree.outline()
    let changes = try outline.toggle("pome").changes  // inserted: [1..<4]
    try outline.select(["apple"])  // ticks all that is under it
    for row in try outline.rows(in: 0..<50) {
      print(row.level, row.name, row.isLeaf, row.check)
    }

    try tree.edit { try $0.add("Medlar", id: "medlar", at: .under("pome")) }
    let more = try outline.refresh()  // inserted: [4..<5]
    #expect(changes.inserted == [1..<4])
    #expect(outline.count == 7)
    #expect(more.inserted == [4..<5])

    let phone = try Store.temporary()
    try tree.startSyncing()
    let ana = phone.user(named: "ana")
    try ana.tree().join(from: store)  // fetches the nodes, once
    try ana.sync(with: store)  // exchanges edits, and what is open and ticked
    #expect(try ana.tree().outline().rows(in: 0...) == outline.rows(in: 0...))
  }

  @Test func gettingStarted() throws {
    let path = storePath.text
    let store = try Store(path: path)
    let tree = store.user(named: "ana").tree(named: "fruit")
    var builder = TreeSource.Builder(exactIDs: true)
    try builder.add("apple", name: "Apples")
    try builder.add("cox", under: "apple", name: "Cox", data: #"{"harvest":"September"}"#)
    try builder.add("pear", name: "Pears")
    var options = ImportOptions()
    options.mode = .replace
    try tree.import(builder.build(), options: options)
    let outline = try tree.outline()
    let changes = try outline.expand(["apple"])  // inserted: [1..<2]
    let names = try outline.rows(in: 0..<50).map(\.name)  // Apples, Cox, Pears
    #expect(changes.inserted == [1..<2])
    #expect(names == ["Apples", "Cox", "Pears"])
  }

  @Test func editing() async throws {
    let tree = try fruit()
    let outline = try tree.outline()
    let revision = try tree.nodes.revision()
    try tree.edit { editor in
      let id = try editor.add("Berries", at: .before("stone"))
      try editor.move("fig", to: .at(0, under: id))
      try editor.remove("other")
      try editor.sortChildren(of: "apple")
    }
    let undo = try tree.undoableEdit { try $0.remove("pear", recursively: true) }.undo
    let redo = try tree.undo(undo)
    try outline.refresh()
    let place = try outline.place(forDropAt: 2, level: 2, dragging: "quince")
    try tree.edit { try $0.move("quince", to: place) }
    #expect(!redo.isEmpty)
    #expect(try tree.nodes.ancestors(of: "quince").map(\.name) == ["Berries"])
    let (stale, sink) = AsyncStream<NodeID?>.makeStream()
    @Sendable func reindex(_ id: NodeID?) { sink.yield(id) }
    let indexing = Task {
      for try await batch in try tree.nodes.nodeFeed(after: revision) {
        for change in batch.changes { reindex(change.id) }
      }
    }
    #expect(await stale.contains("other"))
    indexing.cancel()
  }

  @Test func rules() throws {
    let tree = try fruit()
    let outline = try tree.outline()
    try outline.select(["pome"])
    try outline.deselect(["quince"])
    let body = try JSONEncoder().encode(tree.selectionRules())
    #expect(
      try JSONDecoder().decode([SelectionRule].self, from: body).first
        == SelectionRule(id: "pome", reach: .below, isSelected: true))
  }

  @Test func lazyFolders() async throws {
    let ana = try Store.temporary().user(named: "ana")

    let provider = FolderProvider(folder: documents)
    let tree = ana.tree(named: "files", childProvider: provider, loadsTopNodes: true)
    try await tree.nodes.reloadChildren(of: nil, recursively: true)
    try await tree.nodes.loadChildren(of: "examples")
    #expect(try tree.nodes.node("examples/orchard.csv")?.level == 2)
  }

  @Test func stateAlone() throws {
    let store = try Store.temporary()
    let state = store.user(named: "ana").tree(named: "mail").state
    try state.setExpanded(true, for: "inbox", under: ["work"])
    try state.setSelected(true, for: "work", under: [])
    let isTicked = try state.isSelected("inbox", under: ["work"])  // true
    #expect(isTicked)
  }

  @Test func aPhone() async throws {
    let store = try Store.temporary()
    let server = try Store.temporary()
    let ana = store.user(named: "ana")
    func sceneDidEnter(_ phase: ScenePhase) throws {
      try phase == .background ? store.suspend() : store.resume()
    }
    try sceneDidEnter(.background)
    try sceneDidEnter(.active)
    try ana.tree().setSyncedFlags(.selected)
    let sceneID = "2"
    let second = store.user(named: "ana/window \(sceneID)").tree()
    try second.state.setAllExpanded(true)
    #expect(try !ana.tree().state.isExpanded("A", under: []))
    let transport = MyTransport { route, body in
      guard route != "trees" else {
        return try await JSONEncoder().encode(
          server.response(to: JSONDecoder().decode(TreeRequest.self, from: body)))
      }
      guard route == "wait" else {
        return try await JSONEncoder().encode(
          server.response(to: JSONDecoder().decode(SyncRequest.self, from: body)))
      }
      return try await Data(
        (server.waitForChanges(user: "ana", after: String(decoding: body, as: UTF8.self)) ?? "")
          .utf8)
    }
    let link = Task {
      try await ana.sync(through: transport, peer: "my server")

      // Until the task is cancelled
      try await ana.keepInSync(through: transport, peer: "my server")
    }
    try server.user(named: "ana").tree().state.setAllSelected(true)
    try await eventually { try ana.tree().state.isSelected("A", under: []) }
    link.cancel()
  }

  @Test func syncedTrees() async throws {
    let laptop = try Store.temporary()
    let phone = try Store.temporary()
    try laptop.user(named: "ana").tree().import(SourceReader().read(path: orchard).source)
    let tree = laptop.user(named: "ana").tree()
    let origin = try tree.startSyncing()
    let transport = MyTransport { route, body in
      guard route == "trees" else {
        return try await JSONEncoder().encode(
          laptop.response(to: JSONDecoder().decode(SyncRequest.self, from: body)))
      }
      return try await JSONEncoder().encode(
        laptop.response(to: JSONDecoder().decode(TreeRequest.self, from: body)))
    }
    @Sendable func showProgress(_ fraction: Double) {}
    func showWarning(_ text: String) { Issue.record("\(text)") }
    let ana = phone.user(named: "ana")
    try await ana.tree().join(through: transport, peer: "my server") { fraction in
      showProgress(fraction)
    }
    #expect(try phone.user(named: "ana").tree().nodes.origin() == origin)

    try tree.edit { try $0.rename("cox", to: "Cox") }
    try await Task.sleep(for: .milliseconds(20))
    try ana.tree().edit { try $0.rename("cox", to: "Pippin") }
    let summary = try await ana.sync(through: transport, peer: "my server")
    for entry in summary.trees {
      if let refusal = entry.refusal { showWarning("\(entry.tree): \(refusal)") }
    }
    #expect(try tree.nodes.node("cox")?.name == "Pippin")
    for conflict in try tree.nodes.conflicts() where conflict.field == "name" {
      try tree.edit { try $0.rename(conflict.node, to: conflict.value ?? "") }
      try tree.nodes.clearConflicts(of: conflict.node)
    }
    #expect(try tree.nodes.node("cox")?.name == "Cox")
    #expect(try tree.nodes.conflicts().isEmpty)
  }

  @Test func aRestore() throws {
    let path = storePath.text
    let backupPath = path + ".backup"
    let store = try Store(path: path)
    try store.backUp(to: backupPath)
    try store.user(named: "ana").tree().edit { try $0.add("Late") }
    try store.close()
    try Store.restore(from: backupPath, to: path)
    #expect(try Store(path: path).treeNames().isEmpty)
  }

  @Test func aRemedy() throws {
    let store = try Store.temporary()
    let peer = try Store.temporary()
    let notes = store.user(named: "ana").tree(named: "notes")
    try notes.startSyncing()
    try peer.user(named: "ana").tree(named: "notes").startSyncing()
    try store.user(named: "ana").sync(with: peer)
    try notes.edit { try $0.add("Unsent") }
    var questions: [String] = []
    func confirm(_ question: String) -> Bool {
      questions.append(question)
      return true
    }
    do {
      try store.removeTree(named: "notes")
    } catch let error as EspalierError where error.remedies.contains(.force) {
      if confirm(error.description) { try store.removeTree(named: "notes", force: true) }
    }
    #expect(questions.count == 1)
    #expect(try store.treeNames().isEmpty)
  }

  @Test func questions() throws {
    let tree = try Store.temporary().user(named: "ana").tree()
    try tree.import(
      SourceReader().read(path: documents.path + "/examples/accounts.csv").source)
    var large: [String] = []
    var lines: [String] = []
    let query = NodeQuery(under: "4000", where: [DataCondition("balance", .atLeast, "1000")])
    try tree.nodes.forEachNode(query) { large.append($0.name) }
    try tree.nodes.forEachSum(of: "balance", under: "4000", maxDepth: 1) { item in
      lines.append("\(item.node.name): \(item.sum.text(decimals: 2))")
    }
    #expect(large == ["Young trees", "Pruning", "Picking", "Wages"])
    #expect(lines == ["Expenses: 13246.55", "Orchard: 2475.55", "Wages: 8370.80", "Café: 2400.20"])
  }

  @Test func sumsSideBySide() throws {
    let tree = try Store.temporary().user(named: "ana").tree()
    try tree.edit { try $0.add("Rent", at: .under(nil), data: #"{"budget":900,"spent":750}"#) }
    var lines: [String] = []
    try tree.nodes.forEachSum(of: ["budget", "spent"], largest: 5) { item in
      lines.append("\(item.node.name): \(item.sums[1]) of \(item.sums[0])")
    }
    #expect(lines == ["Rent: 750 of 900"])
  }

  @Test func aChoiceOfReadings() throws {
    let tree = try Store.temporary().user(named: "ana").tree()
    let places = documents.path + "/examples/formats/padded.csv"
    let candidates = try SourceReader().candidates(path: places)
    let labels = candidates.map(\.shape)  // or draw each one's firstNodes
    try tree.import(candidates[0].reader.read(path: places).source)

    let edition = try SourceReader().read(path: places, replacing: tree.nodes)
    #expect(labels.count > 1)
    #expect(edition.shape == labels[0])
  }

  @Test func filesAndData() throws {
    let tree = try Store.temporary().user(named: "ana").tree()
    var reader = SourceReader()  // finds out whatever is left unset
    reader.nameColumn = "name"
    let reading = try reader.read(path: orchard)
    try tree.import(reading.source)
    var file = Data()
    try TreeWriter(format: .opml).write(tree) { bytes in file.append(contentsOf: bytes) }
    struct Fruit: Codable { var harvest: String }
    try tree.edit { try $0.setData(of: "cox", encoding: Fruit(harvest: "October")) }
    let fruit = try tree.node("cox")?.decodedData(as: Fruit.self)
    #expect(file.starts(with: "<?xml".utf8))
    #expect(fruit?.harvest == "October")
  }
}
