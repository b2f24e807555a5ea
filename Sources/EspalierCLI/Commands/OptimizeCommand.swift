import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let drop: Option = Option(name: "drop", help: "Remove the indexes instead")
}

extension Command {
  static let optimize: Command = Command(
    name: "optimize", summary: "Build indexes that find nodes by name and by text without a scan",
    details: "Later edits and imports keep them right. Every answer is the same without them.",
    options: [.drop], example: "espalier optimize && espalier find sapiens"
  ) { invocation in
    let tree = try invocation.tree(.write).nodes
    guard !invocation.arguments.has(.drop) else { return try tree.dropIndexes() }
    try ProgressBar.run("Indexing") { try tree.buildIndexes(progress: $0) }
    try invocation.noteIfTreeIsEmpty()
  }
}
