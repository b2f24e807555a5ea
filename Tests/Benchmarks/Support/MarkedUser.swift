import Espalier
import EspalierSQLite

/// A user who has everything open, and then 20,000 marks scattered over the tree.
struct MarkedUser {
  static let name: String = "marked"
  private static let marks: Int = 20_000

  /// Lists visible branches that hold no mark yet.
  let branches: [NodeID]
  /// Lists visible leaves that hold no mark yet.
  let leaves: [NodeID]

  /// Makes the user anew. Half of the marks close branches, if there are that many, and the rest
  /// come from ticking leaves.
  init(in subject: Subject) throws {
    let store = try Store(path: subject.storePath)
    if try store.userNames().contains(Self.name) { try store.removeUser(named: Self.name) }
    let outline = try store.user(named: Self.name).tree().outline()
    try outline.expandAll()
    let closed = try subject.distinctSample(Self.marks / 2, where: "height = 1")
    let closing = closed.count == Self.marks / 2 ? Set(closed) : []
    try outline.collapse(Array(closing))
    let selected = try subject.distinctSample(
      (Self.marks - closing.count) / 2, where: "children = 0")
    try outline.select(selected)
    let marked = closing.union(selected)
    func usable(_ condition: SQL) throws -> [NodeID] {
      try subject.sample(5_000, where: condition, seed: 1).filter {
        try !marked.contains($0) && outline.index(of: $0) != nil
      }
    }
    branches = try usable("children > 0")
    leaves = try usable("children = 0")
    guard closing.count + 2 * selected.count == Self.marks, !branches.isEmpty, !leaves.isEmpty
    else { throw BenchmarkError("the tree is too small for \(Self.marks) marks") }
  }

  /// Returns the branch to act on in a turn.
  func branch(_ turn: Int) -> NodeID { branches[turn % branches.count] }

  /// Returns the leaf to act on in a turn.
  func leaf(_ turn: Int) -> NodeID { leaves[turn % leaves.count] }
}
