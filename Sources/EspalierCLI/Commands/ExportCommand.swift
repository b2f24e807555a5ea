import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let exportFormat: Option = Option(
    name: "format", value: "F", offering: .words(ExportFormat.allCases.map(\.description)),
    help: "One of " + ExportFormat.allCases.map(\.description).joined(separator: ", "))
  fileprivate static let exportRoot: Option = Option(
    name: "root", value: "NODE", help: "Write only what is under this node")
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
      svg is a drawing, and html a page that folds and searches.
      """,
    options: [.exportFormat, .exportRoot, .view, .only, .depth, .state],
    example: "espalier export --format opml --root Birds > birds.opml"
  ) { invocation in
    let arguments = invocation.arguments
    var writer = TreeWriter(
      format: try arguments.choice(.exportFormat, of: ExportFormat.allCases)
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
    writer.user = arguments.has(.state) || writer.format == .html ? invocation.user : nil
    writer.view = arguments.value(.view).map { ($0, invocation.user) }
    try writer.write(tree, to: invocation.output.write)
    try invocation.noteIfTreeIsEmpty()
    if only == "selected",
      try tree.outline(root: writer.root, view: writer.view?.name).selectedCount() == 0
    {
      Terminal.note(
        "the user \(quoted(invocation.user)) has selected nothing\(writer.root == nil ? "" : " under that node")"
      )
    }
    try tree.nodes.noteLazyNodes(
      "an export holds only the children that are loaded"
        + (ExportFormat.lossless.contains(writer.format)
          ? "" : ", and this format doesn't mark them"))
  }
}
