#if Hub
  import Espalier
  import Foundation
  import TestSupport
  import Testing

  /// What reaches a hub, and whom it lets in, is what people meant.
  struct HubPrivacyTests {
    private let hub: RunningHub
    private var shell: Shell { hub.shell }

    /// Ana shares the zoo with Bob, as a writer.
    init() throws {
      hub = try RunningHub()
      _ = try shell.lines(
        """
        set -e; espalier import zoo.csv --db p.db; espalier tree sync on --db p.db --user ana
        \(hub.syncCommand("p")) > first; \(share("bob writer"))
        """)
    }

    private func share(_ words: String) -> String {
      "espalier share \(hub.url) \(words) --user ana --token-file ana.token"
    }

    private var joinAsBob: String {
      "espalier tree join \(hub.url) --tree ana/main --db b.db --user bob --token-file bob.token"
    }

    @Test func anUploadIsReported() throws {
      #expect(
        try shell.lines("tail -1 first") == [
          "nodes of main: sent: 0, received: 0, uploaded: 6 nodes"
        ])
      #expect(try !shell.run(hub.syncCommand("p")).output.contains("uploaded"))
    }

    @Test func aSyncOfOneTreeKeepsTheDiaryAtHome() throws {
      let sync = hub.syncCommand("b", user: "bob")
      _ = try shell.lines(
        """
        set -e; \(joinAsBob); export ESPALIER_DB=b.db ESPALIER_USER=bob ESPALIER_TREE=diary
        espalier add Secret --id secret; espalier select secret; espalier tree sync on
        espalier rename 2 Flora --tree ana/main; espalier expand 1 --tree ana/main
        \(sync) --tree ana/main; \(hub.syncCommand("p"))
        timeout --preserve-status 1 \(sync) --tree ana/main --watch || true
        """)
      #expect(try shell.lines("espalier get 2 --db p.db") == ["2\tFlora"])
      #expect(try shell.lines("espalier tree list --db hub.db") == ["ana/main"])
      #expect(try shell.lines("espalier changes --db hub.db --user bob | grep -c kind") == ["1"])
      let whole = try shell.lines("ESPALIER_TREE=ana/main \(sync) --json")[0]
      #expect(whole.contains(#"{"tree":"diary","sent":0,"received":0,"uploaded":1}"#))
      #expect(try shell.lines("espalier changes --db hub.db --user bob | grep -c secret") == ["2"])
    }

    @Test func aJoinLeavesOnePrivateFile() throws {
      for _ in 0..<5 {
        let files = try shell.lines("rm -f b.db; \(joinAsBob) >/dev/null; stat -c '%n %a' b.db*")
        #expect(files == ["b.db 600"])
      }
    }

    @Test func aRemovedUsersChangesDoNotGoOutAsAnothers() throws {
      _ = try shell.lines(
        """
        \(joinAsBob); export ESPALIER_DB=b.db ESPALIER_TREE=ana/main
        espalier add Unsent --user bob; espalier user remove bob --force
        """)
      #expect(try shell.run(joinAsBob).errors.contains("tree join PEER --tree NAME --replace"))
      _ = try shell.lines("\(joinAsBob) --replace")
      #expect(try shell.lines("espalier find Unsent --count --db b.db --tree ana/main") == ["0"])
    }

    @Test(arguments: ["mv", "cp"])
    func anIdleHubNoticesThatItsFileWasReplaced(command: String) throws {
      _ = try shell.lines(
        "espalier init --db new.db; cp new.db copy.db; \(command) copy.db hub.db")
      try waitUntil { try shell.run("test -e hub.db-wal").status != 0 }
      #expect(hub.stop() != 0)
      #expect(hub.log.contains("was replaced while it was open"))
      #expect(try shell.run("cmp new.db hub.db").status == 0)
    }

    @Test func removingATreeSaysThatTheHubKeepsIt() throws {
      let outcome = try shell.run("espalier tree remove main --db p.db")
      #expect(outcome.status == 0)
      #expect(outcome.errors.contains("stays on the hub at \(hub.url)"))
    }

    @Test(arguments: ["user remove ana", "tree remove ana/main"])
    func aSharedTreeLeavesTheHubsFileOnlyWithForce(command: String) throws {
      let outcome = try shell.run("espalier \(command) --db hub.db")
      #expect(outcome.status == 1)
      #expect(outcome.errors.contains(#"take "ana/main" from "bob""#))
      #expect(try shell.lines("espalier tree list --db hub.db") == ["ana/main"])
      _ = try shell.lines("espalier \(command) --db hub.db --force")
      #expect(try shell.lines("espalier tree list --db hub.db") == [])
    }

    @Test(arguments: ["", "--keep-tokens"])
    func aRevokedTokenStaysRevokedAfterARestore(option: String) throws {
      _ = try shell.lines(
        "espalier backup monday.db --db hub.db; espalier-hub token revoke bob --db hub.db")
      #expect(try shell.run("espalier restore monday.db --db hub.db").status == 1)
      hub.stop(SIGKILL)
      _ = try shell.lines("espalier restore monday.db --db hub.db \(option)")
      try hub.start()
      #expect(try shell.run(joinAsBob).errors.contains("unknown or revoked"))
      #expect(try shell.run(hub.syncCommand("p")).status == 0)
    }

    @Test(arguments: [("none", ["ana\towner"]), ("reader", ["ana\towner", "bob\treader"])])
    func aRoleThatWasTakenAwayStaysAway(role: String, members: [String]) throws {
      _ = try shell.lines("espalier backup monday.db --db hub.db; \(share("bob \(role)"))")
      hub.stop()
      _ = try shell.lines("espalier restore monday.db --db hub.db")
      try hub.start()
      #expect(try shell.lines(share("")) == members)
    }

    @Test(
      arguments: ["rm hub.db", "yes | head -c 9000 > hub.db"], [("", 0), ("--keep-tokens", 2)])
    func withoutAReadableStoreTheTokensGo(damage: String, outcome: (option: String, tokens: Int))
      throws
    {
      hub.stop()
      _ = try shell.lines(
        "espalier backup monday.db --db hub.db; \(damage); espalier restore monday.db --db hub.db \(outcome.option)"
      )
      #expect(try shell.lines("espalier-hub token list --db hub.db").count == outcome.tokens)
    }
  }
#endif
