/// What was written between two snapshots that can bear on an outline's rows, by node key.
struct RecentWrites {
  /// The most new marks that are traced. With more, a refresh replaces every row.
  private static let markLimit: Int = 1_000

  var marks: [LogRepository.Entry] = []
  /// The nodes that were added, moved or removed.
  var reshaped: Set<Int64> = []
  /// Those of them that have not only been moved, and may be other nodes now.
  var replaced: Set<Int64> = []
  /// Whether some changes under those are not listed.
  var isSummary: Bool = false
  /// The nodes that were given children after their old ones.
  var extended: Set<Int64> = []
  /// Nodes whose own row looks different.
  var edited: Set<Int64> = []
  /// Whether the ancestors of those may look different too, as they do in a view with sums.
  var editsAncestors: Bool = false
  /// Whether any row may look different.
  var editsEveryRow: Bool = false

  var changesShape: Bool { !reshaped.isEmpty || !extended.isEmpty }
  var keepsRowOrder: Bool { !changesShape && !marks.contains { $0.flag == .open } }
  var isEmpty: Bool { marks.isEmpty && !changesShape && edited.isEmpty && !editsEveryRow }

  mutating func formUnion(_ other: RecentWrites) {
    marks += other.marks
    reshaped.formUnion(other.reshaped)
    replaced.formUnion(other.replaced)
    isSummary = isSummary || other.isSummary
    editsAncestors = editsAncestors || other.editsAncestors
    extended.formUnion(other.extended)
    edited.formUnion(other.edited)
    editsEveryRow = editsEveryRow || other.editsEveryRow
  }

  /// What was written since a version, or nil if more has changed than can be traced.
  static func since(_ old: Snapshot.Version, in next: Snapshot) throws -> RecentWrites? {
    let new = next.version
    guard new != old else { return RecentWrites() }
    guard new.root == old.root, new.view == old.view, new.settings.maxLevel == old.settings.maxLevel
    else { return nil }
    guard let tree = new.tree, new.root != nil else { return RecentWrites() }
    var writes = RecentWrites(editsEveryRow: new.settings.selection != old.settings.selection)
    let journal = next.connection.journal
    guard var entries = try journal.entries(after: old.revision, tree: tree.key) else { return nil }
    if let view = new.view {
      guard let shape = try journal.entries(after: old.viewRevision, tree: view.journalKey) else {
        return nil
      }
      entries = try shape + writes.edits(among: entries, in: next)
    }
    for entry in entries {
      switch entry.kind {
      case .everything: return nil
      case .reshaped:
        writes.reshaped.insert(entry.subject)
        if entry.change != .moved { writes.replaced.insert(entry.subject) }
        if entry.isSummary { writes.isSummary = true }
      case .extended: writes.extended.insert(entry.subject)
      case .edited: writes.edited.insert(entry.subject)
      }
    }
    guard let profile = new.profile, new.sequence != old.sequence || old.profile == nil
    else { return writes }
    guard
      let marks = try LogRepository(connection: next.connection, user: profile.user).entries(
        profile: profile.key, tree: profile.tree, after: old.sequence, limit: markLimit)
    else { return nil }
    writes.marks = try marks.compactMap { mark in
      try next.connection.nodes.key(for: mark.node, in: new.space).map {
        LogRepository.Entry(flag: mark.flag, node: $0, reach: mark.reach)
      }
    }
    return writes
  }

  /// Takes from a tree's journal what a view's own doesn't hold: the changes of its nodes' text.
  private mutating func edits(among entries: [Journal.Entry], in next: Snapshot) throws -> [Journal
    .Entry]
  {
    editsAncestors = try !next.summedKeys().isEmpty
    if entries.contains(where: \.isSummary) { editsEveryRow = true }
    return try entries.compactMap { entry in
      guard entry.kind == .edited else { return entry.kind == .everything ? entry : nil }
      return try next.connection.nodes.key(for: entry.subject, in: next.version.space).map {
        Journal.Entry(kind: .edited, subject: $0, change: entry.change)
      }
    }
  }
}
