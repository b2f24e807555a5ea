import CEspalierMalloc
import Espalier
import EspalierSQLite
import EspalierSystem

/// Runs one command line, and turns its outcome into a message and an exit status.
package struct Program: Sendable {
  package static let version: String = "1.2.0"

  let summary: String
  let example: String
  let groups: [(title: String, commands: [Command])]

  package init(summary: String, example: String, groups: [(title: String, commands: [Command])]) {
    self.summary = summary
    self.example = example
    self.groups = groups
  }

  var commands: [Command] { groups.flatMap(\.commands) }

  package func runAndExit() -> Never {
    // A closed pipe and a file size limit should come back as errors, and not end the process.
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    Connection.skipMemoryStatistics()
    espalier_tune_allocator()
    let status = run(Array(CommandLine.arguments.dropFirst()))
    Interruption.endProcessIfSignalled()
    exit(status)
  }

  private func run(_ words: [String]) -> Int32 {
    let output = Output()
    do {
      try Self.requireUTF8()
      try dispatch(try Arguments(words, commands: commands), output: output)
      try output.finish()
      return 0
    } catch is Output.Closed { return 0 } catch {
      // What was printed before the failure is still worth having, if it can be written at all.
      try? output.flush()
      // Whatever fails after a signal fails because of it.
      if !Interruption.hasCome { Terminal.note(Advice.message(for: error)) }
      return error is UsageError ? 2 : 1
    }
  }

  /// Refuses arguments and settings that are not UTF-8. Swift would mend them, and so make one id of several.
  private static func requireUTF8() throws {
    let arguments = (1..<max(Int(CommandLine.argc), 1)).map {
      ("argument \($0)", CommandLine.unsafeArgv[$0])
    }
    let variables = ["DB", "USER", "TREE"].map { ("$ESPALIER_\($0)", getenv("ESPALIER_\($0)")) }
    for case (let place, let text?) in arguments + variables
    where String(validatingCString: text) == nil {
      throw UsageError("\(place) is not UTF-8; convert it, or if it names a file, rename that")
    }
  }

  private func dispatch(_ arguments: Arguments, output: Output) throws {
    if arguments.has(.version) {
      return try output.line(
        arguments.has(.json)
          ? #"{"version":"\#(Self.version)"}"# : "\(ThisProcess.name) \(Self.version)")
    }
    guard let command = arguments.command else { return try output.line(Help.overview(of: self)) }
    if arguments.has(.help) { return try output.line(Help.page(for: command)) }
    let invocation = Invocation(program: self, arguments: arguments, output: output)
    try ensuring(invocation.stores.closeAll) { try command.run(invocation) }
  }
}
