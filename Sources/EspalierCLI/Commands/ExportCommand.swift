import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let exportFormat: Option = Option(
    name: "format", value: "F", offering: .words(ExportFormat.allCases.map(\.description)),
    help: "One of " + ExportFormat.allCases.map(\.description).joined(separator: ", "))
  fileprivate static let exportRoot: Option = Option(
    name: "root", value: "NODE", help: "Write only what is under this node")
  fileprivate static let withRoot: Option = Option(
    name: "with-root", help: "Write the node that --root names too")
  fileprivate static let listedNodes: Option = Option(
    name: "nodes", value: "FILE", offering: .files,
    help: "Write only the nodes in this list or table, with their ancestors; - is standard input")
  fileprivate static let only: Option = Option(
    name: "only", value: "PART", offering: .words(["visible", "selected"]),
    help: "visible rows, or selected nodes with their ancestors")
  fileprivate static let state: Option = Option(name: "state", help: "Add the user's flags")
}

extension Command {
  static let export: Command = Command(
    name: "export", summary: "Write the tree to standard output, as CSV unless told otherwise",
    details:
      """
      csv, tsv, json, jsonl and opml import again with the same ids, names, order, data and lazy nodes.
      xlsx is a workbook, svg a drawing, and html a page that folds and searches.
      """,
    options: [.exportFormat, .exportRoot, .withRoot, .view, .only, .depth, .state, .listedNodes]
      + Option.ofTable + [.keepGoing],
    example: "espalier export --format opml --root Birds > birds.opml"
  ) { invocation in
    let arguments = invocation.arguments
    if !arguments.has(.exportRoot) {
      try arguments.refuse([.withRoot], because: "it has no --root")
    }
    if arguments.has(.listedNodes) {
      try arguments.refuse([.only, .view], because: "--nodes says what to write")
    } else {
      try arguments.refuse(Option.ofTable + [.keepGoing], because: "it has no --nodes")
    }
    var writer = try invocation.writer(
      of: try arguments.choice(.exportFormat, of: ExportFormat.allCases)
        ?? (arguments.has(.json) ? .jsonLines : .csv))
    let only = try arguments.choice(.only, of: ["visible", "selected"])
    writer.part =
      only == nil
      ? .all : only == "visible" ? .visible(to: invocation.user) : .selected(by: invocation.user)
    writer.maxDepth = try arguments.number(.depth, atLeast: 1) ?? .max
    // An empty file would pass for a copy, even of a tree that has been removed.
    let store = try invocation.store(.read)
    try invocation.refuseMissingTree(in: store)
    let tree = invocation.tree(in: store)
    writer.root = try arguments.value(.exportRoot).map { try tree.nodes.resolve([$0])[0] }
    writer.includesRoot = arguments.has(.withRoot)
    let batch = Batch(invocation)
    if let path = arguments.value(.listedNodes) {
      writer.part = .nodes(
        try invocation.nodes(listedAt: path, under: writer.root, in: tree.nodes, batch: batch))
    }
    writer.user = arguments.has(.state) || writer.format == .html ? invocation.user : nil
    writer.view = arguments.value(.view).map { ($0, invocation.user) }
    try writer.write(tree, to: invocation.output.write)
    try invocation.noteIfTreeIsEmpty()
    if let root = writer.root, !writer.includesRoot, try tree.node(root)?.childCount == 0 {
      Terminal.note("nothing is under \(quoted(root)); --with-root writes the node itself")
    }
    if only == "selected",
      try tree.outline(root: writer.root, view: writer.view?.name).selectedCount() == 0
    {
      Terminal.note(
        "the user \(quoted(invocation.user)) has selected nothing\(writer.root == nil ? "" : " under that node")"
      )
    }
    try tree.nodes.noteLazyNodes(
      "an export holds only the children that are loaded"
        + ((ExportFormat.lossless + [.xlsx]).contains(writer.format)
          ? "" : ", and this format doesn't mark them"))
    try batch.finish()
  }
}

extension Invocation {
  /// The nodes that a list or a table refers to. It refuses one that has none, whose export would be empty.
  fileprivate func nodes(listedAt path: String, under root: NodeID?, in tree: Tree, batch: Batch)
    throws -> [NodeID]
  {
    let table = try table(at: path, referringTo: tree)
    try table.requireKnownColumn()
    var ids: [NodeID] = []
    for row in try table.resolve(in: tree).rows where !row.reference.isEmpty {
      do { ids.append(try row.node.get()) } catch { try batch.miss(error) }
    }
    var outside: [String] = []
    if let root {
      try tree.forEachLineage(of: ids) { id, ancestors in
        if id != root, !ancestors.contains(where: { $0.id == root }) { outside.append(id.text) }
      }
    }
    let place = root.map { " under \(quoted($0))" } ?? ""
    guard ids.count > outside.count else { throw Failure("\(table.name) lists no nodes\(place)") }
    if !outside.isEmpty { Terminal.note("left out what is not\(place): \(listed(outside))") }
    return ids
  }
}
