import EspalierBase

/// Who made an entry, and in which step. A *step* is one transaction of edits.
package struct Authorship: Hashable, Sendable {
  /// The number of the user who made it, or 0 for an entry from before there were authors.
  package var user: UInt32 = 0
  /// When the step was taken, by its author's clock, in milliseconds since 1970.
  package var time: Int64 = 0
  /// The number of the user who brought it to a hub, if that was somebody else, and otherwise 0.
  package var sender: UInt32 = 0

  package init(user: UInt32 = 0, time: Int64 = 0, sender: UInt32 = 0) {
    self.user = user
    self.time = time
    self.sender = sender
  }

  /// The number that stands for a user's name in entries. The log holds each name once.
  package static func number(of user: String) -> UInt32 {
    max(user.withBytes(SHA256.words)[0], 1)
  }

  /// The same without its sender, which is all that tells one step from another.
  package var step: Authorship { Authorship(user: user, time: time) }
}
