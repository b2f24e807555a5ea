import Espalier

/// Reads a path from each line, such as `Animals > Birds`, with or without an id before it.
struct PathListReader {
  private static let idEndings: [String] = [
    " - ", " – ", " — ", " : ", "\t", " = ", " | ", ": ", " ",
  ]

  /// The evidence for the best separator. It is nil if none occurs, and then there are only top nodes.
  let evidence: PathSyntax.Evidence?
  private let idEnding: [UInt8]?
  /// The number of the first line after any titles and header.
  private let firstLine: Int
  private let ignoresIDs: Bool
  private let repeats: SourceReader.RepeatsPolicy?
  /// Whether what stands in the place of an id is a size or a count.
  private var hasSizes: Bool = false

  init(sample: [Lines.Line], options: SourceReader) {
    let lines = sample.filter { !$0.isComment }.map {
      Lines.Line(number: $0.number, bytes: Self.splitFlags($0.bytes).path, fractionDone: 0)
    }
    func evidence(_ paths: some Sequence<Bytes>) -> PathSyntax.Evidence? {
      PathSyntax.detect(in: paths.map { Self.unquoted($0).text }, stated: options.pathSeparator)
    }
    let plain = evidence(lines.map(\.bytes))
    ignoresIDs = options.ignoresIDs
    repeats = options.repeats
    for ending in Self.idEndings.map({ Array($0.utf8) }) {
      let rows = lines.drop { Self.split($0.bytes, at: ending) == nil }
      let parts = rows.compactMap { Self.split($0.bytes, at: ending) }
      let areDistinct = Set(parts.map(\.id.text)).count * 10 >= parts.count * 9
      guard parts.count * 10 >= lines.count * 6, parts.count * 10 >= rows.count * 9,
        areDistinct || parts.allSatisfy({ $0.id.first?.isDigit == true }) && ending.count == 1,
        let found = evidence(parts.map(\.path)), found.shared > 0,
        found.shared > plain?.shared ?? 0 || found.closed > plain?.closed ?? 0
          || (found.syntax.isUsual && ending.count > 1)
      else { continue }
      self.evidence = found
      idEnding = ending
      firstLine = rows.first?.number ?? 0
      hasSizes = !areDistinct || found.syntax.areSizes(parts.map { ($0.id.text, $0.path.text) })
      return
    }
    let first = lines.first.map { Self.unquoted($0.bytes).text } ?? ""
    let hasHeader =
      FieldName(first).isPath && plain?.syntax.names(in: first).count == 1
      && !lines.dropFirst().contains { Self.unquoted($0.bytes).starts(with: first.utf8) }
    self.evidence = plain
    idEnding = nil
    firstLine = lines.dropFirst(hasHeader ? 1 : 0).first?.number ?? 0
  }

  var hasIDs: Bool { idEnding != nil }

  func read(_ text: Bytes, into collector: NodeCollector) throws {
    // With no sign of another, a slash is the separator, as in an export.
    let syntax =
      evidence.flatMap { $0.isConvincing || $0.syntax.isUsual || $0.isStated ? $0.syntax : nil }
      ?? PathSyntax(separator: "/")
    collector.note(
      "paths separated by \(quoted(syntax.separator))"
        + (idEnding.map {
          ", each after \(hasSizes ? "a size" : "an id") and \(quoted(String(decoding: $0, as: UTF8.self)))"
        }
          ?? ""))
    var placer = PathPlacer(collector.draft, repeats: repeats)
    var skipped = 0
    var object = DataObject()
    for line in Lines(text) where !line.isBlank {
      guard !line.isComment, !(syntax.separatesLineages && line.bytes.has("#")),
        line.number >= firstLine
      else {
        skipped += 1
        continue
      }
      let (text, traits) = Self.splitFlags(line.bytes)
      var row: (id: Bytes, path: Bytes) = (.empty, text)
      if let ending = idEnding {
        guard let parts = Self.split(text, at: ending) else {
          throw EspalierError.malformed(
            line: line.number,
            "unlike the other lines, it is not an id and a path; mend it, or start it with # to make it a comment"
          )
        }
        row = parts
      }
      object.removeAll()
      if hasSizes { object.add("size", text: row.id) }
      try placer.add(
        Self.unquoted(row.path), syntax: syntax, id: ignoresIDs || hasSizes ? .empty : row.id,
        data: object.finish(), traits: traits,
        line: line.number)
      try collector.progress.step(line.fractionDone)
    }
    collector.note(skipped, "title or comment line", "skipped")
    placer.report(to: collector)
  }

  /// Splits a line into its path and the flags that an export puts after it.
  static func splitFlags(_ line: Bytes) -> (path: Bytes, traits: SourceTraits) {
    var path = line
    func take(_ word: StaticString) -> Bool {
      guard path.has(word, at: path.count - word.utf8CodeUnitCount) else { return false }
      path = path.part(0..<path.count - word.utf8CodeUnitCount)
      return true
    }
    let isSelected = take("\tselected")
    let traits = SourceTraits(isExpanded: take("\texpanded"), isSelected: isSelected)
    return (path, traits)
  }

  private static func split(_ line: Bytes, at ending: [UInt8]) -> (id: Bytes, path: Bytes)? {
    let line = line.trimmed
    guard let end = ending.withUnsafeBufferPointer({ line.offset(of: $0) }) else { return nil }
    let id = line.part(0..<end).trimmed
    // A word before a mere space is the start of a name.
    guard !id.contains(where: \.isSpace), ending != [0x20] || id.contains(where: \.isDigit) else {
      return nil
    }
    return (id, line.part(from: end + ending.count))
  }

  /// A line without the quotes that a spreadsheet puts around a path that holds a comma.
  private static func unquoted(_ line: Bytes) -> Bytes {
    let path = line.trimmed
    let isQuoted =
      path.count > 2 && path.has("\"") && path.offset(of: "\"", from: 1) == path.count - 1
    return isQuoted ? path.part(1..<path.count - 1) : path
  }
}
