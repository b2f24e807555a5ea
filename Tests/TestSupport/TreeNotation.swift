import Espalier

extension TreeSource {
  /// A tree written as `A(a, b), B`. Each word is both an id and a name.
  package init(_ notation: String) throws {
    var builder = Builder()
    var path: [NodeID] = []
    var word = ""
    for character in notation + "," where character != " " {
      guard "(),".contains(character) else {
        word.append(character)
        continue
      }
      if !word.isEmpty { try builder.add(NodeID(word), under: path.last, name: word) }
      if character == "(" { path.append(NodeID(word)) }
      if character == ")" { path.removeLast() }
      word = ""
    }
    self = try builder.build()
  }

  /// Nodes with the ids 0 to `count - 1`.
  package init(count: Int, parent: (Int) -> Int?) throws {
    var builder = Builder()
    for node in 0..<count {
      try builder.add("\(node)", under: parent(node).map { "\($0)" }, name: "Node \(node)")
    }
    self = try builder.build()
  }
}

extension Sandbox {
  /// The main tree, filled from the notation.
  package func tree(_ notation: String) throws -> UserTree {
    try tree(TreeSource(notation))
  }

  package func tree(_ source: TreeSource) throws -> UserTree {
    let tree = try store().defaultUser.tree()
    try tree.import(source)
    return tree
  }
}

extension Tree {
  /// The ids as `A(a, b), B`, with `…` after a lazy one.
  package func notation() throws -> String {
    var text = ""
    var level = 0
    for node in try descendants(of: nil) {
      if level > 0 {
        text += node.level > level ? "(" : String(repeating: ")", count: level - node.level) + ", "
      }
      text += node.id.text + (node.isLazy ? "…" : "")
      level = node.level
    }
    return text + String(repeating: ")", count: max(level - 1, 0))
  }
}

extension Outline {
  /// The visible ids, separated by spaces.
  package func ids() throws -> String {
    try rows(in: 0...).map(\.id.text).joined(separator: " ")
  }
}

extension ImportOptions {
  package static func with(_ mode: Mode) -> ImportOptions {
    var options = ImportOptions()
    options.mode = mode
    return options
  }
}

extension TreeSource {
  /// A tree in the notation, in which some nodes have data.
  package init(_ notation: String, data: [NodeID: String]) throws {
    let tree = try Store.temporary().defaultUser.tree()
    try tree.import(TreeSource(notation))
    var builder = Builder()
    for node in try tree.nodes.descendants(of: nil) {
      try builder.add(node.id, under: node.parent, name: node.name, data: data[node.id])
    }
    self = try builder.build()
  }
}

extension DataCondition: ExpressibleByStringLiteral {
  /// A test as a person types it.
  public init(stringLiteral text: String) {
    self = DataCondition(parsing: text) ?? DataCondition("", .equal, text)
  }
}
