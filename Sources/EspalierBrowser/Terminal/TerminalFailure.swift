import EspalierSystem

/// The terminal is missing or has failed.
public struct TerminalFailure: Error, CustomStringConvertible {
  /// What is wrong, for people.
  public let description: String

  static func system(_ what: String) -> TerminalFailure {
    TerminalFailure(description: "\(what): \(String(cString: strerror(errno)))")
  }
}
