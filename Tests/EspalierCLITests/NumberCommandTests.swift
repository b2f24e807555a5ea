import Testing

/// The options that say how numbers are to be read, and the refusals that name them.
struct NumberCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    try shell.sandbox.write(
      "files.tsv",
      """
      id\tparent\tname\tsize\tprice
      proj\t\tProject\t1000\t
      src\tproj\tSources\t400\t
      lib\tsrc\tLibrary\t100\t120.000
      docs\tproj\tManual\t50\t800

      """)
    _ = try shell.lines("espalier import files.tsv")
  }

  @Test(arguments: [
    ("sum --key size --depth 1 --columns id", "--subtotals", "proj\t550\t1000\n"),
    ("sum src --key size --depth 0 --columns id", "--own", "src\t400\t500\n"),
    (
      "sum --from - --depth 1 --columns id <<< $'proj\\t9\\nlib\\t4'", "--subtotals", "proj\t5\t9\n"
    ),
    ("sum --key price --depth 1 --columns id", "--decimal ,", "proj\t0\t120800\n"),
    (
      "sum lib --from - --keep-going --columns id <<< $'lib\\t5.500'", "--decimal ,",
      "lib\t5500\t5500\n"
    ),
    ("sum lib --from - --columns id <<< $'lib\\t1,200'", "--decimal .", "lib\t1200\t1200\n"),
    ("descendants --where 'price>500' --count", "--decimal ,", "2\n"),
    ("children src --where 'price>500'", "--decimal ,", "lib\tLibrary\n"),
    ("view add v --where 'price>1000'", "--decimal ,", "the view \"v\" has 3 nodes\n"),
    ("view add v --sum price", "--decimal ,", "the view \"v\" has 4 nodes\n"),
    ("find a --where 'price<500'", "--decimal .", "lib\tLibrary\n"),
  ])
  func aRefusalNamesTheOptionThatAnswersIt(line: String, option: String, output: String) throws {
    let refused = try shell.run("espalier \(line)")
    #expect(refused.status == 1)
    #expect(refused.output == "")
    #expect(refused.errors.contains(option))
    #expect(try shell.run("espalier \(line) \(option)").output == output)
  }

  @Test func aSortTakesADecimalMark() throws {
    _ = try shell.lines("espalier move lib --before src")
    #expect(try shell.run("espalier sort proj --by data.price").errors.contains("--decimal ,"))
    _ = try shell.lines("espalier sort proj --by data.price --decimal ,")
    #expect(try shell.lines("espalier children proj --columns id") == ["docs", "lib", "src"])
  }

  @Test func nodesThatAreOnlyListedAreNoSubtotals() throws {
    let line = "espalier sum --from - --depth 1 --columns id <<< $'proj\\nproj\\nlib'"
    #expect(try shell.lines(line) == ["proj\t2\t3"])
  }

  @Test(arguments: [
    "sum --key size --own --subtotals", "sum --key size --decimal x", "children --decimal ,",
    "sort --decimal ,", "browse --own",
  ])
  func optionsThatMakeNoSenseAreWrongUsage(line: String) throws {
    #expect(try shell.run("espalier \(line)").status == 2)
  }

  @Test func whatIsNotLoadedIsMarked() throws {
    _ = try shell.lines("espalier unload src")
    let sums = try shell.lines("espalier sum --key size --own --json")
    #expect(sums.map { $0.contains(#""partial":true"#) } == [true, true, false])
    #expect(sums.map { $0.contains(#""lazy":true"#) } == [false, true, false])
    let rows = try shell.lines(
      "espalier view add v --sum size >/dev/null; espalier expand proj >/dev/null; espalier show --view v --json"
    )
    #expect(rows.map { $0.contains(#""partial":true"#) } == [true, true, false])
    let drawing = try shell.lines("espalier sum --key size --own")
    #expect(drawing.map { $0.hasSuffix("partial") } == [true, true, false])
    #expect(try shell.lines("espalier get src --json")[0].contains(#""lazy":true"#))
    #expect(try shell.lines("espalier children proj --columns lazy") == ["true", "false"])
  }
}
