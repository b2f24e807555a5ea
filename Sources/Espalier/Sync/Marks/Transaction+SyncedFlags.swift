extension Transaction {
  /// Stores which flags sync. If one is let in again, the next sync with each peer is a full exchange.
  func setSyncedFlags(_ flags: SyncedFlags, of profile: Profile) throws {
    let old = try profiles.syncedFlags(of: profile)
    guard flags != old else { return }
    try profiles.save(flags, of: profile)
    // The cursor of an empty log fits any log, so a peer that held it would never start over.
    try ChangeLog.writing(user: profile.user, in: self) { $0.skipEntry() }
    guard !flags.isSubset(of: old) else { return }
    try PeerRepository(connection: connection, user: profile.user).startOver()
  }
}
