/// Reads nodes with their levels and ancestors. It remembers the ancestors, which many nodes share.
struct Lineage {
  private struct Known {
    let node: Node
    /// Its parent's place in `known`, or nil for a top node.
    let parent: Int?
  }

  /// Keeps memory bounded when a whole large tree passes through.
  static let capacity: Int = 300_000

  private let queries: QueryRepository
  private var known: [Known] = []
  private var places: [Int64: Int] = [:]

  init(queries: QueryRepository) {
    self.queries = queries
  }

  mutating func node(_ row: QueryRepository.Row) throws -> Node {
    let parent = try place(of: row.parent)
    return row.node(under: parent.map { known[$0].node })
  }

  /// From the top down to the node itself. The anchor's is empty.
  mutating func path(to key: Int64) throws -> [Node] {
    guard let last = try place(of: key) else { return [] }
    return sequence(first: last) { [known] in known[$0].parent }.reversed().map { known[$0].node }
  }

  private mutating func place(of key: Int64) throws -> Int? {
    if known.count > Self.capacity { (known, places) = ([], [:]) }
    let unknown = try climb(
      from: key, until: { $0 == queries.tree.anchor || places[$0] != nil },
      reading: queries.row(key:))
    var place = places[unknown.last?.parent ?? key]
    for row in unknown.reversed() {
      known.append(Known(node: row.node(under: place.map { known[$0].node }), parent: place))
      place = known.count - 1
      places[row.key] = place
    }
    return place
  }
}
