import Foundation

/// Trees that are the same on every run.
enum SyntheticTree: String {
  /// One top node, with every other node as its child.
  case wide
  /// Each node hangs under a random earlier one among the first tenth: about 12 levels on average.
  case bushy

  /// Writes a TSV file, and returns its path.
  func write(nodes: Int, in folder: URL) throws -> String {
    var text = "id\tparent\tname\tkind\n0\t\tTop\troot\n"
    for node in 1...nodes {
      let parent = self == .wide ? 0 : scattered(node, below: min(node, nodes / 10))
      text += "\(node)\t\(parent)\tSpecimen number \(node)\tkind \(node % 7)\n"
    }
    let file = folder.appending(path: "\(rawValue)-\(nodes).tsv")
    try text.write(to: file, atomically: false, encoding: .utf8)
    return file.path
  }

  /// Gives the usual size of a synthetic tree, and the largest of the wide one.
  static let million: Int = 1_000_000
}
