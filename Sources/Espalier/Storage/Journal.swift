import EspalierSQLite

/// The short local record of changes other than marks, which open outlines catch up from.
struct Journal {
  enum Kind: Int, Bindable {
    /// Anything in the tree may have changed.
    case everything
    /// The node was added, moved or removed, with its subtree.
    case reshaped
    /// The node has a new name or new data.
    case edited
    /// The node has new children after its old ones, and may no longer be lazy.
    case extended
  }

  struct Entry {
    let kind: Kind
    let subject: Int64
  }

  /// How many entries each tree keeps. An outline that is further behind replaces all its rows.
  static let length: Int = 1_000

  let connection: Connection

  func revision(tree: Int64) throws -> Int64 {
    try connection.integer("SELECT max(revision) FROM journal WHERE tree = ?", tree)
  }

  func record(_ kind: Kind, subject: Int64? = nil, tree: Int64) throws {
    let revision = try revision(tree: tree) &+ 1
    try connection.execute(
      "INSERT INTO journal (tree, revision, kind, subject) VALUES (?, ?, ?, ?)", tree, revision,
      kind, subject)
    try connection.execute(
      "DELETE FROM journal WHERE tree = ? AND revision <= ? - ?", tree, revision, Self.length)
  }

  /// The tree's entries after `revision`, or nil if some have been dropped.
  func entries(after revision: Int64, tree: Int64) throws -> [Entry]? {
    let oldest = try connection.integer("SELECT min(revision) FROM journal WHERE tree = ?", tree)
    guard oldest &- 1 <= revision else { return nil }
    return try connection.all(
      "SELECT kind, subject FROM journal WHERE revision > ? AND tree = ?", revision, tree
    ) { Entry(kind: Kind(rawValue: $0.int(0)) ?? .everything, subject: $0.int64(1)) }
  }
}

/// Journals the edits of one transaction. Once they would push each other out, one entry stands
/// for them all.
final class EditJournal {
  private let journal: Journal
  private let tree: Int64
  private var count: Int = 0

  init(connection: Connection, tree: Int64) {
    (journal, self.tree) = (connection.journal, tree)
  }

  func record(_ kind: Journal.Kind, _ key: Int64) throws {
    count += 1
    if count <= Journal.length { try journal.record(kind, subject: key, tree: tree) }
    if count == Journal.length + 1 { try journal.record(.everything, tree: tree) }
  }
}

extension Connection {
  var journal: Journal { Journal(connection: self) }
}
