import Testing

/// Presses Tab in each real shell.
struct CompletionTests {
  private static let cases = [
    ("espalier common-a", "espalier common-ancestor"),
    ("espalier --db show exp --user", "espalier --db show exp --user"),
    ("espalier --db x.db show --of", "espalier --db x.db show --offset"),
    ("espalier export --format op", "espalier export --format opml"),
    ("espalier import --format=mar", "espalier import --format=markdown"),
    ("espalier config expansion a", "espalier config expansion accordion"),
    ("espalier import zo", "espalier import zoo.csv"),
    ("espalier --db=zo", "espalier --db=zoo.csv"),
    ("espalier expand zo", "espalier expand zo"),
  ]

  @Test(arguments: [
    ("bash --norc", "source <(espalier completions bash)"),
    ("zsh -f", "autoload -U compinit; compinit -u -D; source <(espalier completions zsh)"),
    ("fish --no-config", "set fish_autosuggestion_enabled 0; espalier completions fish | source"),
  ])
  func tabCompletesTheLine(program: String, setUp: String) throws {
    let shell = try Shell()
    try shell.startTerminal(running: program)
    defer { _ = try? shell.run("tmux -S tmux kill-server") }
    // Each line is completed, and then written out by an echo that is put before it.
    let keys = Self.cases.enumerated().map { number, typed in
      """
      tmux -S tmux send-keys '\(typed.0)' Tab C-a 'echo ' C-e ' >\(number).line' Enter
      wait_for \(number).line

      """
    }
    let lines = try shell.lines(
      """
      wait_for() { for try in $(seq 1500); do [ -s $1 ] && break; sleep 0.02; done; }
      tmux -S tmux send-keys '\(setUp); echo yes >ready' Enter
      wait_for ready
      \(keys.joined())cat ./*.line
      """)
    #expect(lines == Self.cases.map(\.1))
  }
}
