import Foundation
import TestSupport

/// Types a page's examples into one shell, in a fresh copy of `docs/examples`, as a reader would.
struct ConsoleSession {
  /// What the manual calls a PostgreSQL server.
  static let databaseHost: String = "db.example.org"

  private let examples: [ConsoleExample]
  private let shell: Shell

  /// Gives each address on loopback a free port, so a hub must be started with `--listen`.
  /// `databaseAddress` takes the place of `databaseHost`.
  init(_ page: ManualPage, databaseAddress: String? = nil) throws {
    var sockets: [Substring: Socket] = [:]
    var text = try page.text.replacing(/127\.0\.0\.1:\d+/) { address in
      let socket = try sockets[address.output] ?? Socket.listening()
      sockets[address.output] = socket
      return "127.0.0.1:\(socket.port)"
    }
    if let databaseAddress { text.replace(Self.databaseHost, with: databaseAddress) }
    examples = try ManualPage(text: text).examples()
    shell = try Shell()
  }

  /// Runs the examples, and describes each that prints something else than is shown, on standard
  /// output and standard error together. A command may fail only if `echo $?` follows it.
  func faults() throws -> [String] {
    try shell.sandbox.write("session.sh", script)
    // The deadline ends a session that hangs, with every process that it has started.
    _ = try shell.lines(
      """
      cp -R '\(Sandbox.projectRoot.path)/docs/examples' examples && cd examples || exit
      timeout --signal KILL 120 bash -o pipefail ../session.sh || true
      """)
    return try examples.indices.compactMap { index -> String? in
      let output = shell.text(of: "\(index).output")
      let status = shell.text(of: "\(index).status").trimmingCharacters(in: .newlines)
      let showsStatus = examples.dropFirst(index + 1).first?.command == "echo $?"
      if try examples[index].shows(output), status == "0" || showsStatus { return nil }
      let end = status.isEmpty ? "did not finish" : "exited with \(status)"
      return "`\(examples[index].command)` \(end), and printed:\n\(output)"
    }
  }

  private var script: String {
    let start = "trap 'kill -KILL $(jobs -p); wait' EXIT; last_status=0\n"
    return start + examples.indices.map(step).joined()
  }

  /// Runs one example with the `$?` of the one before, and records its output and status. A command
  /// in the background is waited for until it has printed as many lines as are shown.
  private func step(_ index: Int) -> String {
    let example = examples[index]
    let output = "'\(shell.sandbox.path("\(index).output"))'"
    let wait =
      "while (($(wc -l <\(output)) < \(example.shown.count))) && kill -0 $!; do sleep 0.02; done"
    return """
      (exit $last_status)
      { \(example.command)
      } >\(output) 2>&1
      last_status=$?
      \(example.runsInBackground ? wait : "")
      echo $last_status >'\(shell.sandbox.path("\(index).status"))'

      """
  }
}
