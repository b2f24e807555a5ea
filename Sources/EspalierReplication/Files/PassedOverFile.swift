import EspalierBase

/// A file in a sync folder that a sync could not use. Each later sync tries it again.
public struct PassedOverFile: Hashable, Sendable, CustomStringConvertible {
  /// Its name in the folder.
  public let name: String
  private let problem: String

  /// Its name, and what is wrong with it.
  public var description: String { "the file \(quoted(name)) \(problem)" }

  fileprivate init(name: String, problem: String) {
    self.name = name
    self.problem = problem
  }
}

extension FolderPlace {
  var passedOver: [PassedOverFile] {
    memory.withLock { $0.unreadable.map { ($0.text, $1) } + $0.misfits.map { ($0, $1) } }
      .map(PassedOverFile.init).sorted { $0.name < $1.name }
  }
}
