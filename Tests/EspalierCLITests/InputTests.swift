import Foundation
import TestSupport
import Testing

/// Input that is no source of an import, and input that has no end.
struct InputTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    _ = try shell.lines("espalier import zoo.csv && espalier expand 1")
  }

  @Test(
    arguments: ["import - --replace", "apply -", "expand -", "set-data 1 -"],
    ["cat /dev/zero", "cat /dev/urandom", "yes"])
  func endlessInputIsRefusedWithItsLimit(command: String, source: String) throws {
    let before = try shell.sandbox.contents()
    let outcome = try shell.run(
      "\(source) | (ulimit -d 300000 -t 60; espalier \(command)); echo $?")
    #expect(outcome.errors.contains("the limit"), "\(outcome.errors.prefix(400))")
    #expect(outcome.errors.hasPrefix("espalier: standard input: "))
    #expect(try shell.sandbox.contents() == before)
  }

  @Test(arguments: [
    "echo id,parent,name; seq -f '%.0f,,n' 1500000", "seq -f 'a/%.0f' 1500000",
    "echo [; yes '{\"name\":\"n\"},' | head -n 1500000; echo '{}]'",
  ])
  func aSourceThatFitsButWhoseTreeDoesNotIsRefused(source: String) throws {
    let outcome = try shell.run(
      "{ \(source); } > big; ulimit -d 120000; espalier import big --replace")
    #expect(outcome.status == 1, "\(outcome.errors.prefix(400))")
    #expect(outcome.errors.contains("memory"), "\(outcome.errors.prefix(400))")
  }

  @Test(arguments: [
    "import - --replace", "import - --replace --format csv", "diff -", "apply -", "expand -",
    "get -", "set-data 1 -", "sum --from -", "common-ancestor --each-line -",
  ])
  func aHugeLineIsRefusedBeforeItsEnd(command: String) throws {
    let outcome = try shell.run(
      "head -c 64M /dev/zero | tr '\\0' a | { espalier \(command); wc -c; }")
    #expect(outcome.errors.contains("the limit"), "\(outcome.errors.prefix(400))")
    #expect(Int(outcome.output.trimmingCharacters(in: .whitespacesAndNewlines)) ?? 0 > 45 << 20)
  }

  @Test func aHugeLineIsNamedAndADocumentMayBeOneLine() throws {
    let rows = try shell.run(
      "{ cat zoo.csv; head -c 20M /dev/zero | tr '\\0' a; } | gzip -1 | espalier diff -")
    #expect(rows.errors.contains("line 8: it is too large"))
    let document = try shell.lines(
      """
      { printf '[{"id":"x","name":"X"}'; head -c 18M /dev/zero | tr '\\0' ' '; printf ']'; } |
        espalier import - --under 1
      """)
    #expect(document == ["added: 1, removed: 0, changed: 0"])
  }

  @Test func blankLinesInAChangeFileTakeNoMemory() throws {
    let lines = try shell.lines(
      """
      { head -c 20000000 /dev/zero | tr '\\0' '\\n'; espalier changes; } > blank.jsonl
      ulimit -d 20000; espalier apply blank.jsonl --user copy --json
      """)
    #expect(lines == [#"{"received":1}"#])
  }

  @Test(arguments: [
    (#"echo '{"k":"Łódź"}'"#, "espalier set-data 1 - >/dev/null && espalier get 1 --json"),
    (
      #"echo '{"k":"Łódź"}'"#,
      "espalier add New --id new --data - >/dev/null && espalier get new --json"
    ),
    ("echo Łódź", "espalier get -"),
    ("espalier changes | sed s/main/Łódź/", "espalier apply - >/dev/null && espalier changes"),
  ])
  func textIsUTF8UnlessItHasAByteOrderMark(text: String, command: String) throws {
    _ = try shell.lines("espalier rename 2 Łódź")
    let before = try shell.sandbox.contents()
    for encoding in ["WINDOWS-1250", "UTF-16LE"] {
      let outcome = try shell.run("\(text) | iconv -f UTF-8 -t \(encoding) | { \(command); }")
      // An id may hold zeros, so UTF-16 without its mark is only a node that is missing.
      let isNamed =
        outcome.errors.contains("UTF-8") || (command, encoding) == ("espalier get -", "UTF-16LE")
      #expect(outcome.status == 1, "\(encoding): \(outcome)")
      #expect(isNamed, "\(encoding): \(outcome)")
    }
    #expect(try shell.sandbox.contents() == before)
    let marked = try shell.lines("\(text) | iconv -f UTF-8 -t UTF-16 | { \(command); }")
    #expect(marked.joined().contains("Łódź"))
  }

  @Test(arguments: [("printf 'tok\\xE9n' > token", "UTF-8"), ("ln -s /dev/zero token", "64 KiB")])
  func aTokenFileIsStrictAndBounded(making: String, cause: String) throws {
    let outcome = try shell.run("\(making); espalier sync http://127.0.0.1:1 --token-file token")
    #expect(outcome.status == 1, "\(outcome)")
    #expect(outcome.errors.contains(cause), "\(outcome)")
  }

  @Test(arguments: [
    (#"head -c 17M /dev/zero | tr '\0' a"#, "a line or a row"),
    (#"printf 'id,parent,name\n1,,"'; yes a | head -c 17M; echo '"'"#, "a line or a row"),
    (#"printf '<opml><outline'; yes ' a=""' | head -n 1500000; echo '/></opml>'"#, "a tag"),
  ])
  func onePartOfASourceThatIsHugeIsRefused(source: String, part: String) throws {
    let outcome = try Shell().run("{ \(source); } > huge; espalier import huge")
    #expect(outcome.status == 1, "\(outcome)")
    #expect(outcome.errors.contains("the limit for \(part)"), "\(outcome)")
  }
}
