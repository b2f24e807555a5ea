import Espalier

/// Puts rows that each give a path of names into a draft.
struct PathPlacer {
  private let draft: Draft
  private var repeats: Int = 0
  private var droppedData: Int = 0

  /// Whether a repeated path may say something else than it did before, which is then left out.
  var dropsRepeatedData: Bool = false

  init(_ draft: Draft) {
    self.draft = draft
  }

  /// The node at the end of a path, which is added with its ancestors if missing. It is nil for an empty path.
  func follow(_ path: Bytes, syntax: PathSyntax, line: Int) throws -> Int? {
    var node = Draft.top
    try syntax.forEachName(in: path) { node = try draft.child(of: node, labelled: $0, line: line) }
    return node == Draft.top ? nil : node
  }

  /// Adds a row that has nothing but its path, and perhaps an id.
  mutating func add(
    _ path: Bytes, syntax: PathSyntax, id: Bytes, data: Bytes = .empty, traits: SourceTraits = [],
    line: Int
  ) throws {
    guard let node = try follow(path, syntax: syntax, line: line) else { return }
    try describe(
      node,
      as: Draft.Content(name: draft.name(of: node), id: id, data: data, traits: traits, line: line))
  }

  /// Gives a node its row's content. A repeat with another id is a sibling, which is returned.
  @discardableResult
  mutating func describe(_ node: Int, as content: Draft.Content) throws -> Int {
    guard let earlier = try draft.describe(node, as: content) else { return node }
    if !earlier.id.equals(content.id) {
      return try draft.add(content, under: draft.parent(of: node))
    }
    repeats += 1
    guard !earlier.isAlike(content) else { return node }
    guard dropsRepeatedData else {
      throw EspalierError.malformed(
        line: content.line,
        "it has the same path as line \(earlier.line), but other values, so another column must tell them apart",
        remedies: [.set(.idColumn), .set(.nameColumn), .set(.levelColumns)])
    }
    droppedData += 1
    return node
  }

  func report(to collector: NodeCollector) {
    collector.note(draft.impliedCount, "unlisted ancestor", "added")
    collector.note(repeats, "repeated path", "merged")
    collector.note(
      droppedData, "row", "among them had other values than the first, which are left out")
  }
}
