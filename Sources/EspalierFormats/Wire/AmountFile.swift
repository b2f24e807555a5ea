import Espalier

/// A file of numbers for nodes. A line is a node's id, name or path, a tab and a number. A node alone counts 1.
package struct AmountFile: Sendable {
  private static let form: String = "a line holds a node, and then perhaps a tab and a number"

  private let path: String?

  /// The file at a path, or with nil standard input.
  package init(path: String?) {
    self.path = path
  }

  /// Gives its numbers to a collector.
  ///
  /// - Parameters:
  ///   - collector: What `Tree.forEachSum(under:maxDepth:adding:missing:_:)` lends.
  ///   - tree: The tree that is being summed.
  ///   - refuse: Is told of each malformed line. Unless it throws, as it does by default, the rest are read.
  /// - Returns: The first line if it was passed over as a header, since it names no node and has no number.
  @discardableResult
  package func read(
    into collector: inout AmountCollector, of tree: Tree,
    refusing refuse: (EspalierError) throws -> Void = { throw $0 }
  ) throws -> String? {
    var (header, isFirst): (String?, Bool) = (nil, true)
    // What the callers throw names the file already, or is not about it.
    var stop: (any Error)?
    struct Stopped: Error {}
    do {
      try EspalierError.locating(name) {
        try UnicodeInput.forEachLine(of: InputFile(path: path, limit: .nodes), limit: .line) {
          line, number in
          guard !line.trimmed.isEmpty else { return }
          defer { isFirst = false }
          let tab = line.firstIndex(of: 0x09) ?? line.count
          let (node, value) = (
            Self.text(ofCell: line.part(0..<tab)),
            tab < line.count ? Self.text(ofCell: line.part(from: tab + 1)) : "1"
          )
          do {
            if let amount = Amount(value) {
              try collector.add(amount, to: node)
            } else if isFirst, !value.isEmpty,
              value.first?.isLetter == true || !value.utf8.contains(where: \.isDigit),
              case .failure(let miss) = try tree.resolveEach([node])[0], miss.code == .nodeNotFound
            {
              header = line.text
            } else {
              try refuse(refusal(of: value, for: node, line: number))
            }
          } catch {
            stop = error
            throw Stopped()
          }
        }
      }
    } catch { throw stop ?? error }
    return header
  }

  /// The same miss, as one of this file's.
  package func explaining(_ miss: EspalierError) -> EspalierError {
    EspalierError(
      miss.code, "\(name): \(miss)" + (miss.code == .nodeNotFound ? "; \(Self.form)" : ""))
  }

  /// Without the spaces and the quotes around it, which R and spreadsheets write.
  private static func text(ofCell cell: Bytes) -> String {
    let text = cell.trimmed
    let isQuoted =
      text.count > 1 && text.has("\"") && text.dropFirst().firstIndex(of: 0x22) == text.count - 1
    return (isQuoted ? text.part(1..<text.count - 1) : text).text
  }

  private var name: String { path ?? "standard input" }

  private func refusal(of value: String, for node: String, line: Int) -> EspalierError {
    guard !value.utf8.contains(0x09) else {
      return EspalierError(
        .invalidInput, "\(name): line \(line) has over two columns; \(Self.form)")
    }
    return .notAnAmount(value, place: "\(name): line \(line): the value for \(quoted(node))")
  }
}
