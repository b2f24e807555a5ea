#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierReplication
  import Foundation
  import TestSupport
  import Testing

  /// Ana owns the zoo, and Bob is who she shares it with.
  struct HubTreeTests {
    private func start(_ options: String = "", on backEnd: BackEnd = .sqlite) throws -> RunningHub {
      let hub = try RunningHub(options, on: backEnd)
      _ = try hub.shell.lines(
        "espalier import zoo.csv --db ana.db; espalier tree sync on --db ana.db --user ana; \(hub.syncCommand("ana"))"
      )
      return hub
    }

    @discardableResult
    private func run(_ command: String, as user: String, on hub: RunningHub) throws -> Shell.Outcome
    {
      try hub.shell.run(
        """
        export ESPALIER_DB=\(user).db ESPALIER_USER=\(user) ESPALIER_TOKEN=$(cat \(user).token) ESPALIER_TREE=\(user == "ana" ? "" : "ana/")main
        espalier \(command.replacing("URL", with: hub.url)) --json
        """)
    }

    private func names(of user: String, on hub: RunningHub) throws -> String {
      try Store(path: hub.shell.sandbox.path("\(user).db")).defaultUser.tree(
        named: user == "ana" ? "main" : "ana/main"
      ).nodes.descendants(of: nil).map(\.name).joined(separator: " ")
    }

    @Test(arguments: BackEnd.allCases) func rolesDecideWhoSendsAndWhoReceives(backEnd: BackEnd)
      throws
    {
      let hub = try start(on: backEnd)
      #expect(try run("tree join URL", as: "bob", on: hub).status == 1)
      try run("share URL bob writer", as: "ana", on: hub)
      #expect(try run("tree join URL", as: "bob", on: hub).status == 0)
      #expect(
        try run("share URL", as: "bob", on: hub).output
          == #"{"user":"ana","role":"owner"}\#n{"user":"bob","role":"writer"}\#n"#)
      #expect(try run("share URL ana none", as: "bob", on: hub).status == 1)
      for command in ["rename 21 Fern", "select 21", "sync URL", "rename 12 Cod"] {
        try run(command, as: "bob", on: hub)
      }
      for command in ["share URL bob reader", "rename 111 Wren", "sync URL"] {
        try run(command, as: "ana", on: hub)
      }
      #expect(try run("selected --count", as: "ana", on: hub).output.contains("0"))

      for _ in 0..<2 {
        let refused = try run("sync URL", as: "bob", on: hub)
        #expect(refused.status == 1)
        #expect(refused.output.contains(#""refused":"readOnly""#))
        #expect(refused.errors.contains("--replace"))
      }
      #expect(try names(of: "bob", on: hub) == "Animals Birds Wren Cod Plants Fern")
      #expect(try run("add Oak", as: "bob", on: hub).status == 1)
      #expect(try run("toggle 1", as: "bob", on: hub).status == 0)
      try run("tree join URL --replace", as: "bob", on: hub)
      #expect(try run("sync URL", as: "bob", on: hub).status == 0)
      #expect(
        try [names(of: "ana", on: hub), names(of: "bob", on: hub)].allSatisfy {
          $0 == "Animals Birds Wren Fish Plants Fern"
        })

      try run("share URL bob none", as: "ana", on: hub)
      #expect(try run("sync URL", as: "bob", on: hub).output.contains(#""refused":"noAccess""#))
      try run("tree sync off", as: "bob", on: hub)
      #expect(try run("sync URL", as: "bob", on: hub).status == 0)
      #expect(try run("add Oak", as: "bob", on: hub).status == 0)
    }

    @Test func aHubThatHasLostATreeGetsItAgainAndDeletesNothing() throws {
      let hub = try start()
      for command in ["add Oak", "sync URL"] { try run(command, as: "ana", on: hub) }
      hub.stop()
      _ = try hub.shell.lines("rm hub.db*")
      for user in ["ana", "bob"] { try hub.createToken(for: user) }
      try hub.start()
      for command in ["sync URL", "share URL bob reader"] { try run(command, as: "ana", on: hub) }
      try run("tree join URL", as: "bob", on: hub)
      #expect(try names(of: "bob", on: hub) == "Animals Birds Robin Fish Plants Moss Oak")
    }

    @Test(arguments: BackEnd.allCases) func aFullHubRefusesTheTreeAndTakesTheMarks(backEnd: BackEnd)
      throws
    {
      let hub = try start("--max-tree-bytes 300", on: backEnd)
      for command in ["add \(String(repeating: "x", count: 300))", "toggle 1"] {
        try run(command, as: "ana", on: hub)
      }
      let outcome = try run("sync URL", as: "ana", on: hub)
      #expect(outcome.status == 1)
      #expect(outcome.output.hasPrefix(#"{"sent":1,"#))
      #expect(outcome.output.contains(#""refused":"quota""#))
    }

    @Test(arguments: BackEnd.allCases) func watchesPassEditsBothWaysAndHearOfARole(backEnd: BackEnd)
      async throws
    {
      let hub = try start(on: backEnd)
      try run("share URL bob reader", as: "ana", on: hub)
      let store = try Store(path: hub.shell.sandbox.path("bob.db"))
      let client = try hub.client("bob")
      let tree = store.user(named: "bob").tree(named: "ana/main")
      try await tree.join(from: client)
      let watch = try hub.shell.start(hub.syncCommand("ana") + " --watch >/dev/null")
      let link = Task { try await store.user(named: "bob").keepInSync(with: client) }
      defer {
        watch.end(with: SIGTERM)
        link.cancel()
      }
      try run("rename 21 Fern", as: "ana", on: hub)
      try await eventually { try tree.nodes.node("21")?.name == "Fern" }
      try run("share URL bob writer", as: "ana", on: hub)
      try await eventually { try tree.role() == .writer }
      try tree.edit { try $0.remove("1", recursively: true) }
      try await eventually { try names(of: "ana", on: hub) == "Plants Fern" }
    }

    private static func removal(at stamp: Int64) -> TreeChange {
      TreeChange(node: NodeKey(rank: 1), entries: [Entry(Entry.Slot(.removal), stamp: stamp)])
    }

    @Test(arguments: [
      (
        "ana", [removal(at: 7), TreeChange(node: NodeKey(rank: 2), body: [0x11, 14, 0, 9])], "400"
      ),
      ("ana", [removal(at: 7), removal(at: 0)], "400"),
      ("ana", [removal(at: 7), removal(at: 1 << 62 - 1)], "400"),
      ("bob", [removal(at: 7)], "403"),
    ])
    func aBadRequestStoresNothing(user: String, changes: [TreeChange], status: String) throws {
      let hub = try start()
      try run("share URL bob reader", as: "ana", on: hub)
      let origin = try #require(
        try Store(path: hub.shell.sandbox.path("ana.db")).defaultUser.tree().nodes.origin())
      var request = TreeRequest(.sync, user: user, tree: "ana/main", origin: origin)
      request.changes = changes
      let body = String(decoding: try JSONEncoder().encode(request), as: UTF8.self)
      #expect(
        try hub.send("POST /v1/trees/sync", body: body, token: hub.token(user)).receive().outcome
          .hasPrefix(status))
      #expect(
        try run("sync URL", as: "ana", on: hub).output.contains(
          #"{"tree":"main","sent":0,"received":0}"#))
    }

    @Test func aRequestOfReleaseOneOneIsToldToUpgradeAndStoresNothing() throws {
      let hub = try start()
      let origin = try #require(
        try Store(path: hub.shell.sandbox.path("ana.db")).defaultUser.tree().nodes.origin())
      let body =
        #"{"version":1,"id":"x","action":"sync","user":"ana","tree":"main","origin":"\#(origin)","cursor":"0-0","changes":[{"kind":"removal","node":"1","stamp":"7","stamps":[]}]}"#
      #expect(try hub.send("POST /v1/trees/sync", body: body).receive().contains("upgrade it"))
      #expect(
        try run("sync URL", as: "ana", on: hub).output.contains(
          #"{"tree":"main","sent":0,"received":0}"#))
    }

    @Test func theFilesOfARunningHubKeepNoTextThatWasRemovedOrReplaced() throws {
      let hub = try RunningHub()
      let long = String(repeating: "gone-long ", count: 2_000)
      try hub.shell.sandbox.write(
        "tree.csv",
        """
        id,parent,name,note
        gone-base,,gone-name,gone-note
        gone-child,gone-base,gone-leaf,\(long)
        a,,gone-first,gone-value
        b,,Stays,

        """)
      func words(after commands: [String]) throws -> Set<String> {
        for command in commands + ["sync URL"] {
          try #require(run(command, as: "ana", on: hub).status == 0, "\(command)")
        }
        return Set(
          try hub.shell.lines("cat hub.db hub.db-wal hub.db-shm | grep -aoE 'gone-[a-z]{4}|Stays'"))
      }
      let held = try words(after: [
        "import tree.csv", "tree sync on", "sync URL", "rename a gone-second", "select gone-child",
        #"add gone-later --id gone-added --data '{"gone-member":"\#(long)"}'"#,
      ])
      #expect(
        held.isSuperset(of: ["gone-base", "gone-long", "gone-seco", "gone-adde", "gone-memb"]))
      let left = try words(after: [
        "rename a A", "set-data a '{}'", "remove gone-base --recursive", "remove gone-added",
      ])
      #expect(left == ["Stays"])
    }

    @Test(arguments: BackEnd.allCases) func theHubsOwnCommandsRemoveThemToo(backEnd: BackEnd) throws
    {
      let hub = try start(on: backEnd)
      try run("share URL bob writer", as: "ana", on: hub)
      let lines = try hub.shell.lines(
        """
        hub() { espalier-hub "$@" --db '\(hub.database)' 2>/dev/null || echo refused; }
        hub tree list; hub user list; hub user remove bob; hub user remove bob; hub tree remove main
        \(hub.syncCommand("ana").replacing("sync", with: "share"))
        hub tree remove ana/main; hub tree list; hub user list; hub tree list --merge
        """)
      #expect(
        lines == [
          "ana/main", "ana", "bob", "removed bob", "refused", "refused", "ana\towner",
          "removed ana/main", "ana", "refused",
        ])
    }

    @Test(.enabled(if: BackEnd.server != nil)) func aCopyThereAndBackKeepsTokensMarksTreesAndRoles()
      throws
    {
      let file = try start()
      for command in ["add Oak", "expand 1", "sync URL", "share URL bob reader"] {
        try run(command, as: "ana", on: file)
      }
      let url = try BackEnd.postgres.newLocation(in: file.shell.sandbox)
      #expect(
        try file.shell.run("espalier-hub copy --from \(url) --to none.db || ls none.db").status == 2
      )
      let copied = try file.shell.lines(
        "espalier-hub copy --from hub.db --to \(url); espalier-hub copy --from \(url) --to back.db")
      #expect(copied == Array(repeating: "tokens: 2, users: 2, marks: 1, trees: 1", count: 2))
      for target in [url, "back.db"] {
        #expect(
          try file.shell.run("espalier-hub copy --from hub.db --to \(target)").errors.contains(
            "name an empty one"))
        let hub = try RunningHub(database: target, in: file.shell)
        try run("tree join URL --replace", as: "bob", on: hub)
        #expect(try names(of: "bob", on: hub).hasSuffix("Moss Oak"))
        #expect(try run("add Elm", as: "bob", on: hub).status == 1)
        #expect(
          try hub.send("POST /v1/sync", body: RunningHub.push([])).receive().contains(
            #""node":"1""#))
      }
    }

    @Test func anOperatorRemovesATreeOrAUserWithAllThatIsTheirs() throws {
      let hub = try start()
      try run("share URL bob writer", as: "ana", on: hub)
      #expect(
        try hub.shell.lines("espalier tree list --db hub.db | cut -d '\"' -f 4") == ["ana/main"])
      _ = try hub.shell.lines("espalier user remove bob --db hub.db")
      #expect(try run("tree join URL", as: "bob", on: hub).status == 1)
      _ = try hub.shell.lines("espalier tree remove ana/main --db hub.db")
      for command in ["tree sync off", "add Oak", "tree sync on"] {
        try run(command, as: "ana", on: hub)
      }
      #expect(try run("sync URL", as: "ana", on: hub).status == 0)
      #expect(
        try hub.shell.lines(
          "espalier user remove ana --db hub.db >/dev/null; espalier tree list --db hub.db") == [])
    }
  }
#endif
