import EspalierSQLite

/// Journals the edits of one transaction, in a tree or a view. Once they would push each other out, one entry
/// stands for them all. A tree's views are told of each in any case.
final class EditJournal {
  /// The most edits under one node that are journaled one by one. One entry stands for any more.
  static let detailLimit: Int = Journal.length / 2

  private let journal: Journal
  private let tree: TreeRecord
  private let space: KeySpace
  private var count: Int = 0
  private var isMuted: Bool = false

  /// A journal for a tree, or for the view whose anchor is given in place of the tree's.
  init(connection: Connection, tree: TreeRecord) {
    journal = connection.journal
    self.tree = tree
    space = KeySpace(of: tree.anchor)
  }

  /// What the tree's views have yet to follow, if it has any.
  var touches: Touches? {
    get throws { space.isView ? nil : try journal.connection.touches(of: tree) }
  }

  func record(
    _ kind: Journal.Kind, _ key: Int64, as change: NodeChange.Kind?, children: PackedIDs? = nil
  ) throws {
    try touches?.add(kind == .reshaped ? .place : kind == .edited ? .text : .laziness, at: key)
    if change == .added, kind == .reshaped { try touches?.addNewKeys(from: key) }
    try write(kind, key, as: change, children: children)
  }

  /// Runs some edits that all lie under a node. If they are many, one entry stands for them.
  func recording(_ count: Int, under key: Int64, _ edits: () throws -> Void) throws {
    guard count > Self.detailLimit, !isMuted else { return try edits() }
    try write(.reshaped, key, as: .replaced)
    isMuted = true
    defer { isMuted = false }
    try edits()
  }

  private func write(
    _ kind: Journal.Kind, _ key: Int64, as change: NodeChange.Kind?, children: PackedIDs? = nil
  ) throws {
    guard !isMuted else { return }
    let tree = space.isView ? Journal.key(ofView: space.view) : tree.key
    count += 1
    if count <= Journal.length {
      try journal.record(kind, subject: key, as: change, children: children, tree: tree)
    }
    if count == Journal.length + 1 { try journal.record(.everything, as: .replaced, tree: tree) }
  }
}
