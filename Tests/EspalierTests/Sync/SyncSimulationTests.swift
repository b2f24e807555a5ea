import Foundation
import TestSupport
import Testing

struct SyncSimulationTests {
  /// `ESPALIER_HISTORIES=100000 Scripts/test --filter SyncSimulation` runs more, and
  /// `ESPALIER_FIRST_HISTORY` starts at another seed.
  @Test func everyHistoryEndsInAReplayOfItsMarks() throws {
    func setting(_ name: String) -> Int? {
      ProcessInfo.processInfo.environment[name].flatMap { Int($0) }
    }
    let disks = try [1, 1, 2, 2, 5, 5, 100, 100].map { try SimulatedDisk(batchSize: $0) }
    for seed in ((setting("ESPALIER_FIRST_HISTORY") ?? 0)...).prefix(
      setting("ESPALIER_HISTORIES") ?? 300)
    {
      do {
        try SyncSimulation(seed: seed, disks: disks).run()
      } catch {
        Issue.record(error, "seed \(seed)")
        return
      }
    }
  }
}
