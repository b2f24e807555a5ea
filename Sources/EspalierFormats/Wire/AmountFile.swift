import Espalier

/// A file of numbers for nodes. A line is a node's id, name or path, a tab and a number. A node alone counts 1.
package struct AmountFile: Sendable {
  private static let form: String = "a line holds a node, and then perhaps a tab and a number"

  private let path: String?
  private let decimalMark: DecimalMark?

  /// Stands for the file at a path, or for standard input if the path is nil.
  package init(path: String?, decimalMark: DecimalMark? = nil) {
    self.path = path
    self.decimalMark = decimalMark
  }

  /// Gives its numbers to a collector. It throws if each point in them could part thousands.
  ///
  /// - Parameters:
  ///   - collector: What `Tree.forEachSum` lends.
  ///   - tree: The tree that is being summed.
  ///   - refuse: Is told of each malformed line. Unless it throws, as it does by default, the rest are read.
  /// - Returns: The first line if it was passed over as a header, since it names no node and has no number.
  @discardableResult
  package func read(
    into collector: inout AmountCollector, of tree: Tree,
    refusing refuse: (EspalierError) throws -> Void = { throw $0 }
  ) throws -> String? {
    var header: String?
    var isFirst = true
    var hasNumbers = false
    var hasDecimalPoint = false
    var doubt: (text: String, line: Int)?
    try forEachLine { line, lineNumber in
      defer { isFirst = false }
      guard let tab = line.firstIndex(of: 0x09) else {
        return try collector.add(1, to: Self.content(ofCell: line).text, line: lineNumber)
      }
      let node = Self.content(ofCell: line.part(0..<tab)).text
      let value = Self.content(ofCell: line.part(from: tab + 1))
      if let number = DecimalText(value, mark: decimalMark), let amount = Amount(number) {
        hasNumbers = true
        if number.point == .decimal { hasDecimalPoint = true }
        if number.point == .doubtful, doubt == nil {
          doubt = (value.text, lineNumber)
        }
        try collector.add(amount, to: node, line: lineNumber)
      } else if isFirst, try Self.isHeader(node, value.text, in: tree) {
        header = line.text
      } else {
        try refuse(refusal(of: value, for: node, line: lineNumber))
      }
    }
    if let doubt, !hasDecimalPoint {
      let problem = EspalierError.pointMayPartThousands(doubt.text, among: "the other lines")
      throw problem.reworded("\(name): line \(doubt.line): \(problem)")
    }
    collector.holdsOnlyTallies = !hasNumbers
    return header
  }

  /// Rewords an error about a node so that it names this file.
  package func explaining(_ miss: EspalierError) -> EspalierError {
    EspalierError(
      miss.code, "\(name): \(miss)" + (miss.code == .nodeNotFound ? "; \(Self.form)" : ""))
  }

  private var name: String { path ?? "standard input" }

  /// Visits the lines that aren't blank. An error in reading them names the file.
  private func forEachLine(_ body: (Bytes, _ number: Int) throws -> Void) throws {
    // What `body` throws names the file already, or is not about it.
    struct Stop: Error { let cause: any Error }
    do {
      try EspalierError.locating(name) {
        try UnicodeInput.forEachLine(of: InputFile(path: path, limit: .nodes), limit: .line) {
          line, number in
          guard !line.trimmed.isEmpty else { return }
          do { try body(line, number) } catch { throw Stop(cause: error) }
        }
      }
    } catch let stop as Stop { throw stop.cause }
  }

  /// A cell without the spaces and the quotes around it, which R and spreadsheets write.
  private static func content(ofCell cell: Bytes) -> Bytes {
    let text = cell.trimmed
    let isQuoted =
      text.count > 1 && text.has("\"") && text.dropFirst().firstIndex(of: 0x22) == text.count - 1
    return isQuoted ? text.part(1..<text.count - 1) : text
  }

  /// Whether two cells are titles: the first names no node, and the second is a word.
  private static func isHeader(_ node: String, _ value: String, in tree: Tree) throws -> Bool {
    guard let first = value.first, first.isLetter || !value.utf8.contains(where: \.isDigit),
      case .failure(let miss) = try tree.resolveEach([node])[0]
    else { return false }
    return miss.code == .nodeNotFound
  }

  private func refusal(of value: Bytes, for node: String, line: Int) -> EspalierError {
    guard !value.contains(0x09) else {
      return EspalierError(
        .invalidInput, "\(name): line \(line) has over two columns; \(Self.form)")
    }
    return .notAnAmount(
      CompactJSON.Value(value), mark: decimalMark,
      place: "\(name): line \(line): the value for \(quoted(node))")
  }
}
