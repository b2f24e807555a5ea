/// What was written between two snapshots that can bear on an outline's rows, by node key.
struct RecentWrites {
  /// The most new marks that are traced. With more, a refresh replaces every row.
  private static let markLimit: Int = 1_000

  var marks: [LogRepository.Entry] = []
  /// The nodes that were added, moved or removed.
  var reshaped: Set<Int64> = []
  /// The nodes that were given children after their old ones.
  var extended: Set<Int64> = []
  /// Nodes whose own row looks different.
  var edited: Set<Int64> = []
  /// Whether any row may look different.
  var editsEveryRow: Bool = false

  var changesShape: Bool { !reshaped.isEmpty || !extended.isEmpty }
  var keepsRowOrder: Bool { !changesShape && !marks.contains { $0.flag == .open } }
  var isEmpty: Bool { marks.isEmpty && !changesShape && edited.isEmpty && !editsEveryRow }

  mutating func formUnion(_ other: RecentWrites) {
    marks += other.marks
    reshaped.formUnion(other.reshaped)
    extended.formUnion(other.extended)
    edited.formUnion(other.edited)
    editsEveryRow = editsEveryRow || other.editsEveryRow
  }

  /// What was written since a version, or nil if more has changed than can be traced.
  static func since(_ old: Snapshot.Version, in next: Snapshot) throws -> RecentWrites? {
    let new = next.version
    guard new != old else { return RecentWrites() }
    guard new.root == old.root, new.settings.maxLevel == old.settings.maxLevel else { return nil }
    guard let tree = new.tree else { return RecentWrites() }
    guard
      let entries = try next.connection.journal.entries(
        after: old.revision, tree: tree.key)
    else { return nil }
    var writes = RecentWrites(editsEveryRow: new.settings.selection != old.settings.selection)
    for entry in entries {
      switch entry.kind {
      case .everything: return nil
      case .reshaped: writes.reshaped.insert(entry.subject)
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
    writes.marks = marks
    return writes
  }
}
