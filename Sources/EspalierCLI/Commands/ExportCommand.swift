import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let exportFormat: Option = Option(
    name: "format", value: "F", offering: .words(ExportFormat.allCases.map(\.description)),
    help: "One of " + ExportFormat.allCases.map(\.description).joined(separator: ", "))
  fileprivate static let exportRoot: Option = Option(
    name: "root", value: "NODE", help: "Write only what is under this node")
  fileprivate static let state: Option = Option(name: "state", help: "Add the user's flags")
}

extension Command {
  static let export: Command = Command(
    name: "export", summary: "Write the tree to standard output, as CSV unless told otherwise",
    details:
      "csv, tsv, json, jsonl and opml import again with the same ids, names, order and data.",
    options: [.exportFormat, .exportRoot, .state],
    example: "espalier export --format opml --root Birds > birds.opml"
  ) { invocation in
    let arguments = invocation.arguments
    var writer = TreeWriter(
      format: try arguments.choice(.exportFormat, of: ExportFormat.allCases)
        ?? (arguments.has(.json) ? .jsonLines : .csv))
    let tree = try invocation.tree(.read)
    writer.root = try arguments.value(.exportRoot).map { try tree.resolve([$0])[0] }
    writer.user = arguments.has(.state) ? invocation.user : nil
    try writer.write(tree, to: invocation.output.write)
    try invocation.noteIfTreeIsEmpty()
    let lazyCount = try tree.statistics().lazyCount
    if lazyCount > 0 {
      Terminal.note(
        "the tree has \(counted(lazyCount, "lazy node")); an export holds only the children that are loaded, and doesn't mark them"
      )
    }
  }
}
