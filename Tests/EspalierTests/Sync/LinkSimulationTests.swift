import Testing

struct LinkSimulationTests {
  @Test func linkedDevicesComeToAgreeAndFallQuiet() async {
    await runHistories(historySeeds(count: 20)) { try await LinkSimulation(seed: $0).run() }
  }

  @Test func aLinkWithoutASyncedTreeWaitsRatherThanAsksAgain() async throws {
    try await LinkSimulation(seed: 38).run()
  }
}
