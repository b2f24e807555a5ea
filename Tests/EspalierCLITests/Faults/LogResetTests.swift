import EspalierSQLite
import Testing

/// SQLite's WAL-reset bug, with the race forced at each kind of checkpoint.
struct LogResetTests {
  @Test(arguments: ["commit", "watcher", "outline", "hub", "release"])
  func noCheckpointOfOursLosesACommit(checkpoint: String) throws {
    #expect(try Shell().lines("FaultRig logReset \(checkpoint)") == ["whole"])
  }

  /// Later versions may have the fix.
  @Test(.enabled(if: Connection.libraryVersionNumber < 3_044_006))
  func theSameRaceBreaksSQLitesOwnCheckpoint() throws {
    #expect(try Shell().lines("FaultRig logReset plain") == ["lost"])
  }
}
