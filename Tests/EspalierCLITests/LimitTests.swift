import Espalier
import Testing

/// Each limit through each command that can reach it, with 1 GiB of memory and 30 s of processor time.
struct LimitTests {
  private static let prelude = """
    ulimit -v \(1 << 20) -t 30
    text() { head -c $1 /dev/zero | tr '\\0' x; }
    object() { printf '{"k":"%s"}' $(text $(($1 - 8))); }
    chain() { echo id,parent,name; echo c1,,C; seq 2 $1 | awk '{ print "c" $1 ",c" $1 - 1 ",C" }'; }
    mark() {
      echo '{"kind":"mark","tree":"main","node":"'$1'","flag":"open","reach":"self","on":true,"stamp":"7"}'
      echo '{"version":1,"count":1,"cursor":"0-0"}'
    }

    """

  @Test(arguments: [
    (Limits.idBytes, "espalier add A --id $(text $N)"),
    (Limits.idBytes, "printf 'id,parent,name\\n%s,,A\\n' $(text $N) | espalier import - --under 1"),
    (Limits.idBytes, "mark $(text $N) | espalier apply -"),
    (Limits.idBytes, "espalier expand 1 --user $(text $N)"),
    (Limits.idBytes, "espalier add A --tree $(text $N)"),
    (Limits.nameBytes, "espalier add $(text $N)"),
    (Limits.nameBytes, "espalier rename 1 $(text $N)"),
    (
      Limits.nameBytes,
      "printf 'id,parent,name\\n1,,%s\\n' $(text $N) | espalier import - --replace"
    ),
    (Limits.dataBytes, "object $N | espalier add A --data -"),
    (Limits.dataBytes, "object $N | espalier set-data 1 -"),
    (
      Limits.dataBytes,
      "printf 'id,parent,name,k\\n1,,A,%s\\n' $(text $((N - 8))) | espalier import - --replace"
    ),
    (Limits.depth, "chain $N | espalier import - --replace"),
    (Limits.depth, "chain $((N - 3)) | espalier import - --under 111"),
    (
      Limits.depth,
      "{ for i in $(seq $N); do echo '[{\"name\":\"n\",\"children\":'; done; echo '[]'; for i in $(seq $N); do echo '}]'; done; } | espalier import - --replace"
    ),
  ])
  func aLimitHoldsExactly(limit: Int, command: String) throws {
    let shell = try Shell()
    try shell.run("espalier import zoo.csv")
    try expect(limit, of: command, in: shell)
  }

  @Test(arguments: ["espalier add A --under c$((N - 1))", "espalier move 1 --under c$((N - 3))"])
  func editsStopAtTheDeepestLevel(command: String) throws {
    let shell = try Shell()
    _ = try shell.lines(
      Self.prelude
        + "{ chain \(Limits.depth); tail -n +2 zoo.csv | cut -d, -f1-3; } | espalier import -")
    try expect(Limits.depth, of: command, in: shell)
  }

  @Test func anIDHasAtLeastOneByte() throws {
    let shell = try Shell()
    let over = try shell.run("printf 'id,parent,name\\n,,A\\nb,,B\\n' | espalier import - --id id")
    #expect(over.status == 1, "\(over)")
    #expect(over.errors.contains("1 to 4096 bytes"), "\(over)")
    #expect(try shell.lines("espalier init >/dev/null; espalier add A --id a") == ["a"])
  }

  private func expect(_ limit: Int, of command: String, in shell: Shell) throws {
    let before = try shell.sandbox.contents()
    let over = try shell.run(Self.prelude + "N=\(limit + 1); " + command)
    #expect(over.status == 1, "\(over.errors.prefix(400))")
    #expect(over.errors.contains("limit is \(limit)"), "\(over.errors.prefix(400))")
    #expect(try shell.sandbox.contents() == before)
    let within = try shell.run(Self.prelude + "N=\(limit); " + command + " && espalier check")
    #expect(within.status == 0, "\(within.errors.prefix(400))")
    #expect(within.output.hasSuffix("ok\n"), "\(within.errors.prefix(400))")
  }
}
