import Testing

struct AnalysisCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    _ = try shell.lines("espalier import zoo.csv")
  }

  @Test(arguments: [
    ("lineage 111 nope Moss", "111\tAnimals;Birds;Robin\nnope\t\nMoss\tPlants;Moss\n"),
    ("lineage nope 111 --by legs --pick 0,2", "nope\t\t\n111\t\tRobin\n"),
    ("get nope 12", "\t\n12\tFish\n"), ("ancestors nope 21", "2\tPlants\n"),
    ("common-ancestor --each-line - <<< $'111\\t12\\n11\\tnope'", "1\tAnimals\n\t\n"),
    ("sum --from - --depth 1 --columns id <<< $'111\\t2\\nnope\\t5\\nFish'", "1\t0\t3\n"),
  ])
  func aBatchGoesOnPastAMissOnlyIfAsked(line: String, output: String) throws {
    let stopped = try shell.run("espalier \(line)")
    #expect(stopped.status == 1)
    #expect(stopped.output.isEmpty)
    #expect(stopped.errors.contains(#""nope""#))
    let outcome = try shell.run("espalier \(line) --keep-going")
    #expect(outcome.status == 1)
    #expect(outcome.output == output)
    #expect(outcome.errors.contains(#""nope""#))
  }

  @Test(arguments: [
    ("descendants --where arms=2 --count", "arms"), ("children --columns id,data.arms", "arms"),
    ("selected --where arms=2", "arms"), ("lineage 111 --by arms --pick 2", "arms"),
    ("sum --key arms", "arms"),
    ("sum --from - <<< $'111\\t1\\n12\\t1,5'", "1,5"),
    ("descendants --where 'legs>1,000'", "--decimal"), ("find o --where arms=2", "arms"),
    ("sum --from - <<< $'111\\t1\\n\\nnope\\t1'", "line 3"),
    ("sum 2 --key legs", "nothing to add up"),
    ("sum --from /dev/null", "nothing to add up"),
  ])
  func aSlipIsNamedAndGivesNoAnswer(line: String, cause: String) throws {
    let outcome = try shell.run("espalier \(line)")
    #expect(outcome.status == 1)
    #expect(outcome.output.isEmpty)
    #expect(outcome.errors.contains(cause))
  }

  @Test(arguments: [
    #"Robin\t2\n12\n12\t0.5\n"#, #"\xef\xbb\xbfRobin\t2\r\n\r\n12\r\n12\t 0.5 "#,
    #""Robin"\t"2"\n 12 \t1.5\n"#, #"taxon\tSRR123\nBirds/Robin\t2\n12\t1.5\n"#,
  ])
  func aFileOfCountsIsReadAsPeopleSaveIt(text: String) throws {
    #expect(
      try shell.lines("printf '\(text)' | espalier sum --from - --columns name")
        == ["Animals\t0.0\t3.5", "Birds\t0.0\t2.0", "Robin\t2.0\t2.0", "Fish\t1.5\t1.5"])
  }

  @Test(arguments: [
    ("lineage -", "12\tAnimals;Fish\n\t\n2\tPlants\n"), ("get -", "12\tFish\n\t\n2\tPlants\n"),
    ("common-ancestor --each-line -", "12\tFish\n\t\n2\tPlants\n"),
  ])
  func anEmptyLineKeepsTheAnswersInStep(line: String, output: String) throws {
    let outcome = try shell.run(#"printf '12\r\n\r\n2\r\n\r\n' | espalier \#(line) --keep-going"#)
    #expect(outcome.status == 0)
    #expect(outcome.output == output)
  }

  @Test(arguments: [
    ("descendants --where 'legs>$2' --count", "'$2' is not a number"),
    ("unload 11 >/dev/null; espalier children 11", "partial"),
  ])
  func aDoubtfulAnswerComesWithANote(line: String, note: String) throws {
    let outcome = try shell.run("espalier \(line)")
    #expect(outcome.status == 0)
    #expect(outcome.errors.contains(note))
  }

  @Test func aTestOfDataSeesNeitherAnEmptyStringAsANumberNorAnotherTree() throws {
    let outcome = try shell.run(
      """
      espalier set-data 21 '{"legs":""}' >/dev/null
      sed s/Birds,2/Birds,two/ zoo.csv | espalier import - --tree other &>/dev/null
      espalier descendants --where 'legs<1' --count
      """)
    #expect(outcome.output == "1\n")
    #expect(outcome.errors.isEmpty)
  }

  @Test func answersHaveTheirMembersInJSON() throws {
    #expect(
      try shell.lines(
        """
        espalier lineage Robin --json
        espalier sum Birds --key legs --own --depth 0 --json | grep -o '"own".*"sum":[0-9]*'
        sed s/Moss/Fern/ zoo.csv | espalier diff - --json
        """) == [
          #"{"of":"Robin","names":["Animals","Birds","Robin"]}"#, #""own":2,"sum":4"#,
          #"{"change":"renamed","id":"21","from":"Moss","to":"Fern"}"#,
        ])
  }

  @Test func aSelectionIsFilteredAndCounted() throws {
    #expect(
      try shell.lines(
        "espalier select 1 >/dev/null; espalier selected --where 'legs<2' --columns path; espalier selected --where legs=2 --count"
      ) == ["Animals/Fish", "1"])
  }

  @Test func aPicturePastItsLimitSaysHowToNarrowIt() throws {
    let outcome = try shell.run(
      "seq 5001 | espalier import - --format paths --tree big >/dev/null && espalier export --tree big --format svg"
    )
    #expect(outcome.status == 1)
    #expect(outcome.output.isEmpty)
    #expect(["5000", "--depth", "--only", "--root"].allSatisfy(outcome.errors.contains))
  }
}
