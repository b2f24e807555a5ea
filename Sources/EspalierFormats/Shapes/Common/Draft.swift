import Espalier

/// A tree whose nodes are known by their parent and their label. Those without an id get the path of
/// labels for one.
final class Draft {
  /// What a source says about a node.
  struct Content {
    var name: Bytes
    var id: Bytes = .empty
    var data: Bytes = .empty
    var traits: SourceTraits = []
    let line: Int
  }

  /// The parent of the top nodes. Nodes are numbered from 0.
  static let top: Int = -1

  /// Whether labels are codes, which serve as ids if no two are equal.
  var labelsAreCodes: Bool = false
  /// The nodes that a path passes through, and no row describes.
  private(set) var impliedCount: Int = 0

  /// Nodes that are open, whatever their content says.
  var expanded: Set<Int> = []

  /// Each node's step of a path id, in the scope of its parent.
  private let steps: Interner = Interner()
  private let contents: SourceRecords = SourceRecords(requiresIDs: false)
  @exclusivity(unchecked) private var nodes: [(content: Int32, level: Int16, isImplied: Bool)] = []
  /// For the first of several siblings with one label, how many there are, and the last.
  private var namesakes: [Int: (count: Int, last: Int)] = [:]
  @exclusivity(unchecked) private var step: ByteBuffer = ByteBuffer()

  var count: Int { nodes.count }

  /// Adds a node, also if a sibling has the same label. The label defaults to the name.
  @discardableResult
  func add(_ content: Content, label: Bytes? = nil, under parent: Int) throws -> Int {
    PathID.writeStep(label ?? content.name, to: &step)
    let (first, isNew) = try steps.add(step.bytes, scope: parent)
    if !isNew {
      let ordinal = (namesakes[first]?.count ?? 1) + 1
      PathID.appendOrdinal(ordinal, to: &step)
      if namesakes.count == namesakes.capacity { try LargeMemory.require(80 * namesakes.count) }
      namesakes[first] = (ordinal, try steps.add(step.bytes, scope: parent).number)
    }
    return try append(content, under: parent, isImplied: false)
  }

  /// The last child with this label, which is added if there is none.
  func child(of parent: Int, labelled label: Bytes, line: Int) throws -> Int {
    PathID.writeStep(label, to: &step)
    let (first, isNew) = try steps.add(step.bytes, scope: parent)
    guard isNew else { return namesakes.isEmpty ? first : namesakes[first]?.last ?? first }
    impliedCount += 1
    return try append(Content(name: label, line: line), under: parent, isImplied: true)
  }

  /// Gives an implied node its content and returns nil, or returns the content that the node has already.
  func describe(_ node: Int, as content: Content) throws -> Content? {
    guard nodes[node].isImplied else { return self.content(of: node) }
    let implied = self.content(of: node)
    if !implied.isAlike(content) { nodes[node].content = try store(content) }
    nodes[node].isImplied = false
    impliedCount -= 1
    return nil
  }

  func parent(of node: Int) -> Int { steps.scope(of: node) }

  func name(of node: Int) -> Bytes { content(of: node).name }

  func write(to records: SourceRecords) throws {
    let usesCodes = try labelsAreCodes && hasDistinctLabels()
    var path = ByteBuffer()
    for node in nodes.indices {
      let content = content(of: node)
      let parent = parent(of: node) == Self.top ? nil : parent(of: node)
      var traits = content.traits
      if !expanded.isEmpty, expanded.contains(node) { traits.formUnion(.expanded) }
      if content.id.isEmpty {
        if !usesCodes { traits.formUnion(.idFromNames) }
        if !namesakes.isEmpty, PathID.withoutOrdinal(steps[node]).count < steps[node].count {
          traits.formUnion(.namesake)
        }
        PathID.write(
          steps[node], under: usesCodes ? .empty : parent.map { records[$0].id } ?? .empty,
          to: &path)
      }
      let id = content.id.isEmpty ? path.bytes : content.id
      try records.add(
        id: id, under: parent, name: content.name, data: content.data,
        traits: traits, line: content.line)
    }
  }

  private func hasDistinctLabels() throws -> Bool {
    let seen = Interner()
    return try nodes.indices.allSatisfy { try seen.add(steps[$0]).isNew }
  }

  private func append(_ content: Content, under parent: Int, isImplied: Bool) throws -> Int {
    let level = parent == Self.top ? 1 : Int(nodes[parent].level) + 1
    try EspalierError.locating("line \(content.line)") { try Limits.checkDepth(level) }
    try nodes.requireRoomToAppend()
    nodes.append((try store(content), Int16(level), isImplied))
    return nodes.count - 1
  }

  private func store(_ content: Content) throws -> Int32 {
    try contents.add(
      id: content.id, parent: .empty, name: content.name, data: content.data,
      traits: content.traits, line: content.line)
    return Int32(contents.count - 1)
  }

  private func content(of node: Int) -> Content {
    let record = contents[Int(nodes[node].content)]
    return Content(
      name: record.name, id: record.id, data: record.data, traits: record.traits, line: record.line)
  }
}

extension Draft.Content {
  func isAlike(_ other: Draft.Content) -> Bool {
    name.equals(other.name) && id.equals(other.id) && data.equals(other.data)
      && traits == other.traits
  }
}
