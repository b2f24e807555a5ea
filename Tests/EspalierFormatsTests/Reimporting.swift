import Espalier
import EspalierFormats
import TestSupport

extension UserTree {
  /// Imports a file's text.
  @discardableResult
  func take(_ text: String, _ mode: ImportOptions.Mode = .replace, force: Bool = false) throws
    -> ImportSummary
  {
    var options = ImportOptions.with(mode)
    options.force = force
    return try self.import(SourceReader().read(bytes: text.utf8).source, options: options)
  }

  /// Imports an indented outline, written with `|` for its line ends.
  @discardableResult
  func take(outline: String, _ mode: ImportOptions.Mode = .replace) throws -> ImportSummary {
    try self.import(TreeSource(outline: outline), options: .with(mode))
  }

  func selectedIDs(of user: String = "default") throws -> [NodeID] {
    try of(user).outline().selectedNodes(topmost: true).map(\.id)
  }
}

extension TreeSource {
  init(outline: String) throws {
    var reader = SourceReader()
    reader.format = .indentedText
    self = try reader.read(bytes: outline.split(separator: "|").joined(separator: "\n").utf8).source
  }
}
