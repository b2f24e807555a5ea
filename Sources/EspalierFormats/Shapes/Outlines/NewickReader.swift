import Espalier

/// Makes a node of each clade. Its branch's length is its data.
enum NewickReader {
  static func read(_ text: Bytes, into collector: NodeCollector) throws {
    collector.note("Newick")
    let scanner = NewickScanner(text)
    try scanner.read(progress: collector.progress)
    var object = DataObject()
    for (index, clade) in scanner.clades.enumerated() {
      object.removeAll()
      if !clade.length.isEmpty {
        guard Double(clade.length.text) != nil else {
          throw EspalierError.malformed(
            line: clade.line,
            "the branch length \(quoted(clade.length.text)) is not a number; put a label that holds a colon in quotes"
          )
        }
        object.add("length", number: clade.length)
      }
      try collector.draft.add(
        Draft.Content(name: scanner.label(of: clade), data: object.finish(), line: clade.line),
        under: clade.parent)
      try collector.progress.step(0.5 + Double(index) / Double(scanner.clades.count) / 2)
    }
    let trees = scanner.clades.count { $0.parent < 0 }
    if trees > 1 { collector.note(trees, "tree", "side by side") }
  }
}
