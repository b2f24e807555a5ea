#if Hub
  import Foundation
  import TestSupport

  /// A server of one test's own, to stop, restore or replace.
  final class PostgresServer {
    let url: String
    private let shell: Shell

    init(standingBy primary: PostgresServer? = nil) throws {
      shell = try Shell()
      url = try shell.lines(
        "\(Self.command(in: shell)) \(primary.map { "standby-of \($0.shell.sandbox.path("server"))" } ?? "start")"
      )[0]
    }

    deinit {
      _ = try? run("crash")
    }

    var address: String { String(url.split(separator: "@")[1].split(separator: "/")[0]) }
    var command: String { Self.command(in: shell) }
    var folder: String { shell.sandbox.path("server") }

    /// An action of `Scripts/postgres`.
    func run(_ action: String) throws {
      _ = try shell.lines("\(command) \(action)")
    }

    private static func command(in shell: Shell) -> String {
      "'\(Sandbox.projectRoot.path)/Scripts/postgres' \(shell.sandbox.path("server"))"
    }
  }
#endif
