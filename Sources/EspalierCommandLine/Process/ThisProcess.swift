import EspalierSystem

package enum ThisProcess {
  /// The program's name in messages. A sync that `espalier` has handed over still speaks as `espalier`.
  static let name: String =
    CommandLine.arguments.first?.hasSuffix("espalier-hub") == true ? "espalier-hub" : "espalier"

  package static func environment(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }
}
