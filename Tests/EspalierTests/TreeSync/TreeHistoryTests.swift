import TestSupport
import Testing

struct TreeHistoryTests {
  /// `FaultRig histories FIRST COUNT` runs more.
  @Test func everyStoreFollowsTheRulesAndAllEndAlike() async throws {
    let disks = try TreeHistory.Disks()
    for seed in 0..<120 {
      do { try await TreeHistory(seed: seed, disks: disks).run() } catch {
        Issue.record(error, "seed \(seed)")
        return
      }
    }
  }
}
