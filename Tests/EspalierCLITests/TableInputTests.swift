import Testing

/// Tables that refer to a tree's nodes, as people save them.
struct TableInputTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    _ = try shell.lines("espalier import zoo.csv")
  }

  @Test(arguments: [
    #"id,spring,fall\n111,2,10\n12,3,\n"#, #"id;spring;fall\r\n111;2;10\r\n\r\n12;3;\r\n"#,
    #"Counts,,\n,,\nAnimal,spring,fall\nRobin,2,10\n12,3,\nTotal,5,10\n"#,
    #"# made by hand\n#OTU ID\tspring\tfall\n111\t2\t10\n# a remark\n12\t3\t\n"#,
    #""","spring","fall"\n"111",2,10\n"12",3,0\n"#, #"spring\tfall\n111\t2\t10\n12\t3\t0\n"#,
    #"id|name|spring|fall\n111|Robin, red|2|10\n12|Fish|3|\n"#,
    #"id,spring,fall\n111,1,4\nid,spring,fall\nRobin,1,6\n12,3\n"#,
  ])
  func samplesAreSummedSideBySide(text: String) throws {
    #expect(
      try shell.lines("printf '\(text)' | espalier sum --from - --format csv") == [
        "id,name,level,spring,fall", "1,Animals,1,5,10", "11,Birds,2,2,10", "111,Robin,3,2,10",
        "12,Fish,2,3,0",
      ])
  }

  @Test(arguments: [
    (#"id,Note,taxonomy_id,n\n111,,9,2\n,Total,,2\n"#, "", #""sums":{"n":2}"#),
    (#"Animals,,\nid,a,b\n111,1,2\n"#, "", #""sums":{"a":1,"b":2}"#),
    (#""taxid"\t"n"\n"1"\t21\t5\n"2"\t21\t6\n"#, "", #""id":"2","#),
    (#"111\t5\t\n12\t3\n"#, "", #""sum":8"#), (#"id\tn\t\n111\t5\n12\n"#, "", #""sum":5"#),
    (#"111\t5\n12\n"#, "", #""sum":6"#), (#"id,pH+,pH-\n111,1,2\n"#, "--key ph-", #""sum":2"#),
    (#"id,path,n\n1,/Animals,2\n2,/Plants,3\n"#, "", #""sum":2"#),
    (#"id,name,n\n1,Animals,2\n2,Plants,3\n"#, "", #""sum":2"#),
    (#"a,2025\n5,111\n"#, "--field 2025", #""sum":5"#),
    (#"Tier;2025;2026\n111;1;2\n"#, "", #""sums":{"2025":1,"2026":2}"#),
    (#"a,b,taxon\n1,2,111\n"#, "--field Taxon --key b", #""sums":{"b":2}"#),
    (#"C\tr1\t111\t150\nC\tr2\t12\t99\n"#, "--field 3 --rows", #""sum":2"#),
    (#"Robin,4\n"#, "", #""sum":4"#), (#"name\nRobin\nFish\n"#, "", #""sum":2"#),
    (#"x,7,8\n111,1,2\n"#, "--header 1", #""sums":{"7":1,"8":2}"#),
  ])
  func columnsAreFoundOrChosen(text: String, options: String, member: String) throws {
    let lines = try shell.lines("printf '\(text)' | espalier sum --from - --json \(options)")
    #expect(lines[0].contains(member))
  }

  @Test(arguments: [
    (#"id,a,b\n99,2000,2001\n111,1,2\n"#, "line 2: no node"),
    (#"nope\t2000\n111\t4\n"#, "line 1: no node"),
    (#"id,a,b\nnope,-,-\n111,1,2\n"#, "line 2"), (#"id;a;b\n111;1.500;0.5\n"#, "--decimal"),
    (#"reads,taxid\n12,111\n"#, "--field taxid"), (#",taxid,n\n1,111,5\n"#, "--field taxid"),
    (#""","kind","n"\n"1","Moss",5\n"2","Fish",2\n"#, "--field kind"),
    (#"id,kind,n\n1,Moss,5\n2,Fish,2\n"#, "--field kind"),
    (#"1\tMoss\t5\n2\tFish\t2\n"#, "--field 2"),
    (#"row,kind,n\n1,Moss,5\n2,Fish,2\nTotal,,7\n"#, "--field kind"),
    (#",kind,n\n11,Moss,5\n2,Fish,2\n"#, "--field kind"),
    (#"No,ncbi_taxid,n\n1,111,5\n"#, "--field ncbi_taxid"),
    (#"Animals;Birds\t5\n"#, "line 1: no node"),
    (#"nope,5\n111,1\n"#, #"line 1: no node"#), (#"Squid\t5\n111\t1\n"#, #"line 1: no node"#),
    (#"id,a\n111,1,200\n"#, "line 2: it has 3 cells"), (#"111,5\n12,1,200\n"#, "line 2: it has 3"),
    (#"id,a,b\n111,1,2\n12,NA,2\n"#, #""NA", is not a number"#),
    (#"id,name,a\n111,Robin,$5\n"#, "no unit"), (#"id;a;b\n111;1.200;3\n"#, "--decimal"),
    (#"id,a\n111,1\n,1\n"#, "line 3: it names no node"), (#"111,Robin,red\n"#, "--rows"),
    (#"id,a\n111,1\nTotal Protein,1\n"#, "line 3: no node"),
    (#"111\t1\n#12\t1\n"#, "line 2: no node"),
    (#"id,a\n111,1\nCaf\xe9,2\n"#, "--encoding"),
  ])
  func whatCouldBeMisreadIsRefused(text: String, cause: String) throws {
    let outcome = try shell.run("printf '\(text)' | espalier sum --from - --format csv")
    #expect(outcome.status == 1)
    #expect(outcome.output == "")
    #expect(outcome.errors.contains(cause))
  }

  @Test(arguments: [
    (#"111,12,21\n"#, "", "--field"), (#"Fish, red\nFish, rde\n"#, "", "line 2: no node"),
    (#"21\n"#, "--root 1", "no nodes under"),
  ])
  func aListIsNotCutDownInSilence(text: String, options: String, cause: String) throws {
    _ = try shell.lines("espalier rename 111 'Fish, red'")
    let outcome = try shell.run("printf '\(text)' | espalier export --nodes - \(options)")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains(cause))
  }

  @Test(arguments: ["", "--decimal ,"]) func aWorkbooksNumbersHaveDecimalPoints(option: String)
    throws
  {
    let lines = try shell.lines(
      """
      espalier set-data 21 '{"mass":1.125}' >/dev/null; espalier get 21 --columns id,data.mass --format xlsx > mass.xlsx
      espalier sum --from mass.xlsx --depth 1 --columns id \(option)
      """)
    #expect(lines == ["2\t0.000\t1.125"])
  }

  @Test func aNameWithACommaIsNotCut() throws {
    _ = try shell.lines("espalier rename 111 'Fish, 2'")
    #expect(
      try shell.lines("espalier sum 11 --from - --depth 0 --columns id <<< 'Fish, 2'") == [
        "11\t0\t1"
      ])
  }

  @Test func linesKeepAllThatTheyHad() throws {
    let outcome = try shell.run(
      #"printf '# reads\nread\ttaxid\tnote\n  r1\t111\t"a" b\n\nr2\t\tx\nr3\tMoss\n' | espalier lineage - --field 2"#
    )
    #expect(outcome.status == 0)
    #expect(
      outcome.output == """
        # reads
        read\ttaxid\tnote\tlineage
          r1\t111\t"a" b\tAnimals;Birds;Robin

        r2\t\tx\t
        r3\tMoss\t\tPlants;Moss

        """)
  }

  @Test func aTableGainsColumnsAndKeepsItsMisses() throws {
    let outcome = try shell.run(
      #"printf 'n;Species\n=1+1;Robin\n007;nope\n' | gzip | espalier lineage --from - --field 2 --by legs --pick 2 --format csv --keep-going"#
    )
    #expect(outcome.status == 1)
    #expect(outcome.output == "n,Species,2\n'=1+1,Robin,Robin\n007,nope,\n")
    #expect(outcome.errors.contains("line 3"))
  }

  @Test(arguments: [
    ("", "((Robin)Birds)Animals;\n(Moss)Plants;\n"), ("--root Animals", "(Robin)Birds;\n"),
    ("--root Animals --with-root", "((Robin)Birds)Animals;\n"),
    ("--root Birds --with-root --depth 1", "(Robin)Birds;\n"), ("--depth 1", "Animals;\nPlants;\n"),
  ])
  func anExportHasJustTheListedNodes(options: String, output: String) throws {
    let outcome = try shell.run(
      "espalier select 12 >/dev/null; printf 'name\\nMoss\\n111\\nRobin\\n' | espalier export --nodes - --format newick \(options)"
    )
    #expect(outcome.output == output)
  }

  @Test func anExportUnderALeafSaysWhyItIsEmpty() throws {
    #expect(try shell.run("espalier export --root Robin").errors.contains("--with-root"))
    #expect(try shell.run("espalier export --root Birds").errors == "")
  }

  @Test func aRootIsExportedWithItsFlagsAndWithoutItsParent() throws {
    #expect(
      try shell.lines("espalier select 1 >/dev/null; espalier export --root 11 --with-root --state")
        == [
          "id,parent,name,expanded,selected,legs", "11,,Birds,false,true,2",
          "111,11,Robin,false,true,2",
        ])
  }

  @Test(arguments: [
    "export --with-root", "export --nodes zoo.csv --only selected", "lineage",
    "lineage 1 --field 2",
    "lineage 1 --from zoo.csv", "sum --key legs --key legs", "sum --key legs --field 1",
    "sum --key legs --human --json", "children --format csv --json", "find a --format csv --count",
    "sum --key legs --top 0",
  ])
  func optionsThatMakeNoSenseAreWrongUsage(line: String) throws {
    #expect(try shell.run("espalier \(line)").status == 2)
  }

  @Test func whatDuPrintsForAnAbsolutePathIsStoredAtOnce() throws {
    let lines = try shell.lines(
      #"printf '4\t/srv/a/b\n8\t/srv/a/c\n16\t/srv/a\n' | espalier import - --tree disk >/dev/null && espalier export --tree disk --format newick"#
    )
    #expect(lines == ["((b,c)a)srv;"])
  }

  @Test func theSizesOfSomeFoldersAreNoIDs() throws {
    let lines = try shell.lines(
      #"printf '409600\tp/src\n8192\tp/docs\n' | espalier import - --tree disk >/dev/null && espalier sum --tree disk --key 'column 1' --depth 1 --columns id"#
    )
    #expect(lines == ["p\t0\t417792"])
  }

  @Test(arguments: [
    ("--headings", "(Figs,Pears)Fruit; (Cobnut)Nuts;"), ("--no-headings", "Figs; Pears; Cobnut;"),
  ])
  func anAnswerAboutHeadingsKeepsTheIndentedLines(answer: String, newick: String) throws {
    let lines = try shell.lines(
      #"printf '# Fruit\n  Figs\n  Pears\n# Nuts\n  Cobnut\n' | espalier import - --tree new \#(answer) >/dev/null && espalier export --tree new --format newick"#
    )
    #expect(lines.joined(separator: " ") == newick)
  }

  @Test func theCodeOfAMarkdownFileIsNoOutline() throws {
    try shell.sandbox.write("notes.md", "# Notes\n\n## Build\n\n    make\n\n## Run\n\n    app\n")
    let lines = try shell.lines(
      "espalier import notes.md --tree new --headings >/dev/null && espalier export --tree new --format newick"
    )
    #expect(lines == ["(Build,Run)Notes;"])
  }

  @Test func aNodeCalledTotalIsExportedAsANode() throws {
    _ = try shell.lines("espalier rename 12 Total; espalier export | espalier import - --tree copy")
    #expect(try shell.lines("espalier get 12 --tree copy") == ["12\tTotal"])
  }

  @Test(arguments: ["du -aB1", "du -ab"])
  func diskUsageAgreesWithDu(command: String) throws {
    let outcome = try shell.run(
      #"""
      set -e; mkdir -p 'proj/a b/empty' proj/c; head -c 70000 /dev/urandom > 'proj/a b/big'
      echo small > proj/c/note; ln 'proj/a b/big' proj/c/twin; ln -s note proj/c/link
      \#(command) proj > usage.txt; espalier import usage.txt --tree disk >/dev/null
      espalier sum --tree disk --key 'column 1' --subtotals --columns path | awk -F '\t' '{ print $3 "\t" $1 }' | sort
      """#)
    #expect(outcome.output.split(separator: "\n").count == 7)
    #expect(try outcome.output == shell.run("sort usage.txt").output)
  }
}
