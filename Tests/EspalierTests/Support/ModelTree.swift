import Espalier
import TestSupport

/// A tree as plain dictionaries.
struct ModelTree {
  enum Shape: CaseIterable {
    case deep, wide, bushy, forest
  }

  struct Node {
    var name: String
    var parent: NodeID
    var data: String?
    var isLazy = false
  }

  /// Stands above the top nodes.
  static let top: NodeID = ""

  var nodes: [NodeID: Node] = [:]
  var children: [NodeID: [NodeID]] = [:]

  init(_ shape: Shape, count: Int, random: inout SeededRandom) {
    for index in 0..<count {
      let parent: Int =
        switch shape {
        case .deep: index - 1 - (random.oneIn(4) ? random.below(3) : 0)
        case .wide: random.oneIn(4) ? random.below(index + 1) - 1 : min(index, random.below(3)) - 1
        case .bushy: index == 0 ? -1 : random.below(index)
        case .forest: random.oneIn(3) ? -1 : random.below(index + 1) - 1
        }
      let node = Node(
        name: "Node \(index)", parent: parent < 0 ? Self.top : "n\(parent)",
        data: random.oneIn(3) ? #"{"n":\#(index)}"# : nil, isLazy: random.oneIn(12))
      nodes["n\(index)"] = node
      children[node.parent, default: []].append("n\(index)")
    }
  }

  subscript(childrenOf id: NodeID) -> [NodeID] { children[id] ?? [] }

  func isBranch(_ id: NodeID) -> Bool { !self[childrenOf: id].isEmpty || nodes[id]?.isLazy == true }

  /// From the parent up to `top`.
  func ancestors(of id: NodeID) -> [NodeID] {
    Array(sequence(first: id) { nodes[$0]?.parent }.dropFirst())
  }

  /// The nodes under `root` in order, entering only those that `enters` allows.
  func walk(
    under root: NodeID = top, enters: (NodeID, _ level: Int) -> Bool = { _, _ in true }
  ) -> [(id: NodeID, level: Int)] {
    var visited: [(id: NodeID, level: Int)] = []
    var pending = self[childrenOf: root].reversed().map { (id: $0, level: 1) }
    while let next = pending.popLast() {
      visited.append(next)
      guard enters(next.id, next.level) else { continue }
      pending += self[childrenOf: next.id].reversed().map { ($0, next.level + 1) }
    }
    return visited
  }

  mutating func insert(_ id: NodeID, _ node: Node, at index: Int) {
    nodes[id] = node
    children[node.parent, default: []].insert(id, at: index)
  }

  /// Takes a node out of its sibling list. Its subtree stays with it.
  mutating func unlink(_ id: NodeID) -> Node? {
    guard let node = nodes.removeValue(forKey: id) else { return nil }
    children[node.parent]?.removeAll { $0 == id }
    return node
  }

  mutating func remove(_ id: NodeID) {
    let subtree = [id] + walk(under: id).map(\.id)
    _ = unlink(id)
    for gone in subtree {
      nodes[gone] = nil
      children[gone] = nil
    }
  }

  /// The families come in random order, so children often precede their parents.
  func source(random: inout SeededRandom) throws -> TreeSource {
    var builder = TreeSource.Builder()
    for parent in ([Self.top] + walk().map(\.id)).shuffled(using: &random) {
      for id in self[childrenOf: parent] {
        try builder.add(
          id, under: parent, name: nodes[id]?.name ?? "", data: nodes[id]?.data,
          isLazy: nodes[id]?.isLazy == true)
      }
    }
    return try builder.build()
  }
}
