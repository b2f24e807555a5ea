import Espalier

/// Nodes under 50 folders, of which the oldest tenth are replaced each day by nodes with new ids.
struct ChurningTree {
  /// What is replaced as a whole. Its raw value is the number of its nodes.
  enum Piece: Int, CaseIterable {
    case leaf = 1
    case smallFolder = 10
  }

  private static let folders: Int = 50

  /// Counts the nodes under the 50 folders.
  let nodes: Int
  let piece: Piece

  /// Names the tree in the table.
  var label: String { "\(nodes) nodes, \(piece == .leaf ? "leaves" : "small folders") replaced" }

  /// Returns the tree as it is on a day. The first is day 0.
  func source(onDay day: Int) throws -> TreeSource {
    var builder = TreeSource.Builder()
    for folder in 0..<Self.folders {
      try builder.add("folder \(folder)", name: "Folder \(folder)")
    }
    for slot in 0..<nodes / piece.rawValue {
      let generation = (day + 9 - slot % 10) / 10
      let top = generation * nodes + slot * piece.rawValue
      for node in top..<top + piece.rawValue {
        try builder.add(
          "\(node)", under: node == top ? "folder \(slot / 10 % Self.folders)" : "\(top)",
          name: "Specimen number \(node)", data: #"{"kind":"kind \#(node % 7)"}"#)
      }
    }
    return try builder.build()
  }
}

extension UserTree {
  /// Makes the tree like a source, and returns how many nodes that has removed.
  @discardableResult
  func replace(with source: TreeSource) throws -> Int {
    var options = ImportOptions()
    options.mode = .replace
    return try self.import(source, options: options).removed
  }
}
