import Testing

/// Sources that are too large to be held in memory while they are read.
struct LargeSourceTests {
  /// 18 MB, nearly all in the names.
  static let table =
    #"seq 3000 | awk 'BEGIN { print "id,parent,name,size"; long = sprintf("%06000d", 0) } { print $1 "," ($1 > 1 ? int($1 / 300) + 1 : "") "," $1 long "," $1 % 3 }' >big.csv"#

  @Test(arguments: ["", "export TMPDIR=/nowhere", "ulimit -f 20000"])
  func aLargeSourceIsReadWithOrWithoutRoomForATemporaryFile(setting: String) throws {
    let outcome = try Shell().run(
      """
      set -e; \(Self.table)
      espalier import big.csv 2>/dev/null
      espalier export --format json >big.json
      \(setting)
      espalier diff big.json; espalier diff big.csv
      """)
    #expect(outcome.status == 0, "\(outcome.errors)")
    #expect(outcome.output == "added: 3000, removed: 0, changed: 0\n", "\(outcome.errors)")
  }

  @Test func aListThatSpansTheTemporaryFileIsWhole() throws {
    let outcome = try Shell().run(
      #"""
      set -e
      seq 1500 | awk 'BEGIN { printf "[{\"id\":0,\"name\":\"top\",\"children\":["; for (i = 0; i < 700; i++) list = list ",0" }
        { printf "%s{\"id\":%d,\"name\":\"n\",\"sizes\":[%d%s]}", ($1 > 1 ? "," : ""), $1, $1, list } END { print "]}]" }' >big.json
      espalier import big.json 2>/dev/null
      espalier children 0 --count; espalier get 1500 --json | grep -c '"sizes":.1500,0,0'
      """#)
    #expect(outcome.output == "added: 1501, removed: 0, changed: 0\n1500\n1\n", "\(outcome.errors)")
  }

  @Test func anExportFollowsTreeOrderAfterMovesAndTheFirstRowsNeedNoCount() throws {
    let outcome = try Shell().run(
      """
      set -e
      seq 900 | awk 'BEGIN { print "id,parent,name" } { print $1 "," ($1 > 2 ? int($1 / 400) + 1 : "") ",n" }' | espalier import - &>/dev/null
      { espalier move 2 --before 1; espalier move 700 --under 5; espalier add New --id new --after 300; espalier expand --all; } >/dev/null
      cmp <(espalier export | tail -n +2 | cut -d , -f 1) <(espalier descendants --columns id)
      espalier config max-level 2 >/dev/null
      cmp <(espalier show --limit 450 --json) <(espalier show --json | head -450)
      cmp <(espalier show --offset 398 --limit 60 --json) <(espalier show --json | sed -n 399,458p)
      cmp <(espalier show --root 1 --offset 2 --limit 9 --json) <(espalier show --root 1 --json | sed -n 3,11p)
      test -z "$(espalier show --offset 2000 --limit 9 2>&1; espalier show --limit 0 2>&1)"
      """)
    #expect(outcome.status == 0, "\(outcome)")
  }
}
