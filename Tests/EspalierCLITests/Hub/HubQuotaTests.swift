#if Hub
  import Espalier
  import EspalierHTTP
  import Foundation
  import TestSupport
  import Testing

  /// A device that is past a quota still syncs all that it can, and can get back within it.
  @Suite(.serialized) struct HubQuotaTests {
    /// Defines `p` and `q`, which run `espalier` on two devices with 30 branches, and `syncs DEVICE`.
    private func devices(of hub: RunningHub) throws -> (String) throws -> Shell.Outcome {
      let prelude = """
        export ESPALIER_USER=ana ESPALIER_TOKEN=$(cat ana.token)
        p() { espalier --db p.db "$@" >/dev/null; }; q() { espalier --db q.db "$@" >/dev/null; }
        hub=\(hub.url); syncs() { $1 sync $hub; }

        """
      _ = try hub.shell.lines(
        prelude + """
          seq 30 | sed 's,.*,b&\\nb&/leaf,' > tree.txt
          for tree in main work; do p import tree.txt --tree $tree; q import tree.txt --tree $tree; done
          """)
      return { try hub.shell.run(prelude + $0) }
    }

    @Test(arguments: BackEnd.allCases) func aDeviceWithTooManyMarksStillReceivesAndTheAdviceWorks(
      backEnd: BackEnd
    ) throws {
      let run = try devices(of: RunningHub("--max-marks 10", on: backEnd))
      let refused = try run(
        """
        p expand b30; syncs p; p expand $(seq -f b%g 20); q expand b21; syncs q
        syncs p; echo $?; espalier count --db p.db
        """)
      #expect(refused.output == "1\n52\n", "\(refused)")
      #expect(refused.errors.contains("at most 10 marks"), "\(refused)")
      #expect(refused.errors.contains("`espalier collapse --all --tree NAME`"))
      let mended = try run(
        """
        p collapse --all --tree main; p deselect --all --tree main; p expand b7
        syncs p && syncs q && espalier count --db q.db
        """)
      #expect(mended.output == "31\n", "\(mended)")
    }

    @Test(arguments: BackEnd.allCases) func aMistypedTreeGivesUpItsPlaceAndTheOthersSyncMeanwhile(
      backEnd: BackEnd
    ) throws {
      let run = try devices(of: RunningHub("--max-trees 2", on: backEnd))
      let refused = try run(
        """
        p expand b1; p expand --all --tree wrok 2>/dev/null; syncs p
        p expand b1 --tree work; p expand b2; q expand b3; syncs q
        syncs p; echo $?; syncs q; espalier count --db p.db; espalier count --db q.db
        """)
      #expect(refused.output == "1\n33\n33\n", "\(refused)")
      #expect(refused.errors.contains(#"marks of "work""#))
      #expect(refused.errors.contains(#""wrok""#))
      let mended = try run(
        """
        p collapse --all --tree wrok; p deselect --all --tree wrok
        syncs p && syncs q && espalier count --db q.db --tree work && espalier sync --db p.db --json $hub
        """)
      #expect(mended.output == "31\n{\"sent\":0,\"received\":0}\n", "\(mended)")
    }

    @Test func oneTreeTooManyCostsFewRequests() async throws {
      struct Counting: SyncTransport {
        let hub: HubClient
        let requests = Locked(0)

        func response(to request: SyncRequest) async throws -> SyncResponse {
          requests.withLock { $0 += 1 }
          return try await hub.response(to: request)
        }
      }
      let hub = try RunningHub("--max-trees 100")
      let store = try hub.shell.sandbox.store()
      for tree in 0...100 {
        try store.user(named: "ana").tree(named: "\(tree)").outline().expandAll()
      }
      let transport = Counting(hub: try hub.client())
      await #expect(throws: EspalierError.self) {
        try await store.user(named: "ana").sync(through: transport, peer: "hub")
      }
      #expect(transport.requests.withLock { $0 } < 35)
      #expect(
        try hub.shell.lines("espalier changes --db hub.db --user ana | grep -c mark") == ["100"])
    }

    @Test(arguments: BackEnd.allCases) func roomIsMadeEvenByMarksThatComeInALaterBatch(
      backEnd: BackEnd
    ) async throws {
      let hub = try RunningHub("--max-marks 4", on: backEnd)
      let store = try hub.shell.sandbox.store { $0.syncBatchSize = 2 }
      func outline(_ tree: String) throws -> Outline {
        try store.user(named: "ana").tree(named: tree).outline()
      }
      for tree in ["old", "new"] {
        try store.defaultUser.tree(named: tree).import(TreeSource("A(a), B(b), C(c), D(d)"))
      }
      try outline("old").expand(["A", "B", "C", "D"])
      try await store.user(named: "ana").sync(with: hub.client())
      try outline("new").expand(["A", "B", "C", "D"])
      try outline("old").collapseAll()
      #expect(try await store.user(named: "ana").sync(with: hub.client()).sent == 5)
      #expect(try hub.inspect("espalier changes --db hub.db --user ana | grep -c new") == ["4"])
    }
  }
#endif
