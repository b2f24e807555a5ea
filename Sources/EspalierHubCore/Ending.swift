import EspalierBase
import EspalierReplication

/// A hub's note that a tree has ended for a user. It tells the devices that missed the news, and holds neither name.
package struct Ending {
  /// How many of one user's endings are kept.
  package static let limit: Int = 10_000

  /// See `hashOfName`.
  package let account: String
  /// See `ListedTree.endingID`.
  package let id: String
  package let revision: Int64
  package let cause: EndingCause
  /// The stamp of the newest mark that devices are to drop.
  package let stamp: Int64

  package init(account: String, id: String, revision: Int64, cause: String, stamp: Int64) {
    self.account = account
    self.id = id
    self.revision = revision
    self.cause = EndingCause(rawValue: cause) ?? .removed
    self.stamp = stamp
  }

  package var listed: ListedTree {
    var entry = ListedTree(tree: id, revision: revision)
    entry.ended = cause
    entry.stamp = String(stamp)
    return entry
  }
}
