import EspalierBase

/// One entry of a *listing*, in which a peer tells a user where each of their trees stands.
///
/// An entry that has changed has a greater revision, so a device asks only for those past its newest.
package struct ListedTree: Codable, Hashable, Sendable {
  /// The user's name for the tree. For one that has ended, it is the id of that ending.
  package let tree: String
  package let revision: Int64
  /// What tells the tree from others that have had its name on the hub.
  package var instance: String?
  /// Where its log ends.
  package var cursor: String?
  package var role: TreeRole?
  /// The revision at which its roles last changed.
  package var rolesRevision: Int64?
  package var title: String?
  package var ended: EndingCause?
  /// For one that has ended, the stamp of the newest mark that the user had in it.
  package var stamp: String?

  package init(tree: String, revision: Int64) {
    self.tree = tree
    self.revision = revision
  }

  /// The id of a tree's ending, which doesn't give the tree's name away.
  package static func endingID(of name: String, instance: String) -> String {
    SHA256.hex(of: name) + instance
  }

  /// About its size in a message.
  package var bytes: Int { tree.utf8.count + (title?.utf8.count ?? 0) + 200 }
}

/// Why a tree has ended for a user.
package enum EndingCause: String, Codable, Sendable {
  /// An owner has deleted it, or their account.
  case deleted
  /// The user has given up their role.
  case left
  /// The hub's operator has removed it, which leaves the devices their copies.
  case removed
}

/// A short stand-in for a whole listing. With it, a device finds out that an entry has gone, or has gone back in time.
package struct ListingDigest: Equatable, Sendable, CustomStringConvertible {
  /// The bits of a revision that count. The sum of millions of those fits any database's integers.
  package static let mask: Int64 = 1 << 40 - 1

  private var count: Int64
  private var sum: Int64

  package init(count: Int64 = 0, sum: Int64 = 0) {
    self.count = count
    self.sum = sum
  }

  package var description: String { "\(count)-\(sum)" }

  package mutating func add(_ entry: ListedTree) {
    count += 1
    sum &+= entry.revision & Self.mask
  }

  package mutating func remove(_ entry: ListedTree) {
    count -= 1
    sum &-= entry.revision & Self.mask
  }
}
