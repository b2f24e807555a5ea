import EspalierSQLite

/// Journals the edits of one transaction. Once they would push each other out, one entry stands
/// for them all.
final class EditJournal {
  /// The most edits under one node that are journaled one by one. One entry stands for any more.
  static let detailLimit: Int = Journal.length / 2

  private let journal: Journal
  private let tree: Int64
  private var count: Int = 0
  private var isMuted: Bool = false

  init(connection: Connection, tree: Int64) {
    journal = connection.journal
    self.tree = tree
  }

  func record(
    _ kind: Journal.Kind, _ key: Int64, as change: NodeChange.Kind?, children: PackedIDs? = nil
  ) throws {
    guard !isMuted else { return }
    count += 1
    if count <= Journal.length {
      try journal.record(kind, subject: key, as: change, children: children, tree: tree)
    }
    if count == Journal.length + 1 { try journal.record(.everything, as: .replaced, tree: tree) }
  }

  /// Runs some edits that all lie under a node. If they are many, one entry stands for them.
  func recording(_ count: Int, under key: Int64, _ edits: () throws -> Void) throws {
    guard count > Self.detailLimit, !isMuted else { return try edits() }
    try record(.reshaped, key, as: .replaced)
    isMuted = true
    defer { isMuted = false }
    try edits()
  }
}
