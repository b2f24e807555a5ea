/// A stored id that a source lacks, while it has a new id that is the same number in another spelling.
/// That is what comes back from a spreadsheet: `10` for `010`, `1.1` for `1.10`, `1.23457E+12` for a bar code.
/// So is a date for `1-2` or `MARCH1`, which only the node's name can tell.
struct RespelledID {
  /// An id that ends in a number, reduced to what a spreadsheet keeps of it.
  private struct Number: Hashable {
    /// The steps before the last, in an id from names.
    let path: ExactText
    let isNegative: Bool
    /// Its digits, without zeros at either end.
    let digits: [UInt8]
    /// The power of ten that the first digit counts.
    let magnitude: Int

    init?(_ id: Bytes) {
      guard id.last?.isDigit == true else { return nil }
      let start = id.lastIndex(of: UInt8(ascii: "/")).map { $0 + 1 } ?? 0
      var rest = id[start...]
      func take(_ choices: String) -> UInt8? {
        rest.first.map(choices.utf8.contains) == true ? rest.removeFirst() : nil
      }
      func takeDigits() -> [UInt8] {
        let digits = rest.prefix(while: \.isDigit)
        rest = rest.dropFirst(digits.count)
        return Array(digits)
      }
      isNegative = take("+-") == UInt8(ascii: "-")
      let whole = takeDigits()
      let all = whole + (take(".,") == nil ? [] : takeDigits())
      var exponent: Int16?
      if take("eE") == nil {
        exponent = rest.isEmpty ? 0 : nil
      } else {
        exponent = Int16(String(decoding: rest, as: UTF8.self))
      }
      guard let exponent, !all.isEmpty else { return nil }
      let significant = all.drop { $0 == UInt8(ascii: "0") }
      let end = significant.lastIndex { $0 != UInt8(ascii: "0") }
      path = ExactText(String(decoding: id[..<start], as: UTF8.self))
      digits = end.map { Array(significant[...$0]) } ?? []
      magnitude = end == nil ? 0 : whole.count - significant.startIndex - 1 + Int(exponent)
    }

    /// Whether it is long enough for a spreadsheet to round it.
    var isLong: Bool { magnitude >= 11 }

    /// Whether this is the other one, rounded or cut off.
    func isShortening(of other: Number) -> Bool {
      guard path == other.path, magnitude == other.magnitude, digits.count < other.digits.count,
        let own = Int(String(decoding: digits, as: UTF8.self)),
        let start = Int(String(decoding: other.digits.prefix(digits.count), as: UTF8.self))
      else { return false }
      return own == start || own - 1 == start
    }
  }

  let key: Int64
  let old: NodeID
  let new: NodeID
  /// What has happened to the id, such as "lost zeros".
  let change: String
  /// Whether the source's own id has lost something, which nobody does on purpose.
  let isDamage: Bool

  static func all(in comparison: SourceComparison, nodes: NodeRepository) throws -> [RespelledID] {
    guard !comparison.removed.isEmpty else { return [] }
    let source = comparison.source
    // The new nodes, by the hash of their number, and those that may be rounded by their name.
    var ranks: [Int: Int] = [:]
    var roundedRanks: [ExactText: Int] = [:]
    var datedRanks: [ExactText: Int] = [:]
    for rank in comparison.matches.indices where comparison.matches[rank].key == 0 {
      let record = source.record(rank: rank)
      if isDate(record.id) { datedRanks[ExactText(record.name.text)] = rank }
      guard let number = Number(record.id) else { continue }
      if ranks.count == ranks.capacity { try LargeMemory.require(64 * ranks.count) }
      ranks[number.hashValue] = rank
      if number.isLong, mayBeRounded(record.id, number) {
        roundedRanks[ExactText(record.name.text)] = rank
      }
    }
    guard !ranks.isEmpty || !datedRanks.isEmpty else { return [] }
    var found: [RespelledID] = []
    try comparison.forEachRemoved(nodes: nodes) { key, _, old in
      func add(_ rank: Int, change: String, isLoss: Bool) throws {
        try found.requireRoomToAppend()
        let isStated = !source.record(rank: rank).traits.contains(.idFromNames)
        found.append(
          RespelledID(
            key: key, old: old, new: source.id(rank: rank), change: change,
            isDamage: isLoss && isStated))
      }
      if !datedRanks.isEmpty, old.text.utf8.contains(where: \.isDigit), !old.text.withBytes(isDate),
        let rank = datedRanks[ExactText(try nodes.text(of: key).name)]
      {
        return try add(rank, change: "been turned into a date", isLoss: true)
      }
      guard let number = old.text.withBytes(Number.init) else { return }
      if let rank = ranks[number.hashValue], Number(source.record(rank: rank).id) == number {
        let zero = UInt8(ascii: "0")
        let hasLostZeros =
          source.record(rank: rank).id.count { $0 == zero } < old.text.utf8.count { $0 == zero }
        try add(
          rank, change: hasLostZeros ? "lost zeros" : "been spelled anew", isLoss: hasLostZeros)
      } else if number.isLong, !roundedRanks.isEmpty,
        let rank = roundedRanks[ExactText(try nodes.text(of: key).name)],
        Number(source.record(rank: rank).id)?.isShortening(of: number) == true
      {
        try add(rank, change: "lost digits", isLoss: true)
      }
    }
    return found
  }

  /// Whether it is a date as spreadsheets write one: `01-Jan`, `1-Mar-26`, `1/2/2026` or `2026-01-02`.
  private static func isDate(_ id: Bytes) -> Bool {
    guard (5...11).contains(id.count) else { return false }
    let parts = id.split { "-./ ".utf8.contains($0) }
    guard (2...3).contains(parts.count) else { return false }
    let numbers = parts.filter { $0.allSatisfy(\.isDigit) }.map(\.count)
    guard numbers.count < parts.count else {
      return parts.count == 3 && numbers.count { $0 == 4 } == 1 && numbers.count { $0 <= 2 } == 2
    }
    let months = "jan feb mar apr may jun jul aug sep oct nov dec".utf8.split(separator: 0x20)
    return numbers.count == parts.count - 1
      && parts.contains { part in months.contains { $0.elementsEqual(part.map(\.asciiLowercased)) }
      }
  }

  /// Whether a spreadsheet may have rounded it, and so written an exponent, or zeros after its 15th digit.
  private static func mayBeRounded(_ id: Bytes, _ number: Number) -> Bool {
    id.contains(UInt8(ascii: "+")) || number.magnitude >= 15 && number.digits.count <= 15
  }
}
