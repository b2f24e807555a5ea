import TestSupport
import Testing

struct TreeHistoryTests {
  @Test func everyStoreFollowsTheRulesAndAllEndAlike() async throws {
    let disks = try TreeHistory.Disks()
    // In the last, a merge gives a new node the key of one that it has just hidden.
    await runHistories(historySeeds(count: 120) + [1_000_487]) {
      try await TreeHistory(seed: $0, disks: disks).run()
    }
  }
}
