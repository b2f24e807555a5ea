#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierKit
  import Foundation
  import TestSupport
  import Testing

  @MainActor @Suite(.timeLimit(.minutes(3))) struct SyncModelTests {
    private func device(of user: String) throws -> UserStore {
      var options = Store.Options()
      options.tuning.quietTime = .milliseconds(500)
      options.tuning.probeTime = .seconds(2)
      return try Store.temporary(options: options).user(named: user)
    }

    @Test(arguments: BackEnd.allCases) func itFollowsTheDocumentsAndTheHub(backEnd: BackEnd)
      async throws
    {
      let hub = try await Task.detached { try RunningHub(on: backEnd) }.value
      let ana = try device(of: "ana")
      let bob = try device(of: "bob")
      let model = SyncModel(ana, with: try hub.client())
      let other = SyncModel(bob, with: try hub.client("bob"))
      try ana.tree().startSyncing()
      try ana.tree().setTitle("Plans")
      try await eventually { model.trees.map(\.role) == [.owner] && model.state == .upToDate }

      try await ana.tree().setRole(.writer, of: "bob", on: hub.client())
      try await eventually { other.offeredTrees.map(\.title) == ["Plans"] }
      try await bob.joinAll(from: hub.client("bob"))
      try await eventually { other.offeredTrees.isEmpty && other.trees.map(\.name) == ["ana/main"] }

      hub.signal(SIGSTOP)
      try ana.tree().edit { try $0.add("Oak", id: "oak") }
      try await eventually {
        model.state == .offline && other.state == .offline && model.unsentSteps == 1
      }
      #expect(model.problem != nil)
      #expect(model.lastSync != nil)
      hub.signal(SIGCONT)
      try await eventually { try bob.tree(named: "ana/main").node("oak") != nil }
      try await eventually { model.state == .upToDate && model.unsentSteps == 0 }

      try await ana.tree().setRole(nil, of: "bob", on: hub.client())
      try await eventually {
        other.state == .refused && other.trees.map(\.refusal?.code) == [.noAccess]
      }
      try await hub.client().revokeToken()
      try await eventually { model.state == .refused }
      await model.syncNow()
      #expect((model.problem as? EspalierError)?.code == .unauthorized)
      await other.stop()
    }
  }
#endif
