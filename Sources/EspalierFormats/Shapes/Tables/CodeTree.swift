import Espalier

/// Finds the parents of codes that nest by their starts, as `11`, `111` and `1111` do.
final class CodeTree {
  /// The most ranges that are used, since each code is held against each range.
  private static let rangeLimit: Int = 2_000

  private let codes: Interner = Interner()
  /// The codes that are ranges, such as `31-33`, narrowest first.
  private var ranges: [(code: Int, low: [UInt8], high: [UInt8])] = []
  /// The byte, if any, that must follow a parent's code, so that `1.1` is not over `1.10`.
  private let boundary: UInt8?
  /// How the codes are cut into levels, and the first code that has each list of levels.
  private let parts: CodeParts?
  private var byLevels: [[[UInt8]]: Int] = [:]
  /// The codes without digits that each head a run of numbers, as the sections A to U of a list of industries do.
  private var sections: [Int] = []
  /// Whether every code ends in `.0`, as a data frame saves whole numbers.
  private let hasDecimals: Bool

  /// Numbers the codes in their order, without repeats, and finds the ranges among them.
  init(_ all: some Sequence<Bytes>, parts: CodeParts? = nil) throws {
    self.parts = parts
    for code in all { try codes.add(code) }
    hasDecimals = (0..<codes.count).allSatisfy { [codes] in
      codes[$0].suffix(2).elementsEqual(".0".utf8)
    }
    boundary = Self.areSectionNumbers(codes) ? UInt8(ascii: ".") : nil
    if let parts {
      try LargeMemory.require(400 * codes.count)
      for number in (0..<codes.count).reversed() {
        byLevels[parts.levels(of: codes[number])] = number
      }
      return
    }
    sections = Self.sections(among: codes)
    for number in 0..<codes.count {
      let code = codes[number]
      let half = codes[number].count / 2
      guard code.count % 2 == 1, code[half] == UInt8(ascii: "-"),
        code.prefix(half).lexicographicallyPrecedes(code.suffix(half))
      else { continue }
      ranges.append((number, Array(code.prefix(half)), Array(code.suffix(half))))
    }
    // Where none holds anything, `11-20` is a code under `11`.
    if ranges.count > min(Self.rangeLimit, codes.count / 2) || ranges.allSatisfy(isEmpty) {
      ranges = []
    }
    ranges.sort {
      $0.low == $1.low
        ? $0.high.lexicographicallyPrecedes($1.high) : $1.low.lexicographicallyPrecedes($0.low)
    }
  }

  var count: Int { codes.count }

  subscript(number: Int) -> Bytes { codes[number] }

  /// The longest other code that starts it, or the narrowest range that holds such a start, or its section.
  func parent(of code: Bytes) -> Int? {
    if let levels = parts?.levels(of: code.part(0..<min(code.count, 256))) {
      return levels.indices.reversed().lazy.compactMap { self.byLevels[Array(levels[...$0])] }.first
      {
        !self.codes[$0].equals(code)
      }
    }
    if hasDecimals {
      return (1..<max(code.count - 2, 1)).reversed().lazy.compactMap { length in
        (code.part(0..<length).text + ".0").withBytes { self.codes.number(of: $0) }
      }.first
    }
    let own = ranges.isEmpty ? nil : ranges.first { codes[$0.code].equals(code) }
    let first = code.part(0..<(own?.low.count ?? code.count))
    for length in stride(from: first.count, to: 0, by: -1) {
      let start = first.part(0..<length)
      let end = own.map { Array($0.high.prefix(length)) }
      if length < first.count, end?.elementsEqual(start) ?? true,
        boundary == nil || first[length] == boundary || start.last == boundary,
        let found = codes.number(of: start)
      {
        return found
      }
      let holder = ranges.first { range in
        range.low.count == length && range.code != own?.code
          && !start.lexicographicallyPrecedes(range.low)
          && !range.high.lexicographicallyPrecedes(end ?? Array(start))
      }
      if let holder { return holder.code }
    }
    guard !sections.isEmpty, code.first?.isDigit == true, let number = codes.number(of: code) else {
      return nil
    }
    return sections.prefix(sections.partitionIndex { $0 >= number }).last
  }

  private static func sections(among codes: Interner) -> [Int] {
    guard codes.count > 0, !codes[0].contains(where: \.isDigit) else { return [] }
    let heads = (0..<codes.count).filter { codes[$0].first?.isDigit != true }
    let areSections =
      (2...rangeLimit).contains(heads.count)
      && heads.allSatisfy { !codes[$0].contains(where: \.isDigit) }
      && zip(heads, heads.dropFirst() + [codes.count]).allSatisfy { $0 + 1 < $1 }
    return areSections ? heads : []
  }

  /// Whether the codes count up in each step, as 1, 1.1 and 1.10 do. A classification pads its steps, as in
  /// 01.1, or goes on from 1.1 to 1.11.
  private static func areSectionNumbers(_ codes: Interner) -> Bool {
    let all = (0..<min(codes.count, 5_000)).map { codes[$0].text }
    guard all.contains(where: { $0.dropFirst().hasPrefix(".") && $0.count > 2 }) else {
      return false
    }
    return all.allSatisfy { code in
      let steps = code.split(separator: ".")
      guard steps.allSatisfy({ UInt16($0) != nil && ($0.count == 1 || !$0.hasPrefix("0")) }) else {
        return false
      }
      return steps.count < 2 || steps.last != "11"
        || String(code.dropLast() + "0").withBytes({ codes.number(of: $0) }) != nil
    }
  }

  /// Whether it holds no codes that a range would.
  private func isEmpty(_ range: (code: Int, low: [UInt8], high: [UInt8])) -> Bool {
    let length = range.low.count
    return !(0..<min(codes.count, 100_000)).contains { number in
      let code = codes[number]
      let start = codes[number].prefix(length)
      let isMember =
        code.count > length ? !code.has("-", at: length) : code.count == length && !code[0].isDigit
      return isMember && !start.lexicographicallyPrecedes(range.low)
        && !range.high.lexicographicallyPrecedes(start)
    }
  }
}
