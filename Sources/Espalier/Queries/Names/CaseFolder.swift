/// Takes the letter case, the accents and the differences of Unicode form out of text. Letters that a
/// script keeps apart, such as か and が or и and й, stay apart, each as one code point.
final class CaseFolder {
  private struct Fold {
    let scalars: [UInt32]
    /// By the code point before it, what the two make together.
    let compositions: [UInt32: UInt32]
  }

  private var folds: [UInt32: Fold] = [:]
  private var scalars: [UInt32] = []
  private var bytes: [UInt8] = []

  func fold(_ text: String) -> [UInt8] {
    text.withBytes { withFolded($0, Array.init) }
  }

  func withFolded<Value>(_ text: Bytes, _ body: (Bytes) throws -> Value) rethrows -> Value {
    bytes.removeAll(keepingCapacity: true)
    if text.isASCII {
      for byte in text { bytes.append(byte.asciiLowercased) }
    } else {
      scalars.removeAll(keepingCapacity: true)
      for scalar in text.text.unicodeScalars { add(scalar) }
      for case let scalar? in scalars.lazy.map(Unicode.Scalar.init) {
        UTF8.encode(scalar) { bytes.append($0) }
      }
    }
    return try bytes.withUnsafeBufferPointer(body)
  }

  private func add(_ scalar: Unicode.Scalar) {
    guard !scalar.isASCII else {
      return scalars.append(UInt32(UInt8(ascii: scalar).asciiLowercased))
    }
    // An accent that makes a letter is not dropped.
    guard !compose(scalar.value) else { return }
    for part in fold(of: scalar.value).scalars where !compose(part) { scalars.append(part) }
  }

  private func compose(_ next: UInt32) -> Bool {
    guard let last = scalars.last,
      let composed = Self.syllable(last, next) ?? fold(of: next).compositions[last]
    else { return false }
    scalars[scalars.count - 1] = composed
    return true
  }

  /// Composes a Hangul syllable by arithmetic: 19 first consonants, 21 vowels, and 27 last consonants or none.
  private static func syllable(_ start: UInt32, _ next: UInt32) -> UInt32? {
    switch (start, next) {
    case (0x1100...0x1112, 0x1161...0x1175): 0xAC00 + ((start - 0x1100) * 21 + next - 0x1161) * 28
    case (0xAC00...0xD7A3, 0x11A8...0x11C2) where (start - 0xAC00) % 28 == 0: start + next - 0x11A7
    default: nil
    }
  }

  private func fold(of scalar: UInt32) -> Fold {
    if let known = folds[scalar] { return known }
    let pairs = Self.entry(scalar, in: FoldingTable.compositions) ?? []
    let fold = Fold(
      scalars: Self.entry(scalar, in: FoldingTable.mappings) ?? [scalar],
      compositions: Dictionary(
        stride(from: 1, to: pairs.count, by: 2).map { (pairs[$0 - 1], pairs[$0]) }
      ) { first, _ in first })
    folds[scalar] = fold
    return fold
  }

  /// Finds a code point's entry by bisecting the table's text, which so costs nothing until it is needed.
  private static func entry(_ scalar: UInt32, in table: StaticString) -> [UInt32]? {
    let text = Bytes(start: table.utf8Start, count: table.utf8CodeUnitCount)
    func entry(around index: Int) -> [UInt32] {
      let start = (text[...index].lastIndex(of: 0x20) ?? 0) + 1
      return text[start...].prefix { $0 != 0x20 }.split(separator: UInt8(ascii: "."))
        .compactMap { UInt32(Bytes(rebasing: $0).text, radix: 16) }
    }
    let index = text.indices.partitionIndex { entry(around: $0)[0] >= scalar }
    guard index < text.count, case let found = entry(around: index), found[0] == scalar else {
      return nil
    }
    return Array(found.dropFirst())
  }
}

extension Bytes {
  var isASCII: Bool {
    guard count >= 8 else { return reduce(0, |) < 0x80 }
    var bits = word(at: count - 8)
    for start in stride(from: 0, to: count - 8, by: 8) { bits |= word(at: start) }
    return bits & 0x8080_8080_8080_8080 == 0
  }
}
