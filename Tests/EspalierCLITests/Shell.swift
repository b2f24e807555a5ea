import Foundation
import TestSupport

/// Runs command lines in a sandbox, with the `espalier` that was just built on the PATH.
struct Shell {
  struct Outcome {
    let status: Int32
    let output: String
    let errors: String
  }

  private final class Marker {}

  static let binaries: URL = {
    let bundle = Bundle(for: Marker.self).bundleURL
    return bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
  }()

  /// Runs a command without root's right to write anywhere.
  static let unprivileged = getuid() == 0 ? "setpriv --bounding-set -dac_override" : ""

  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.write(
      "zoo.csv",
      """
      id,parent,name,legs
      1,,Animals,
      11,1,Birds,2
      111,11,Robin,2
      12,1,Fish,0
      2,,Plants,
      21,2,Moss,

      """)
  }

  var environment: [String: String] {
    ["PATH": "\(Self.binaries.path):/usr/bin:/bin", "XDG_CONFIG_HOME": sandbox.path("config")]
  }

  @discardableResult
  func run(_ script: String) throws -> Outcome {
    let captures = try Sandbox()
    let status = try ChildProcess(
      "cd '\(sandbox.folder.path)'; { \(script)\n} >'\(captures.path("out"))' 2>'\(captures.path("err"))' </dev/null",
      environment: environment.merging(["TERM": "xterm"]) { $1 }
    ).terminationStatus
    let texts = try captures.contents().mapValues { String(decoding: $0, as: UTF8.self) }
    return Outcome(
      status: status, output: texts["out"] ?? "", errors: texts["err"] ?? "")
  }

  /// The lines that a script prints. It must succeed.
  func lines(_ script: String) throws -> [String] {
    struct Failed: Error { let outcome: Outcome }
    let outcome = try run(script)
    guard outcome.status == 0 else { throw Failed(outcome: outcome) }
    return outcome.output.split(separator: "\n").map(String.init)
  }

  /// Starts a tmux server of 60 by 16 on the socket `tmux`. The caller kills it.
  func startTerminal(running program: String) throws {
    _ = try lines(
      """
      set -- \(program); type "$1" >/dev/null || exit
      perl -MPOSIX -e 'sigprocmask(SIG_SETMASK, POSIX::SigSet->new); exec @ARGV' \\
        env --default-signal HOME="$PWD" LANG=C.UTF-8 PS1='$ ' tmux -u -S tmux -f /dev/null new -d -x 60 -y 16 'exec \(program)'
      """)
  }
}
