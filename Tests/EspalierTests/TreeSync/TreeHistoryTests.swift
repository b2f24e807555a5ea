import TestSupport
import Testing

struct TreeHistoryTests {
  @Test func everyStoreFollowsTheRulesAndAllEndAlike() async throws {
    let disks = try TreeHistory.Disks()
    await runHistories(historySeeds(count: 40)) {
      try await TreeHistory(seed: $0, disks: disks).run()
    }
  }

  @Test func allEndAlikeThroughAFolderWhateverItsServiceDoes() async throws {
    let disks = try TreeHistory.Disks()
    await runHistories(historySeeds(count: 15)) {
      try await TreeHistory(seed: $0, disks: disks).runThroughFolder()
    }
  }

}
