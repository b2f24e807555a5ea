import Espalier

/// Reads Newick, in which a clade's label follows all that is in it, into a list in which it comes first.
final class NewickScanner {
  struct Clade {
    /// The index of its parent, or -1 for a whole tree.
    let parent: Int
    let line: Int
    fileprivate var label: Range<Int> = 0..<0
    var length: Bytes = .empty
  }

  private(set) var clades: [Clade] = []
  private let input: Bytes
  private var labels: ByteBuffer = ByteBuffer()
  private var position: Int = 0
  private var line: Int = 1

  /// Whether some text is a Newick tree, as far as its ends can show.
  static func startsTree(_ text: Bytes) -> Bool {
    let scanner = NewickScanner(text)
    guard (try? scanner.skipSpace()) != nil, text.has("(", at: scanner.position) else {
      return false
    }
    // A lettered list starts with "(a) ".
    let firstStop = text.skipping(from: scanner.position) { !$0.isOne(of: ",:)") }
    if text.has(") ", at: firstStop) { return false }
    let last = text.trimmed.part(from: text.trimmed.lastIndex(of: UInt8(ascii: ")")) ?? 0)
    return text.has("((", at: scanner.position)
      || last.split(whereSeparator: \.isLineEnd).allSatisfy { $0.last == UInt8(ascii: ";") }
  }

  init(_ input: Bytes) {
    self.input = input
  }

  func label(of clade: Clade) -> Bytes { labels.bytes.part(clade.label) }

  func read(progress: ReadingProgress) throws {
    // The clade whose members are being read.
    var open = -1
    try skipSpace()
    while position < input.count {
      try clades.requireRoomToAppend()
      clades.append(Clade(parent: open, line: line))
      var current = clades.count - 1
      if try take("(") {
        open = current
        continue
      }
      try describe(current)
      while open >= 0, try take(")") {
        current = open
        open = clades[open].parent
        try describe(current)
      }
      guard try take(open < 0 ? ";" : ",") else { throw unexpected }
      try progress.step(Double(position) / Double(input.count) / 2)
    }
    guard open < 0 else { throw unexpected }
  }

  private var unexpected: EspalierError {
    let near = input.part(position..<min(position + 24, input.count)).text
    return .malformed(
      line: line,
      near.isEmpty
        ? "the Newick tree is cut off; a whole one closes its brackets and ends with ;"
        : "this is not valid Newick at \(quoted(near))")
  }

  private func describe(_ clade: Int) throws {
    let start = labels.count
    if position < input.count, input[position].isOne(of: "'\"") {
      let quote = input[position]
      // Two quotes inside are one.
      while position < input.count, input[position] == quote {
        guard let end = input[(position + 1)...].firstIndex(of: quote) else {
          throw EspalierError.malformed(
            line: line, "a quote is never closed; the file may be cut off")
        }
        let isDoubled = end + 1 < input.count && input[end + 1] == quote
        try store(input.part(position + 1..<end + (isDoubled ? 1 : 0)))
        line += input.lineBreaks(in: position..<end)
        position = end + 1
      }
      try skipSpace()
    } else {
      try store(word())
    }
    clades[clade].label = start..<labels.count
    if try take(":") { clades[clade].length = try word() }
  }

  private func store(_ text: Bytes) throws {
    try labels.makeRoom(for: text.count)
    labels.append(text)
  }

  private func word() throws -> Bytes {
    let start = position
    position = input.skipping(from: start) { !$0.isOne(of: "(),;:[") && !$0.isLineEnd }
    let word = input.part(start..<position).trimmed
    try skipSpace()
    return word
  }

  private func take(_ mark: StaticString) throws -> Bool {
    guard input.has(mark, at: position) else { return false }
    position += 1
    try skipSpace()
    return true
  }

  /// Skips white space and comments, which are in square brackets.
  private func skipSpace() throws {
    let start = position
    position = input.skipping(from: start, while: \.isSpace)
    while input.has("[", at: position) {
      guard let end = input.offset(of: "]", from: position) else {
        throw EspalierError.malformed(line: line, "a comment never ends; the file may be cut off")
      }
      position = input.skipping(from: end + 1, while: \.isSpace)
    }
    line += input.lineBreaks(in: start..<position)
  }
}
