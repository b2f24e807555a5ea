#if Hub
  import EspalierSQLite
  import Foundation
  import TestSupport
  import Testing

  /// What the commands of a hub's operator refuse, and what they keep private.
  @Suite(.serialized) struct HubOperatorTests {
    @Test(arguments: BackEnd.allCases, ["user remove ana", "tree remove ana/main"])
    func aTreeWithMembersGoesOnlyByForce(backEnd: BackEnd, command: String) throws {
      let hub = try RunningHub(on: backEnd)
      let asAna = "--db ana.db --user ana"
      let share = "espalier share \(hub.url) \(asAna) --token-file ana.token"
      _ = try hub.shell.lines(
        """
        espalier import zoo.csv \(asAna); espalier tree sync on \(asAna); \(hub.syncCommand("ana"))
        \(share) bob writer
        """)
      let refused = try hub.shell.run("espalier-hub \(command) --db '\(hub.database)'")
      #expect(refused.status == 1)
      #expect(refused.errors.contains(#""ana/main" from "bob""#))
      #expect(refused.errors.contains("--force"))
      #expect(try hub.shell.lines(share) == ["ana\towner", "bob\twriter"])
      let forced = try hub.shell.lines(
        "export ESPALIER_DB='\(hub.database)'; espalier-hub \(command) --force; espalier-hub tree list"
      )
      #expect(forced == ["removed \(command.split(separator: " ")[2])"])
    }

    @Test(arguments: ["token create bo", "token revoke ana", "user remove ana"])
    func aWriteMakesTheStoreItsOwnersAlone(command: String) throws {
      let shell = try Shell()
      _ = try shell.lines("espalier-hub token create ana --db hub.db")
      // It keeps the side files in being.
      let other = try Connection(
        path: shell.sandbox.path("hub.db"), mode: .readWrite, busyTimeout: .seconds(30))
      _ = try other.integer("SELECT count(*) FROM token")
      let modes = try shell.lines(
        "chmod 644 hub.db*; ln -s hub.db link; espalier-hub \(command) --db link >/dev/null; stat -c %a hub.db*"
      )
      #expect(modes == ["600", "600", "600"])
      withExtendedLifetime(other) {}
    }

    @Test func servingOrCopyingIntoAStoreMakesItPrivateAndARefusalDoesNot() throws {
      let hub = try RunningHub()
      let modes = try hub.shell.lines(
        """
        umask 022; for name in copied refused served; do espalier init --db $name.db >/dev/null; done
        espalier-hub copy --from hub.db --to copied.db >/dev/null
        espalier-hub user remove nobody --db refused.db; espalier-hub token list --db refused.db
        stat -c %a copied.db refused.db
        """)
      #expect(modes == ["600", "644"])
      let served = try RunningHub(database: "served.db", in: hub.shell)
      #expect(try served.shell.lines("stat -c %a served.db*") == ["600", "600", "600"])
    }

    @Test func tokensAreListedByIdLabelOrUser() throws {
      let lines = try Shell().lines(
        """
        export ESPALIER_DB=hub.db
        for label in phone laptop; do espalier-hub token create ana --label $label >/dev/null; done
        id=$(espalier-hub token create bo --label phone | tr -d '\\n' | sha256sum | cut -c 1-8)
        for filter in "--id $id" "--label phone" "--user ana --label laptop" "--label none"; do
          echo "($(espalier-hub token list $filter | cut -f 1,4 | xargs))"
        done
        """)
      #expect(lines == ["(bo phone)", "(ana phone bo phone)", "(ana laptop)", "()"])
    }

    @Test(arguments: [
      "token create ana --tree main", "token revoke ana --tree main", "user remove ana --tree main",
      "copy --from hub.db --to new.db --user ana",
    ])
    func anOptionThatWouldNotNarrowACommandIsRefused(command: String) throws {
      let shell = try Shell()
      _ = try shell.lines("espalier-hub token create ana --db hub.db")
      #expect(try shell.run("ESPALIER_DB=hub.db espalier-hub \(command)").status == 2)
      #expect(try shell.lines("espalier-hub token list --db hub.db | cut -f 1") == ["ana"])
    }

    @Test func aPushWhoseTokenGoesWhileItWaitsForTheFileIsRefused() throws {
      let hub = try RunningHub()
      let other = try Connection(
        path: hub.shell.sandbox.path("hub.db"), mode: .readWrite, busyTimeout: .seconds(30))
      let push = try other.write {
        let push = try hub.send("POST /v1/sync", body: RunningHub.push(["a"]))
        // Tokens are looked up in turn, so the push has been let in once these are answered.
        for _ in 0..<2 { _ = try hub.end() }
        try other.execute("DELETE FROM token WHERE user = 'ana'")
        return push
      }
      #expect(push.receive().outcome == "401 badToken")
      #expect(try hub.shell.lines("espalier-hub user list --db hub.db") == ["bob"])
    }
  }
#endif
