/// Spells names and values as bytes whose plain order is the one in which people sort them.
///
/// Numbers come before text, or after it when descending. What is missing comes last in either direction.
final class Collation {
  private static let numberTag: UInt8 = 1
  private static let textTag: UInt8 = 2
  private static let missingTag: UInt8 = .max

  private let isDescending: Bool
  private let caseFolder: CaseFolder = CaseFolder()

  init(descending: Bool) {
    isDescending = descending
  }

  /// Spells the value that a node's data has for a key.
  func spell(valueOf key: Bytes, in data: Bytes, mark: DecimalMark?, into bytes: inout [UInt8]) {
    CompactJSON(data).withMember(of: key) { value in
      guard let number = DecimalText(value, mark: mark) else {
        return spell(value.text, into: &bytes)
      }
      spell(number, into: &bytes)
    } ?? bytes.append(Self.missingTag)
  }

  /// Spells a text in which a point is no decimal mark, so that 1.10 comes after 1.9.
  ///
  /// First come its letters without case and accents, with the digits of each number after their count. Then
  /// comes the count of the zeros in front of those numbers, and last the exact text.
  func spell(_ text: Bytes, into bytes: inout [UInt8]) {
    var padding = 0
    Self.append(to: &bytes, inverted: isDescending) { bytes in
      bytes.append(Self.textTag)
      caseFolder.withFolded(text) { folded in
        var index = 0
        while index < folded.count {
          let start = folded.skipping(from: index) { !$0.isDigit }
          Self.append(escaping: folded.part(index..<start), to: &bytes)
          index = folded.skipping(from: start, while: \.isDigit)
          guard index > start else { continue }
          let value = folded.skipping(from: start) { $0 == UInt8(ascii: "0") }
          padding += value - start
          bytes.append(UInt8(ascii: "0"))
          Self.append(count: index - value, to: &bytes)
          bytes += folded.part(value..<index)
        }
      }
      bytes.append(0)
    }
    // In either direction, a2 comes before a02.
    Self.append(count: padding, to: &bytes)
    Self.append(to: &bytes, inverted: isDescending) { bytes in
      Self.append(escaping: text, to: &bytes)
      bytes.append(0)
    }
  }

  func spell(_ total: Total, into bytes: inout [UInt8]) {
    let limbs = total.limbs
    let highest = limbs.indices.last { limbs[$0] != 0 } ?? -1
    Self.append(to: &bytes, inverted: isDescending) { bytes in
      bytes.append(UInt8(128 + (any(limbs .< 0) ? -1 : 1) * (highest + 1)))
      for limb in stride(from: highest, through: 0, by: -1) {
        Self.append(limbs[limb], size: limb == limbs.scalarCount - 1 ? 8 : 4, to: &bytes)
      }
    }
  }

  private func spell(_ number: DecimalText, into bytes: inout [UInt8]) {
    Self.append(to: &bytes, inverted: isDescending) { bytes in
      bytes += [Self.numberTag, number.digits.isEmpty ? 1 : number.isNegative ? 0 : 2]
      Self.append(to: &bytes, inverted: number.isNegative) { bytes in
        Self.append(Int64(number.digits.count + number.exponent), size: 5, to: &bytes)
        bytes += number.digits.lazy.map { $0 + 1 }
        bytes.append(0)
      }
    }
  }

  /// Appends a part that is the start of no other. Inverting such parts reverses their order.
  private static func append(
    to bytes: inout [UInt8], inverted: Bool, _ part: (inout [UInt8]) -> Void
  ) {
    let start = bytes.count
    part(&bytes)
    guard inverted else { return }
    for index in start..<bytes.count { bytes[index] = ~bytes[index] }
  }

  /// Appends text without any 0, which is kept for its end.
  private static func append(escaping text: Bytes, to bytes: inout [UInt8]) {
    guard text.contains(where: { $0 <= 1 }) else {
      bytes += text
      return
    }
    for byte in text { bytes += byte <= 1 ? [1, byte + 1] : [byte] }
  }

  private static func append(count: Int, to bytes: inout [UInt8]) {
    bytes.append(UInt8(clamping: count))
    if count >= UInt8.max { append(Int64(count), size: 4, to: &bytes) }
  }

  /// Appends a number, shifted so that the least one of its size is all zeros.
  private static func append(_ number: Int64, size: Int, to bytes: inout [UInt8]) {
    let shifted = number &+ 1 << (8 * size - 1)
    for byte in (0..<size).reversed() {
      bytes.append(UInt8(truncatingIfNeeded: shifted >> (8 * byte)))
    }
  }
}
