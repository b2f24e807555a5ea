#if Hub
  import Espalier
  import EspalierHTTP
  import Foundation
  import TestSupport
  import Testing

  /// What each release stored of a shared tree must open whole, and then forget.
  /// `Scripts/record-shared-fixture` tells what is in the folder.
  struct SharedFixtureTests {
    /// The address that the stores know their hub by.
    private static let peer = "http://127.0.0.1:18029"
    private static let releases = ["1.1", "1.2"]

    private let shell: Shell

    init() throws {
      shell = try Shell()
    }

    private func copyFiles(of release: String) throws {
      let folder = Sandbox.projectRoot.appending(path: "Tests/Fixtures/shared-\(release)")
      _ = try shell.lines("cp '\(folder.path)'/* . && chmod u+w * && mv hub.sqlite hub.db")
    }

    private func command(_ words: String, on user: String) -> String {
      "espalier \(words) --db \(user).sqlite --user \(user) --tree \(user == "ana" ? "" : "ana/")main"
    }

    private func expect(_ user: String, toShow file: String) throws {
      #expect(try shell.run(command("export", on: user)).output == shell.text(of: file), "\(user)")
      #expect(try shell.lines("espalier check --db \(user).sqlite") == ["ok"], "\(user)")
    }

    /// Whether what a command prints has any text that was removed or replaced, also in hexadecimal.
    private func hasRemovedText(_ command: String) throws -> Bool {
      try shell.lines("\(command) | { grep -acE 'gone|676f6e65' || true; }") != ["0"]
    }

    private func startHub(on backEnd: BackEnd) throws -> RunningHub {
      let database = try backEnd.newLocation(in: shell.sandbox)
      if backEnd == .postgres {
        _ = try shell.lines("psql -q -v ON_ERROR_STOP=1 \(database) -f hub.sql")
      }
      try #require(try hasRemovedText(contents(of: database)))
      let hub = try RunningHub(database: database, in: shell)
      try hub.createToken(for: "cy")
      return hub
    }

    private func contents(of database: String) -> String {
      database.hasSuffix(".db") ? "cat hub.db*" : "pg_dump \(database)"
    }

    @Test(
      arguments: BackEnd.allCases,
      releases.flatMap { [($0, ["ana", "bob", "cy"]), ($0, ["cy", "bob", "ana"])] })
    func aHubAndItsMembersMergeAsBeforeAndForget(backEnd: BackEnd, trial: (String, [String]))
      async throws
    {
      let (release, order) = trial
      try copyFiles(of: release)
      let hub = try startHub(on: backEnd)
      _ = try shell.lines(
        "espalier tree join \(hub.url) --db early.sqlite --user cy --tree ana/main --token-file cy.token"
      )
      #expect(
        try shell.run("espalier export --db early.sqlite --tree ana/main").output
          == shell.text(of: "cy.csv"))
      for user in order + order {
        let store = try Store(path: shell.sandbox.path("\(user).sqlite"))
        let summary = try await store.user(named: user).sync(
          through: hub.client(user), peer: Self.peer)
        #expect(summary.trees.map(\.refusal?.code) == [nil], "\(user)")
      }
      for user in order { try expect(user, toShow: "merged.csv") }
      #expect(try !hasRemovedText(contents(of: hub.database)))
      _ = try shell.lines(
        "rm cy.sqlite*; " + command("tree join \(hub.url) --token-file cy.token", on: "cy"))
      try expect("cy", toShow: "merged.csv")
      #expect(try !hasRemovedText("cat cy.sqlite*"))
    }

    @Test(.enabled(if: BackEnd.server != nil))
    func anUpgradeOnPostgresThatIsKilledAtAnyStepChangesNothing() throws {
      try copyFiles(of: "1.1")
      let database = try BackEnd.postgres.newLocation(in: shell.sandbox)
      try shell.sandbox.write(
        "killer.sql",
        """
        CREATE SEQUENCE public.step;
        CREATE FUNCTION public.die() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
          IF nextval('public.step') >= 0 THEN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(5); END IF;
        END $$;
        ALTER SEQUENCE public.step MINVALUE -1000;
        CREATE EVENT TRIGGER killer ON ddl_command_end EXECUTE FUNCTION public.die();
        """)
      let lines = try shell.lines(
        """
        set -e; psql -q -v ON_ERROR_STOP=1 \(database) -f hub.sql -f killer.sql >/dev/null
        dump() { pg_dump --schema espalier \(database) | grep -v 'restrict '; }
        dump > before.sql
        for step in $(seq 200); do
          psql -q \(database) -c "SELECT setval('public.step', -$step)" >/dev/null
          espalier-hub token create dee --db \(database) >/dev/null 2>&1 && break
          dump | cmp - before.sql
        done
        echo $step; espalier-hub tree list --db \(database)
        """)
      #expect((10..<200).contains(Int(lines[0]) ?? 0))
      #expect(lines[1].contains("ana/main"))
    }

    @Test(arguments: releases, ["ana", "bob"])
    func storesMergeAsBeforeWhicheverIsUpgradedFirst(release: String, first: String) throws {
      try copyFiles(of: release)
      let second = first == "ana" ? "bob" : "ana"
      _ = try shell.lines(command("expand bed", on: first))
      try expect(first, toShow: "\(first).csv")
      for (from, to) in [(first, second), (second, first)] {
        _ = try shell.lines(
          "\(command("changes --nodes", on: from)) | sed '$s/,\"tree\":.*}/}/' | \(command("apply -", on: to))"
        )
      }
      for user in [first, second] { try expect(user, toShow: "merged.csv") }
    }

    @Test(arguments: releases, ["ana", "bob", "cy"])
    func aStoreThatIsReadOnlyOpensWholeAndCanBeJoined(release: String, user: String) throws {
      try copyFiles(of: release)
      let tree = user == "ana" ? "main" : "ana/main"
      let lines = try shell.lines(
        """
        set -e; chmod a-w \(user).sqlite; cp \(user).sqlite before
        \(Shell.unprivileged) \(command("export", on: user)) | cmp - \(user).csv
        \(Shell.unprivileged) espalier tree join \(user).sqlite --db new.db --user \(user) --tree \(tree) >/dev/null
        espalier export --db new.db --tree \(tree) | cmp - \(user).csv
        cmp before \(user).sqlite
        \(Shell.unprivileged) espalier check --db \(user).sqlite
        """)
      #expect(lines == ["ok"])
      // A reader doesn't settle, and so passes removed text on until a writer's blanks have come.
      guard user != "cy" else { return }
      #expect(try shell.run("cat new.db* | grep -aE 'gone-(pot|twig|nail)'").output == "")
    }

    @Test(arguments: releases, [["adds", "removal"], ["removal", "adds"]])
    func changeFilesApplyInAnyOrderAndAreForgotten(release: String, files: [String]) throws {
      try copyFiles(of: release)
      _ = try shell.lines(
        """
        set -e; espalier import base.csv; espalier tree sync on
        espalier apply \(files[0]).jsonl; espalier apply \(files[1]).jsonl
        espalier export | cmp - applied.csv; espalier check
        espalier changes --nodes > today.jsonl
        """)
      #expect(shell.text(of: "today.jsonl").contains("Hose"))
      #expect(try !hasRemovedText("cat today.jsonl"))
    }
  }
#endif
