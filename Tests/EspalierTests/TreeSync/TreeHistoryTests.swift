import TestSupport
import Testing

struct TreeHistoryTests {
  /// `FaultRig histories FIRST COUNT` runs more.
  @Test func everyStoreFollowsTheRulesAndAllEndAlike() async throws {
    let disks = try TreeHistory.Disks()
    // In the last, a merge gives a new node the key of one that it has just hidden.
    for seed in Array(0..<120) + [1_000_487] {
      do { try await TreeHistory(seed: seed, disks: disks).run() } catch {
        Issue.record(error, "seed \(seed)")
        return
      }
    }
  }
}
