import Testing

struct LiveTreeCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    try shell.sandbox.write(
      "t.csv", "id,parent,name,size\nT,,T,\nA,T,A,\na10,A,a10,1\nA2,A,A2,20\nB,T,B,\n")
    _ = try shell.lines("espalier import t.csv --expanded >/dev/null")
  }

  func ids(after command: String) throws -> String {
    try shell.lines("{ \(command); } >/dev/null; espalier descendants T | cut -f1").joined(
      separator: " ")
  }

  @Test func sortGoesByNamesOrData() throws {
    #expect(try ids(after: "espalier sort A") == "A A2 a10 B")
    #expect(try ids(after: "espalier sort A --by data.size") == "A a10 A2 B")
    #expect(try ids(after: "espalier sort --descending --recursive") == "B A a10 A2")
    #expect(try shell.run("espalier sort --by size").status == 2)
  }

  @Test func aReloadMovesAddsAndRemoves() throws {
    #expect(
      try shell.lines(
        #"echo '[{"id":"A2","name":"A2"},{"id":"n","name":"n"}]' | espalier import - --under B --replace"#
      ) == [
        "added: 1, removed: 0, changed: 1"
      ])
    #expect(try ids(after: "echo '[]' | espalier import - --under A --replace") == "A B A2 n")
    #expect(
      try shell.run(#"echo '[{"id":"T","name":"T"}]' | espalier import - --under B --replace"#)
        .status == 1)
  }

  @Test func anUnloadedNodeWithAnExceptionIsMixedAndHasRules() throws {
    #expect(
      try shell.lines(
        "espalier select A >/dev/null; espalier deselect a10 >/dev/null; espalier unload A --json")
        == [
          #"{"removed":[{"start":2,"count":2}],"inserted":[],"updated":[{"start":0,"count":2}],"count":3}"#
        ])
    #expect(try shell.lines("espalier show --limit 2") == ["▾ [-] T (T)", "  ▾ [-] A … (A)"])
    #expect(
      try shell.lines("espalier selected --rules").first
        == #"{"id":"A","reach":"below","selected":true}"#)
  }

  @Test func theSyncSettingIsListedOnlyWhenItIsSet() throws {
    #expect(try shell.lines("espalier config sync") == [#"{"sync":"both"}"#])
    #expect(try shell.lines("espalier config")[0].contains("sync") == false)
    #expect(
      try shell.lines("espalier config sync open; espalier config")[1].hasSuffix(
        #","sync":"open"}"#))
    #expect(
      try shell.lines("espalier select A >/dev/null; espalier changes | grep -c selected || true")
        == ["0"])
  }
}
