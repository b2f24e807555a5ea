import Foundation
import TestSupport
import Testing

/// Drives the real browser from a shell in a tmux of its own.
@Suite(.serialized) final class BrowseTests {
  private let shell: Shell
  private var typed = ""

  init() throws {
    shell = try Shell()
    _ = try shell.lines("espalier import zoo.csv")
    try shell.startTerminal(running: "bash --norc")
    try type(#"'stty -g > before; echo re""ady' Enter"#, until: "ready")
  }

  deinit {
    _ = try? shell.run("tmux -S tmux kill-server")
  }

  private func screen() throws -> String {
    try shell.run("tmux -S tmux capture-pane -p").output
  }

  private func type(_ keys: String, until text: String) throws {
    if !keys.isEmpty {
      typed += try shell.lines("tmux -S tmux send-keys \(keys); printf '%s ' \(keys)").joined()
    }
    try #require(!typed.contains(text), "the terminal's echo of the keys would end the wait")
    let wait = Result { try waitUntil { try screen().contains(text) } }
    try #require((try? wait.get()) != nil, "no \(text) on \((try? screen()) ?? "")")
  }

  private func expectTerminalIsRestored(_ marker: Int) throws {
    try waitUntil {
      try shell.lines("tmux -S tmux display -p '#{alternate_on}#{cursor_flag}#{mouse_any_flag}'")
        == ["010"]
    }
    try type("'stty -g | cmp - before && echo same$((\(marker)))' Enter", until: "same\(marker)")
  }

  @Test(arguments: ["mv", "cp"])
  func aFileThatIsReplacedMeanwhileStaysWhole(command: String) throws {
    _ = try shell.lines(
      "espalier init --db new.db; espalier add Oak --db new.db; cp new.db copy.db")
    try type("'espalier browse; echo sta\"\"tus$?' Enter", until: "1 of 2 · 0 selected")
    try type("Space", until: "2 selected")
    #expect(try shell.lines("\(command) copy.db espalier.db; sleep 0.5; espalier check") == ["ok"])
    try type("Space", until: "was replaced")
    try type("q", until: "status1")
    #expect(try shell.run("cmp new.db espalier.db").status == 0)
    #expect(try shell.lines("espalier check") == ["ok"])
  }

  @Test func aSessionIsStoredFollowsOthersAndIsResumed() throws {
    try type("'espalier browse' Enter", until: "1 of 2 · 0 selected")
    try type("/rob", until: "main › Animals › Birds › Robin")
    try type("Enter Space", until: "3 of 5 · 1 selected")
    #expect(try screen().contains("[x] Robin"))
    #expect(try screen().contains("legs: 2"))

    _ = try shell.lines("espalier add First --before 1")
    try type("", until: "4 of 6")
    _ = try shell.lines("tmux -S tmux resize-window -x 30 -y 10")
    try type("", until: "4 of 6 · 1 selected · remembe…")
    _ = try shell.lines("tmux -S tmux resize-window -x 60 -y 16")
    try type("q", until: "ready")
    try expectTerminalIsRestored(1)
    try type("'espalier browse' Enter", until: "4 of 6 · 1 selected")
  }

  @Test func sumsThatCouldBeReadInTwoWaysEndItWithAdvice() throws {
    try type("'espalier browse --sum legs; echo status$?' Enter", until: "status1")
    #expect(try screen().filter { $0 != "\n" }.contains("--subtotals"))
    try expectTerminalIsRestored(1)
    try type("'espalier browse --sum legs --subtotals' Enter", until: " 2  100.0%")
  }

  @Test func theTerminalIsRestoredOnCtrlZAndCtrlC() throws {
    try type("'espalier browse' Enter", until: "1 of 2")
    try type("C-z", until: "Stopped")
    try expectTerminalIsRestored(1)
    try type("fg Enter", until: "1 of 2")
    try type("Right", until: "1 of 4")
    try type("C-c", until: "same1")
    try expectTerminalIsRestored(2)
  }

  @Test(arguments: ["INT", "TERM", "HUP"])
  func aSignalLeavesEveryActionInTheStoresOwnFile(signal: String) throws {
    try type(
      #"'bash -c "echo \$\$ > pid; exec espalier browse"' Enter"#, until: "1 of 2")
    try type("Right", until: "1 of 4")
    _ = try shell.lines("kill -\(signal) $(cat pid)")
    try type("", until: "ready")
    try type(
      "'echo status $?' Enter",
      until: "status \(128 + (["INT": SIGINT, "HUP": SIGHUP][signal] ?? SIGTERM))")
    #expect(
      try shell.lines("cp espalier.db copy; ls espalier.db*; espalier count --db copy") == [
        "espalier.db", "4",
      ])
    try expectTerminalIsRestored(1)
  }

  @Test func aStoppedBrowserHoldsTheLogBackNoLonger() throws {
    try type("'espalier browse' Enter", until: "1 of 2")
    try type("Right", until: "1 of 4")
    try type("C-z", until: "Stopped")
    let checkpoint = try shell.lines(
      "espalier add First --top >/dev/null; sqlite3 espalier.db 'PRAGMA wal_checkpoint(TRUNCATE)'")
    #expect(checkpoint == ["0|0|0"])
    try type("fg Enter", until: "1 of 5")
    _ = try shell.lines("espalier add Second")
    try type("", until: "1 of 6")
  }

  @Test(arguments: ["", "bg; sleep 0.3; "])
  func aStoppedBrowserEndsOnKill(first: String) throws {
    try type("'espalier browse' Enter", until: "1 of 2")
    try type("C-z", until: "Stopped")
    try type("'set -b; \(first)kill %1' Enter", until: "Terminated")
    try expectTerminalIsRestored(1)
  }

  @Test func aCommandThatWaitsForALockSaysSoOnATerminalAlone() throws {
    try shell.sandbox.connection().write {
      try type(
        #"'espalier toggle 1 2> errors & espalier add New; wait; echo do""ne' Enter"#,
        until: "waiting for another program")
    }
    try type("", until: "done")
    #expect(shell.text(of: "errors") == "")
    #expect(try shell.lines("espalier count") == ["5"])
  }

  @Test func aPickGoesToStandardOutputAlone() throws {
    try type(#"'echo "<$(espalier browse --pick)>"' Enter"#, until: "1 of 2")
    try type("End Right Right Enter", until: "<21>")
    try type(#"'echo "<"$(espalier browse --pick)">"' Enter"#, until: "3 of 3")
    try type("Home Space q", until: "<111 12>")
  }

  @Test func withoutATerminalItSaysSo() throws {
    for command in ["espalier browse", "setsid -w espalier browse --pick"] {
      let outcome = try shell.run(command)
      #expect(outcome.status == 1)
      #expect(outcome.output.isEmpty)
      #expect(outcome.errors.contains("needs a terminal"))
    }
  }

  @Test func editsInTheBrowserAndElsewhereMeet() throws {
    _ = try shell.lines("espalier tree sync on; espalier tree join espalier.db --db q.db")
    try type(
      "'espalier sync q.db --watch >/dev/null & espalier browse; kill %1' Enter", until: "1 of 2")
    try type("o Fungi Enter '>'", until: "main › Animals › Fungi")
    try waitUntil { try shell.run("espalier ancestors Fungi --db q.db").output.contains("Animals") }
    _ = try shell.lines(
      "espalier rename $(espalier get Fungi --json | cut -d '\"' -f 4) Yeasts --db q.db")
    try type("", until: "main › Animals › Yeasts")
    try type("x y", until: "removed Yeasts")
    try waitUntil { try shell.run("espalier get Yeasts --db q.db").status == 1 }
    try type("q", until: "ready")
  }
}
