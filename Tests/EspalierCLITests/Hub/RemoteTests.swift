#if Hub
  import Espalier
  import Foundation
  import TestSupport
  import Testing

  /// Ana and Bob each have a store with the hub as its remote, and Ana has synced the zoo.
  struct RemoteTests {
    private func start(on backEnd: BackEnd = .sqlite) throws -> RunningHub {
      let hub = try RunningHub(on: backEnd)
      _ = try hub.shell.lines(
        """
        set -e; for user in ana bob; do espalier remote add \(hub.url)/ --token-file $user.token --db $user.db; done
        export ESPALIER_DB=ana.db; espalier import zoo.csv; espalier tree sync on; espalier sync
        """)
      return hub
    }

    /// What a script prints on both outputs, in which `ana` and `bob` run `espalier` on their stores.
    private func run(_ script: String, on hub: RunningHub) throws -> [String] {
      try hub.shell.lines(
        #"ana() { espalier "$@" --db ana.db; }; bob() { espalier "$@" --db bob.db; }; { \#(script); } 2>&1"#
      )
    }

    @Test(arguments: BackEnd.allCases) func aTreeLivesAndEndsWithNoURLUserOrToken(backEnd: BackEnd)
      throws
    {
      let hub = try start(on: backEnd)
      let lines = try run(
        """
        { ana tree title Zoo; ana sync; bob tree join --invite "$(ana share --invite writer --expires 1h)"; } >/dev/null
        bob remote trees --json
        bob add Oak; bob import zoo.csv --replace 2>&1 | tail -1; bob tree sync on; bob tree delete
        for name in Fern Elm; do bob rename 21 $name --tree ana/main >/dev/null; done
        bob status --json | sed 's/"20[^"]*Z"/TIME/'
        ana share cy reader; ana tree delete; bob sync >/dev/null; bob status --json; ana status
        """, on: hub)
      let missing = #"espalier: there is no tree "main" in bob.db; --tree chooses among "ana/main""#
      #expect(lines[0] == #"{"tree":"ana/main","title":"Zoo","role":"writer","joined":true}"#)
      #expect(lines[1...4].allSatisfy { $0 == missing })
      #expect(
        lines[5]
          == #"{"tree":"ana/main","role":"writer","unsent":2,"conflicts":0,"lastSync":TIME,"title":"Zoo"}"#
      )
      #expect(lines[6].contains("--invite"))
      #expect(lines[7] == "deleted main")
      #expect(lines[8].contains("kept as a plain tree"))
      #expect(lines[9].contains(#""kept":true"#))
      #expect(lines.count == 10)
    }

    @Test func aTokenLiesOutsideTheStoreAndGoesOnlyToItsHub() throws {
      let hub = try start()
      let lines = try run(
        """
        stat -c %a config/espalier config/espalier/tokens/* ana.db; grep -c esp_ ana.db
        ESPALIER_TOKEN=of-another-hub ana sync --json
        ana remote add \(hub.url) --token-file bob.token --user ana
        cp ana.db moved.db; sqlite3 moved.db "UPDATE remote SET address = address || '/elsewhere'"
        espalier sync --db moved.db
        ana remote remove origin --revoke; ls config/espalier/tokens | wc -l; ana sync
        espalier-hub token list --db hub.db | cut -f1; ana tree join \(hub.url) --all --tree x; true
        """, on: hub)
      #expect(lines[..<5] == ["700", "600", "600", "600", "0"])
      #expect(lines[5].hasPrefix(#"{"sent":0"#))
      #expect(lines[6].contains(#"the token is for the user "bob""#))
      #expect(lines[7].contains("a hub needs a token"))
      #expect(lines[8...9] == ["removed origin", "1"])
      #expect(lines[10].contains("has no remote"))
      #expect(lines[11] == "bob")
      #expect(lines[12].contains("leave out --tree"))
    }

    @Test func deletingAnAccountTakesItsOwnTokenAndLeavesPlainTrees() throws {
      let hub = try start()
      let lines = try run(
        """
        XDG_CONFIG_HOME=$PWD/other ESPALIER_TOKEN=$(cat bob.token) ana remote remove origin --delete-account
        ana sync orign; ana remote add ana.db; ana remote remove origin --delete-account; ana status
        espalier-hub token list --db hub.db | cut -f1
        """, on: hub)
      #expect(lines[0].contains(#"the token is for the user "bob", but the remote for "ana""#))
      #expect(lines[1].contains(#"the remotes are "origin""#))
      #expect(lines[2].contains("can't be its own remote"))
      #expect(lines[3].contains(#"deleted the account of "ana"; this store keeps "main""#))
      #expect(lines[4...] == ["removed origin", "main\tkept from a deleted tree", "bob"])
    }

    @Test func aTreeStaysOffASecondHubThatKnowsAnotherUser() throws {
      let hub = try start()
      let other = try RunningHub()
      let lines = try run(
        """
        echo \(other.token("bob")) | ana remote add \(other.url) --token-file - --name work >/dev/null
        ana sync work >/dev/null; ana tree sync on --user bob --force >/dev/null; ana sync work >/dev/null
        """, on: hub)
      #expect(lines[0].contains("tree sync on --tree NAME --user bob"))
      #expect(lines[1].contains("only when it is named"))
    }

    @Test func anOwnersTreeHasOneNameAndSeveralRemotesNeedOne() throws {
      let hub = try start()
      let lines = try run(
        """
        espalier tree join \(hub.url) --tree ana/main --user ana --token-file ana.token --db phone.db >/dev/null
        espalier tree list --db phone.db
        ana remote add phone.db --name phone | cut -f1; ana sync; ana remote trees phone; ana sync phone --json
        ana remote add bob.db --name phone; ana remote add bob.db --name a/b; ana remote list | cut -f1
        """, on: hub)
      #expect(lines[..<2] == ["main", "phone"])
      #expect(lines[2].contains(#"name one of "origin", "phone""#))
      #expect(lines[3] == "main\t\tjoined\t")
      #expect(lines[4].contains(#"{"tree":"main","sent":0,"received":0}"#))
      #expect(lines[5].contains("already"))
      #expect(lines[6].contains("has no / or :"))
      #expect(lines[7...] == ["origin", "phone"])
    }

    @Test func theBrowserShowsWhatAWatchFinds() throws {
      let hub = try start()
      try hub.shell.startTerminal(running: "espalier browse --db ana.db")
      defer { _ = try? hub.shell.run("tmux -S tmux kill-server") }
      func expectScreen(_ text: String, line: Int = #line) throws {
        try waitUntil(line: line) {
          try hub.shell.run("tmux -S tmux capture-pane -p").output.contains(text)
        }
      }
      _ = try run("ana add Oak", on: hub)
      try expectScreen("1 unsent, synced just now")
      let watch = try hub.shell.start("espalier sync --watch --db ana.db >/dev/null 2>&1")
      defer { watch.end(with: SIGKILL) }
      try expectScreen("up to date")
      hub.stop()
      try expectScreen("offline, synced just now")
      _ = try hub.shell.lines("espalier-hub token revoke ana --db hub.db")
      try hub.start()
      try expectScreen("refused")
    }
  }
#endif
