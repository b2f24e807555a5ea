import Espalier

/// Puts rows that each give a path of names into a draft.
struct PathPlacer {
  private let draft: Draft
  private let policy: SourceReader.RepeatsPolicy?
  private var merged: Int = 0
  private var kept: Int = 0

  init(_ draft: Draft, repeats: SourceReader.RepeatsPolicy?) {
    self.draft = draft
    policy = repeats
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
    if policy == .merge || content.data.isEmpty && earlier.isAlike(content) {
      merged += 1
      return node
    }
    guard policy == .keep else {
      throw EspalierError.question(
        "line \(content.line): it has the same path as line \(earlier.line), and holds more than that",
        [.choose(.repeats, among: SourceReader.RepeatsPolicy.allCases.map(\.rawValue))])
    }
    kept += 1
    var namesake = content
    namesake.id = .empty
    return try draft.add(namesake, under: draft.parent(of: node))
  }

  func report(to collector: NodeCollector) {
    collector.note(draft.impliedCount, "unlisted ancestor", "added")
    collector.note(merged, "repeated path", "merged")
    collector.note(kept, "repeated path", "kept apart")
    if merged > 0 { collector.isOneToOne = false }
  }
}
