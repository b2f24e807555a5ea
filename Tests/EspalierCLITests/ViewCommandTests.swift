import TestSupport
import Testing

struct ViewCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    try shell.run("espalier import zoo.csv; espalier expand --all")
  }

  @Test func aViewIsMadeShownEditedExportedAndRemoved() throws {
    #expect(
      try shell.lines(
        "espalier view add legs --where 'legs>=0' --sum legs --sort sum.legs; espalier view list")
        == [#"the view "legs" has 4 nodes"#, "legs\t--where 'legs>=0' --sum legs --sort sum.legs"])
    #expect(
      try shell.lines("espalier set-data 12 --key legs 9.5 >/dev/null; espalier show --view legs")
        == [
          "▾ [ ] Animals (1) legs=13.5", "  ▾ [ ] Birds (11) legs=4",
          "      [ ] Robin (111) legs=2",
          "    [ ] Fish (12) legs=9.5",
        ])
    #expect(
      try shell.lines("espalier show --view legs --json --limit 1")[0].hasSuffix(
        #""sums":{"legs":13.5}}"#))
    #expect(
      try shell.lines(
        "espalier select --all --view legs >/dev/null; espalier selected; espalier index Fish --view legs"
      )
        == ["111\tRobin", "12\tFish", "3"])
    #expect(
      try shell.lines(
        "espalier export --view legs --depth 1; espalier export --view legs --json --depth 1") == [
          "id,parent,name,sum.legs", "1,,Animals,13.5",
          #"{"id":"1","parent":null,"name":"Animals","sums":{"legs":13.5}}"#,
        ])
    #expect(
      try shell.lines("espalier view list --json") == [
        #"{"name":"legs","where":["legs>=0"],"hide":[],"sum":["legs"],"sort":"sum.legs","decimal":null,"descending":false}"#
      ])
    #expect(try shell.lines("espalier view remove legs; espalier view list") == ["removed legs"])
  }

  @Test func aMistypedKeyAndAValueThatIsNoNumberAreNoted() throws {
    let outcome = try shell.run(
      #"espalier set-data 12 --key legs '"1,200"'; espalier view add v --sum legs --hide dnoe=1"#)
    #expect(outcome.status == 0)
    #expect(outcome.errors.contains(#""1,200" is not a number"#))
    #expect(outcome.errors.contains(#"no node has a value for the key "dnoe""#))
  }

  @Test(arguments: [
    ("view add v --where legs", 2, "--where takes a key"),
    ("view add v --hide 'legs>'", 1, "is missing"),
    ("view add v --sort legs", 2, "--sort takes"),
    ("view add v --descending", 2, "goes with --sort"),
    ("view list --sum legs", 2, "leave out --sum"), ("show --view v", 1, #"no view "v""#),
    ("export --view v", 1, #"no view "v""#), ("view remove v", 1, #"no view "v""#),
    ("set-data 12 --key legs four", 1, "not JSON"), ("copy Birds", 2, "copy needs --under"),
  ])
  func badInputIsRefused(command: String, status: Int32, message: String) throws {
    let outcome = try shell.run("espalier \(command)")
    #expect(outcome.status == status)
    #expect(outcome.errors.contains(message))
  }

  @Test func copyPrintsTheNewTopsID() throws {
    let names = try shell.lines(
      #"espalier descendants "$(espalier copy Animals --under 2)" --columns name"#)
    #expect(names == ["Birds", "Robin", "Fish"])
  }
}
