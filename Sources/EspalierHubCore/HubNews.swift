/// What a hub hears of other programs' writes.
package enum HubNews: Equatable, Sendable {
  case changed(Set<Topic>)
  /// Anything may have changed, tokens too.
  case anything
}

package protocol Follower: Sendable {
  /// Stops following. Nothing is heard once this has returned.
  func stop()
}

/// A short name for what a user's devices wait for: their marks, listing and tokens. Two may share
/// one, which costs a needless look at the storage.
package struct Topic: RawRepresentable, Hashable, Sendable {
  package let rawValue: UInt64

  package init(rawValue: UInt64) {
    self.rawValue = rawValue
  }

  /// Hashes with FNV-1a, since Swift's own hash differs from one process to the next.
  package init(of user: String) {
    rawValue = user.utf8.reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
  }
}
