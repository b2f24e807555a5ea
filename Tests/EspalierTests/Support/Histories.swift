import Foundation
import Testing

/// The seeds of a simulation's histories. `ESPALIER_HISTORIES` sets how many there are, and
/// `ESPALIER_FIRST_HISTORY` the first.
func historySeeds(count: Int) -> Range<Int> {
  func setting(_ name: String) -> Int? {
    ProcessInfo.processInfo.environment[name].flatMap { Int($0) }
  }
  let first = setting("ESPALIER_FIRST_HISTORY") ?? 0
  return first..<first + (setting("ESPALIER_HISTORIES") ?? count)
}

/// Runs a history for each seed, and stops at the first that fails.
func runHistories(_ seeds: some Sequence<Int>, _ history: (Int) async throws -> Void) async {
  for seed in seeds {
    do { try await history(seed) } catch {
      Issue.record("seed \(seed): \(error)")
      return
    }
  }
}
