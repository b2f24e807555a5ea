import TestSupport
import Testing

struct SyncSimulationTests {
  @Test func everyHistoryEndsInAReplayOfItsMarks() async throws {
    let disks = try [1, 1, 2, 2, 5, 5, 100, 100].map { try SimulatedDisk(batchSize: $0) }
    await runHistories(historySeeds(count: 300)) {
      try SyncSimulation(seed: $0, disks: disks).run()
    }
  }
}
