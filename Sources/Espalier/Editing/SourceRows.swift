/// A source's nodes as the rows that they are to become, a stretch at a time.
struct SourceRows {
  typealias Row = (node: NodeRecord, text: SourceRecords.Record)

  /// Some rows, with a copy of their text in their order. The thread that inserts them then has no cache misses.
  final class Stretch {
    private(set) var rows: [Row]
    private let text: UnsafeMutablePointer<UInt8>

    /// The most text that is copied. Long texts have few misses for their size.
    private static let textLimit: Int = 2 << 20

    init(_ scattered: consuming [Row]) {
      rows = scattered
      let size = rows.reduce(0) { $0 + $1.text.id.count + $1.text.name.count + $1.text.data.count }
      text = .allocate(capacity: size <= Self.textLimit ? size : 0)
      guard size <= Self.textLimit else { return }
      var next = text
      func copy(_ bytes: Bytes) -> Bytes {
        defer { bytes.write(to: &next) }
        return Bytes(start: next, count: bytes.count)
      }
      for index in rows.indices {
        let old = rows[index].text
        rows[index].text = SourceRecords.Record(
          id: copy(old.id), name: copy(old.name), data: copy(old.data), traits: old.traits,
          line: old.line)
      }
    }

    deinit {
      text.deallocate()
    }
  }

  /// Where a source's nodes go.
  struct Site {
    let parent: Int64
    /// The position of the first of the source's top nodes.
    let firstPosition: Int64
    /// The key that the new nodes' keys follow, by their rank.
    let lastKey: Int64

    func key(ofRank rank: Int) -> Int64 { rank == 0 ? parent : lastKey &+ Int64(rank) }

    func position(ofChild index: Int, under parentRank: Int) -> Int64 {
      (parentRank == 0 ? firstPosition : 0) &+ Int64(index) * Block.gap
    }
  }

  /// The rows in a stretch, which is a multiple of those in a statement.
  private static let stretch: Int = 8 * NodeInsert.mostRows

  private let source: TreeSource
  private let site: Site
  private let blockSize: Int
  private var nextRank: Int = 1
  /// The ancestors of the next node, each with the number of its children so far.
  private var path: [(rank: Int, children: Int)] = [(0, 0)]

  init(source: TreeSource, site: Site, blockSize: Int) {
    self.source = source
    self.site = site
    self.blockSize = blockSize
  }

  var isAtEnd: Bool { nextRank > source.records.count }

  mutating func next() -> Stretch {
    let shape = source.shape
    let ranks = shape.slots.indices[nextRank...].prefix(Self.stretch)
    nextRank = ranks.upperBound
    let rows: [Row] = zip(
      ranks, source.records.fetch(shape.slots[ranks].lazy.map { Int($0.record) })
    ).map {
      rank, record in
      let parent = Int(shape.slots[rank].parentRank)
      let subtree = shape.subtree(of: rank)
      while path[path.count - 1].rank != parent { path.removeLast() }
      let node = NodeRecord(
        key: site.key(ofRank: rank), parent: site.key(ofRank: parent),
        position: site.position(ofChild: path[path.count - 1].children, under: parent),
        subtree: subtree,
        tiers: BlockRepository.tiers(forChildren: subtree.children, blockSize: blockSize),
        isLazy: record.traits.contains(.lazy))
      path[path.count - 1].children += 1
      if subtree.children > 0 { path.append((rank, 0)) }
      return (node, record)
    }
    return Stretch(rows)
  }
}
