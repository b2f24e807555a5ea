import TestSupport
import Testing

/// A taxdump's merged ids and synonyms, and the data key that holds them.
struct AliasTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    _ = try shell.lines(
      #"""
      cp -r '\#(Sandbox.projectRoot.path)/docs/examples/bacteria' dump
      printf '7\t|\t662101\t|\n8\t|\t9\t|\n9\t|\t8\t|\n10\t|\t404\t|\n' >> dump/merged.dmp
      printf '%s\t|\t%s\t|\t\t|\t%s\t|\n' 1423 Bacillus synonym 1423 'hay bacillus' 'common name' \
        562 Twin synonym 590 Twin synonym 562 'Migula 1895' authority 590 Salmonellé synonym >> dump/names.dmp
      espalier import dump
      """#)
  }

  @Test(arguments: [
    ("662101", "562"), ("7", "562"), ("'Bacterium coli'", "562"), ("'hay bacillus'", "1423"),
    (#"$'Salmonelle\xcc\x81'"#, "590"),
  ])
  func anAliasFindsItsNodeWithANote(reference: String, id: String) throws {
    let outcome = try shell.run("espalier get \(reference) --columns id")
    #expect(outcome.output == "\(id)\n")
    #expect(outcome.errors.contains(#"is an alias of "\#(id)""#))
  }

  @Test func aNameComesBeforeAnAlias() throws {
    let outcome = try shell.run("espalier get Bacillus --columns id")
    #expect(outcome.output == "1386\n")
    #expect(outcome.errors == "")
  }

  @Test(arguments: [
    ("get 3", "was deleted"), ("sum --from - <<< 3", "was deleted"), ("get 8", "no node"),
    ("get 10", "no node"), ("get 'Migula 1895'", "no node"), ("get Twin", "2 nodes have the alias"),
    ("select 662101 --root Bacillota", "no node under"), ("rename 662101 Oak", "no node"),
  ])
  func aMissNamesItsCause(line: String, cause: String) throws {
    let outcome = try shell.run("espalier \(line)")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains(cause))
  }

  @Test(arguments: ["true", "espalier optimize"])
  func findSeesAliasesWithAndWithoutIndexes(setUp: String) throws {
    _ = try shell.lines(setUp)
    #expect(try shell.lines("espalier find BACTERI --columns id") == ["2", "1224", "543", "562"])
    #expect(try shell.lines("espalier find bacteri --limit 2 --columns id") == ["2", "1224"])
    #expect(try shell.lines("espalier find bacillus --best --columns id") == ["1386", "1423"])
    #expect(try shell.lines("espalier find 662101 --under 561 --count") == ["1"])
    #expect(try shell.run("espalier find firmi").errors.contains(#""Firmicutes" is an alias"#))
  }

  @Test func aliasesFollowEditsAndExportsButDeletedIDsGoWithTheSource() throws {
    _ = try shell.lines(#"espalier set-data 590 --key aliases '"Sal; Nella | 12"'"#)
    #expect(try shell.lines("espalier get Nella 12 Twin --columns id") == ["590", "590", "562"])
    _ = try shell.lines("espalier export > all.csv && espalier import all.csv --replace")
    #expect(try shell.lines("espalier get 662101 --columns id") == ["562"])
    #expect(try shell.run("espalier get 3").errors.contains("no node"))
  }

  @Test func aColumnOfAnyTableGivesAliases() throws {
    _ = try shell.lines(
      "printf 'id,parent,name,Aliases\\nny,,New York,NYC|Big Apple\\n' | espalier import - --tree map"
    )
    #expect(try shell.lines("espalier get 'Big Apple' --tree map") == ["ny\tNew York"])
  }
}
