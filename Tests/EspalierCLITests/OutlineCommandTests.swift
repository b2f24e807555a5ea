import Testing

struct OutlineCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    #expect(
      try shell.lines("espalier import zoo.csv --json") == [#"{"added":6,"removed":0,"changed":0}"#]
    )
  }

  @Test func rowsAreDrawnAsATree() throws {
    #expect(
      try shell.lines("espalier expand Animals; espalier show") == [
        "inserted rows 1-2; updated row 0; 4 rows in all",
        "▾ [ ] Animals (1)", "  ▸ [ ] Birds (11)", "    [ ] Fish (12)", "▸ [ ] Plants (2)",
      ])
  }

  @Test func jsonHasTheDocumentedShape() throws {
    #expect(
      try shell.lines(
        "for c in 'reveal 111' 'show --limit 2' 'toggle 12' count 'index 12' stats check; do espalier --json $c; done"
      ) == [
        #"{"removed":[],"inserted":[{"start":1,"count":3}],"updated":[{"start":0,"count":1}],"count":5}"#,
        #"{"index":0,"id":"1","name":"Animals","parent":null,"level":1,"leaf":false,"expanded":true,"check":"off","children":2}"#,
        #"{"index":1,"id":"11","name":"Birds","parent":"1","level":2,"leaf":false,"expanded":true,"check":"off","children":1,"data":{"legs":"2"}}"#,
        #"{"removed":[],"inserted":[],"updated":[],"count":5,"activated":"12"}"#,
        "5", "3", #"{"nodes":6,"roots":2,"leaves":3,"depth":3}"#, #"{"ok":true}"#,
      ])
  }

  @Test func usersTreesAndRootsAreApart() throws {
    #expect(
      try shell.lines(
        """
        espalier --user=ana expand --all >/dev/null; espalier count; ESPALIER_USER=ana espalier count
        espalier count --user ana --root Birds
        export ESPALIER_TREE=other; espalier add Oak >/dev/null; espalier count --user ana
        """) == ["2", "6", "1", "1"])
  }

  @Test func nodesMayComeFromStandardInput() throws {
    #expect(
      try shell.lines(#"printf '1\r\nPlants\n\n' | espalier expand - >/dev/null; espalier count"#)
        == ["5"])
  }

  @Test(arguments: [
    ("index 111", "hidden"), ("expand 1 nobody", "\"nobody\""), ("toggle 2 --root 1", "not under"),
    ("import zoo.csv", "already has 6 nodes"), ("count --db none.db", "no store at none.db"),
    ("expand --all --db zoo.csv", "not a database"), ("show >/dev/full", "cannot write the output"),
    ("import none.csv --db new.db", "none.csv: cannot read it"),
    ("import - --db new.db <<<$'id,parent\\n1,\\n1,'", "standard input: line 3"),
  ])
  func aRefusalExitsWith1AndChangesNothing(command: String, cause: String) throws {
    let before = try shell.sandbox.contents()
    let outcome = try shell.run("espalier \(command)")
    #expect(outcome.status == 1)
    #expect(outcome.output.isEmpty)
    #expect(outcome.errors.contains(cause))
    #expect(try shell.sandbox.contents() == before)
  }

  @Test func readingAndDryRunsWriteNothing() throws {
    let before = try shell.sandbox.contents()
    let script =
      "espalier show --user new && espalier check && espalier import zoo.csv --dry-run --db new.db"
    #expect(try shell.lines(script).last == "added: 6, removed: 0, changed: 0")
    #expect(try shell.sandbox.contents() == before)
  }

  @Test func controlCharactersAreEscaped() throws {
    try shell.sandbox.write("odd.csv", "id,parent,name\na\u{7},,\"x\u{1B}[2J\ny\u{9B}\"\n")
    #expect(
      try shell.lines("espalier import odd.csv --tree odd >/dev/null; espalier show --tree odd")
        == [#"  [ ] x\u{1B}[2J\ny\u{9B} (a\u{7})"#])
  }

  @Test func aClosedPipeEndsTheOutputQuietly() throws {
    try shell.run("{ echo id,parent; seq -f '%g,' 30000; } | espalier import - --tree long")
    let outcome = try shell.run("espalier show --tree long | head -n 1")
    #expect(outcome.status == 0)
    #expect(outcome.output == "  [ ] 1 (1)\n")
    #expect(outcome.errors.isEmpty)
  }

  @Test func progressShowsOnlyOnATerminal() throws {
    #expect(
      try shell.run("script -qec 'espalier import zoo.csv --tree a' /dev/null").output.contains(
        "] 100%"))
    #expect(try !shell.run("espalier import zoo.csv --tree b").errors.contains("%"))
  }

  @Test func checkFindsAndRepairs() throws {
    try shell.sandbox.connection().execute("UPDATE node SET size = 7 WHERE id = '11'")
    let outcome = try shell.run("espalier check")
    #expect(outcome.status == 1)
    #expect(outcome.output.contains("\"11\""))
    #expect(try shell.lines("espalier check --repair") == ["ok"])
  }

  @Test func processesMayCreateOneStoreAtOnce() throws {
    let script =
      "for t in 1 2 3 4 5 6; do espalier import zoo.csv --db race.db --tree $t 2>&1 & done | grep -c 'added: 6'"
    #expect(try shell.lines(script) == ["6"])
  }
}
