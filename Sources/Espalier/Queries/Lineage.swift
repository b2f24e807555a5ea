/// Reads nodes with their levels and ancestors. It remembers the ancestors, which many nodes share.
struct Lineage {
  private struct Known {
    let key: Int64
    let node: Node
    /// Its parent's place in `known`, or nil for a top node.
    let parent: Int?
    let column: Int?
  }

  /// The most nodes that it remembers, which bounds its memory when a whole large tree passes through.
  static let capacity: Int = 300_000

  private let queries: QueryRepository
  private let column: (Node) -> Int?
  private var known: [Known] = []
  private var places: [Int64: Int] = [:]

  /// Starts with no known nodes. `column` says where in a row of picked ranks a node's name goes, if anywhere.
  init(queries: QueryRepository, column: @escaping (Node) -> Int? = { _ in nil }) {
    self.queries = queries
    self.column = column
  }

  mutating func node(_ row: QueryRepository.Row) throws -> Node {
    trim()
    let parent = try place(of: row.parent)
    return row.node(under: parent.map { known[$0].node })
  }

  /// The nodes from the top down to a node itself. The anchor's path is empty.
  mutating func path(to key: Int64) throws -> [Node] {
    try line(to: key).reversed().map { known[$0].node }
  }

  /// The names from the top down to a node itself.
  mutating func names(to row: QueryRepository.Row) throws -> [String] {
    try line(to: row.parent).reversed().map { known[$0].node.name } + [row.name]
  }

  /// For each column, the name of the lowest node on the path that belongs there.
  mutating func pick(_ count: Int, onPathTo row: QueryRepository.Row) throws -> [String?] {
    var names = [String?](repeating: nil, count: count)
    if let own = column(row.node(under: nil)) { names[own] = row.name }
    for index in try line(to: row.parent) {
      if let column = known[index].column, names[column] == nil {
        names[column] = known[index].node.name
      }
    }
    return names
  }

  /// The lowest node that is, or is above, each of these.
  mutating func commonAncestor(of keys: [Int64]) throws -> Node? {
    guard let first = keys.first else { return nil }
    var lowest = first
    for key in keys.dropFirst() {
      trim()
      guard var left = try place(of: lowest), var right = try place(of: key) else { return nil }
      while left != right {
        if known[left].node.level < known[right].node.level { swap(&left, &right) }
        guard let parent = known[left].parent else { return nil }
        left = parent
      }
      lowest = known[left].key
    }
    return try place(of: lowest).map { known[$0].node }
  }

  /// The places in `known` of a node and then of its ancestors.
  private mutating func line(to key: Int64) throws -> [Int] {
    trim()
    var line: [Int] = []
    var next: Int? = try place(of: key)
    line.reserveCapacity(next.map { known[$0].node.level } ?? 0)
    while let index = next {
      line.append(index)
      next = known[index].parent
    }
    return line
  }

  private mutating func trim() {
    if known.count > Self.capacity {
      known = []
      places = [:]
    }
  }

  private mutating func place(of key: Int64) throws -> Int? {
    let unknown = try climb(
      from: key, until: { $0 == queries.tree.anchor || places[$0] != nil },
      reading: queries.row(key:))
    var place = places[unknown.last?.parent ?? key]
    for row in unknown.reversed() {
      let node = row.node(under: place.map { known[$0].node })
      known.append(Known(key: row.key, node: node, parent: place, column: column(node)))
      place = known.count - 1
      places[row.key] = place
    }
    return place
  }
}
