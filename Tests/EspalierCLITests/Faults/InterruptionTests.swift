import Espalier
import Foundation
import TestSupport
import Testing

/// Stops each kind of write at steps of its work on the files.
struct InterruptionTests {
  /// The kinds of write to stop, which `ESPALIER_SCENARIOS=purge,undo` narrows down.
  private static let scenarios = FaultScenario.allCases.filter {
    ProcessInfo.processInfo.environment["ESPALIER_SCENARIOS"]?.split(separator: ",").contains(
      $0.rawValue[...]) ?? true
  }

  private struct Trial {
    let scenario: FaultScenario
    let prepared: Sandbox
    let before: [String]
    private(set) var after: [String] = []
    private var joined: String?
    /// The steps to fail at. `ESPALIER_EVERY_STEP=1` takes them all, as the upgrade of a released store always does.
    private(set) var steps: [Int] = []

    init(_ scenario: FaultScenario) async throws {
      self.scenario = scenario
      prepared = try Sandbox()
      try await scenario.prepare(in: prepared.folder.path)
      before = try FaultScenario.states(in: prepared.folder.path)
      let whole = try run("")
      after = try FaultScenario.states(in: whole.folder)
      #expect(before != after || [.creation, .repair, .folderUpload].contains(scenario))
      if scenario.usesFolder { joined = try await FaultScenario.joinersTree(in: whole.folder) }
      #expect(joined != "" || scenario == .folderDeletion)
      let count = try #require(Int(whole.outcome.output.dropLast()))
      var random = SeededRandom(seed: count)
      let takesAll =
        ProcessInfo.processInfo.environment["ESPALIER_EVERY_STEP"] != nil
        || scenario == .releasedUpgrade

      steps = [1] + (2...count).shuffled(using: &random).prefix(takesAll ? count : 9)
    }

    func run(_ fault: String) throws -> (outcome: Shell.Outcome, folder: String, shell: Shell) {
      let shell = try Shell()
      let outcome = try shell.run(
        "cp -r '\(prepared.folder.path)' synced; cp -r synced/. .; FaultRig \(scenario) \(fault)")
      // Each write to a sync folder is on the disk once it returns.
      if scenario.usesFolder { _ = try shell.lines("rm -r synced/shared; cp -r shared synced") }
      return (outcome, shell.sandbox.folder.path, shell)
    }

    /// Each store is as before or as after, and the write can be finished.
    func expectWhole(in folder: String, _ comment: Comment) async throws {
      guard !scenario.usesFolder else {
        #expect(try Store(path: "\(folder)/espalier.db").check() == [], comment)
        try await scenario.run(in: folder)
        #expect(try FaultScenario.states(in: folder) == after, comment)
        return #expect(try await FaultScenario.joinersTree(in: folder) == joined, comment)
      }
      let states = try FaultScenario.states(in: folder)
      #expect(states.indices.allSatisfy { [before[$0], after[$0]].contains(states[$0]) }, comment)
      guard states != after || before == after else { return }
      try await scenario.run(in: folder)
      #expect(try FaultScenario.states(in: folder) == after, comment)
    }
  }

  @Test(arguments: scenarios)
  func aKillOrAPowerCutLeavesTheStateBeforeOrAfter(scenario: FaultScenario) async throws {
    let trial = try await Trial(scenario)
    for step in trial.steps {
      let run = try trial.run("kill \(step)")
      defer { withExtendedLifetime(run) {} }
      // A folder's files have random names, so the number of steps varies a little.
      #expect(run.outcome.status == 128 + SIGKILL || scenario.usesFolder && step > 1)
      try await trial.expectWhole(in: run.folder, "killed at step \(step)")
      try await trial.expectWhole(in: run.folder + "/synced", "power cut at step \(step)")
    }
  }

  /// A backup takes the store's place by a rename, which the rig's power cut knows nothing of.
  @Test(arguments: scenarios.filter { $0 != .backupRestore })
  func whatHasReturnedSurvivesAKillAndUnlessAnActionAPowerCut(scenario: FaultScenario) async throws
  {
    let trial = try await Trial(scenario)
    let run = try trial.run("kill return")
    defer { withExtendedLifetime(run) {} }
    #expect(run.outcome.status == 128 + SIGKILL)
    #expect(try FaultScenario.states(in: run.folder) == trial.after)
    let onDisk = try FaultScenario.states(in: run.folder + "/synced")
    #expect(onDisk == (scenario.isDurable ? trial.after : trial.before))
  }

  @Test(arguments: scenarios)
  func aFullDiskIsReportedAndChangesNothing(scenario: FaultScenario) async throws {
    let trial = try await Trial(scenario)
    for step in trial.steps {
      let run = try trial.run("full \(step)")
      defer { withExtendedLifetime(run) {} }
      let states = try FaultScenario.states(in: run.folder)
      if run.outcome.status == 0 {
        #expect(states == trial.after, "step \(step)")
        #expect(step > 1, "step \(step)")
      } else {
        #expect(run.outcome.output == "storage\n", "step \(step)")
        #expect(states == trial.before || scenario == .sync || scenario.usesFolder, "step \(step)")
      }
      try await trial.expectWhole(in: run.folder, "step \(step)")
    }
  }
}
