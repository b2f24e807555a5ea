import EspalierCommandLine
import EspalierSystem

/// Hands a command for a hub over to `espalier-hub`. Linking networking here would slow every command's start.
enum HubHandover {
  private static let helper: String = "espalier-hub"

  /// Becomes the helper, with the same arguments. The one beside this program goes before the PATH's.
  static func run() throws -> Never {
    let words = ["espalier"] + CommandLine.arguments.dropFirst()
    let arguments = words.map { strdup($0) } + [nil]
    for own in ["/proc/self/exe", CommandLine.arguments[0]] where own.contains("/") {
      guard let resolved = realpath(own, nil) else { continue }
      let path = String(cString: resolved)
      execv(path[...(path.lastIndex(of: "/") ?? path.startIndex)] + helper, arguments)
    }
    execvp(helper, arguments)
    throw Failure(
      "to reach a hub, it needs \(helper) beside espalier or on the PATH (\(String(cString: strerror(errno)))); `Scripts/install` puts it there"
    )
  }
}
