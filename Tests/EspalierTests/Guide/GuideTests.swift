import Espalier
import Foundation
import TestSupport
import Testing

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
    tableView.layoutIfNeeded()  // The table must know the old count before it changes.
    do { animate(try action(outline)) } catch { report(error) }
  }
  func animate(_ changes: RowChanges) {
    let (gone, new) = (changes.removed.joined(), changes.inserted.joined())
    guard gone.dropFirst(500).isEmpty, new.dropFirst(500).isEmpty else {
      return tableView.reloadData()
    }
    tableView.performBatchUpdates {
      tableView.deleteRows(at: gone.map { IndexPath(row: $0, section: 0) }, with: .automatic)
      tableView.insertRows(at: new.map { IndexPath(row: $0, section: 0) }, with: .automatic)
    }
    tableView.reconfigureRows(at: tableView.indexPathsForVisibleRows ?? [])
  }
}

struct FolderProvider: ChildProvider {
  func children(for request: ChildRequest) async throws -> ChildPage {
    let folder = URL(filePath: request.parent.id.text)
    let entries = try FileManager.default.contentsOfDirectory(
      at: folder, includingPropertiesForKeys: nil)
    return ChildPage(
      children: entries.sorted { $0.path < $1.path }.map {
        ChildPage.Child(
          id: NodeID($0.path), name: $0.lastPathComponent, isLazy: $0.hasDirectoryPath)
      })
  }
}

/// The code in docs/table-views.md is the code in this file.
@MainActor @Suite(.timeLimit(.minutes(2)))
struct GuideTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  @Test func everyBlockOfTheGuideIsCompiledHere() throws {
    func squeezed(_ text: String) -> String { text.filter { !$0.isWhitespace } }
    let guide = try String(
      contentsOf: Sandbox.projectRoot.appending(path: "docs/table-views.md"), encoding: .utf8)
    let compiled = squeezed(try String(contentsOfFile: #filePath, encoding: .utf8))
    let blocks = guide.components(separatedBy: "```swift").dropFirst().map {
      $0.components(separatedBy: "```")[0]
    }
    #expect(blocks.count == 5)
    for block in blocks { #expect(compiled.contains(squeezed(block)), "\(block)") }
  }

  @Test func theControllerFollowsTapsAndEdits() async throws {
    let tree = try sandbox.tree("A(a), B")
    let controller = TreeController()
    controller.outline = try tree.outline()
    controller.viewDidLoad()
    var lines: [String] {
      controller.tableView.cells.map { "\($0.indentationLevel) \($0.textLabel?.text ?? "")" }
    }
    controller.tableView(controller.tableView, didSelectRowAt: IndexPath(row: 0, section: 0))
    #expect(lines == ["0 ▾ A", "1 a", "0 B"])
    try tree.edit { try $0.add("b", at: .under("B")) }
    while lines.last != "0 ▸ B" { try await Task.sleep(for: .milliseconds(5)) }
    #expect(controller.reported.isEmpty)
  }

  @Test func anAccordionWithChecks() throws {
    let outline = try sandbox.tree("A(a), B(b)").outline()
    var opened: [NodeID] = []
    try outline.updateSettings { $0.expansion = .accordion }
    outline.willExpand = { id in opened.append(id) }

    let tap = try outline.tap(rowAt: 0)
    let row = try outline.row(at: 1)
    let changes = try row.check == .on ? outline.deselect([row.id]) : outline.select([row.id])
    #expect(opened == ["A"] && tap.rowToScrollTo == 0 && changes.updated == [0..<2])
  }

  @Test func sections() throws {
    let tree = try sandbox.tree("A(a), B(b)")
    let sections = try SectionedOutline(tree.outline())
    let changes = try sections.update { try $0.tap(rowAt: sections.index(ofSection: 1)).changes }
    let title = try sections.header(ofSection: 1).name
    let row = try sections.row(at: SectionPath(section: 1, row: 0))
    #expect(changes.insertedRows.count == 1 && title == "B" && row.id == "b")
  }

  @Test func lazyFolders() async throws {
    let (store, folder) = (try sandbox.store(), Sandbox.projectRoot.appending(path: "docs").path)
    let tree = store.tree(named: "files", childProvider: FolderProvider())
    try tree.edit { try $0.add("Documents", id: NodeID(folder), isLazy: true) }
    try await tree.loadChildren(of: NodeID(folder))
    try await tree.loadChildren(of: NodeID(folder + "/examples"))
    #expect(try tree.node(NodeID(folder + "/examples/orchard.csv"))?.level == 3)
  }
}
