/// A sum in fixed point, to which numbers can be added, and from which they can be taken again, without any loss or
/// failure. That lets a view follow an edit by the difference alone.
///
/// It has 27 decimals. Its terms are less than 10^45, so that no tree has enough of them to fill it.
struct Total: Equatable {
  static let zero: Total = Total()

  private static let base: Int64 = 1_000_000_000
  private static let limbDigits: Int = 9
  private static let decimals: Int = 27
  private static let wholeDigits: Int = 45
  private static let top: Int = 7
  private static let unreadable: EspalierError = .damaged("a view's cached sums are impossible")

  /// Nine digits in each, the lowest first, and all with the sign of the whole. The last takes any carry.
  private(set) var limbs: SIMD8<Int64> = .zero

  private init() {}

  /// A number without any decimals past the 27th, or nil if it is too large.
  init?(_ number: DecimalText) {
    guard number.digits.count + number.exponent <= Self.wholeDigits else { return nil }
    for (place, digit) in zip((number.exponent + Self.decimals)..., number.digits.reversed())
    where place >= 0 {
      let (limb, offset) = place.quotientAndRemainder(dividingBy: Self.limbDigits)
      limbs[limb] += (0..<offset).reduce(Int64(digit)) { value, _ in value * 10 }
    }
    if number.isNegative { limbs = .zero &- limbs }
  }

  /// Reads the first of some totals that `pack(into:)` wrote.
  static func unpack(_ bytes: Bytes, count: Int) throws -> [Total] {
    var unpacker = Unpacker(bytes)
    do { return try (0..<count).map { _ in try Total(unpacking: &unpacker) } } catch {
      throw unreadable
    }
  }

  private init(unpacking bytes: inout Unpacker) throws {
    let used = try bytes.byte()
    for limb in 0...Self.top where used >> limb & 1 == 1 {
      limbs[limb] = try bytes.signed()
      guard limb == Self.top || limbs[limb].magnitude < Self.base else { throw Self.unreadable }
    }
  }

  /// The number, cut to the digits that an amount has.
  var amount: Amount {
    let used = limbs .!= 0
    guard let lowest = (0...Self.top).first(where: { used[$0] }),
      let highest = (0...Self.top).last(where: { used[$0] })
    else { return 0 }
    return Amount(
      digits: (lowest...highest).reversed().lazy.map { [limbs] in limbs[$0].magnitude },
      inGroupsOf: Self.limbDigits, exponent: lowest * Self.limbDigits - Self.decimals,
      isNegative: limbs[highest] < 0)
  }

  /// Writes a bit for each limb that is not 0, and then those limbs.
  func pack(into bytes: inout Packer) {
    bytes.add(byte: (0...Self.top).reduce(0) { limbs[$1] == 0 ? $0 : $0 | 1 << $1 })
    for limb in 0...Self.top where limbs[limb] != 0 { bytes.add(signed: limbs[limb]) }
  }

  static func += (sum: inout Total, term: Total) {
    sum.limbs &+= term.limbs
    sum.normalize()
  }

  static func -= (sum: inout Total, term: Total) {
    sum.limbs &-= term.limbs
    sum.normalize()
  }

  private mutating func normalize() {
    guard any(limbs .< 0) || any(limbs .>= Self.base) else { return }
    carry()
    guard limbs[Self.top] < 0 else { return }
    limbs = .zero &- limbs
    carry()
    limbs = .zero &- limbs
  }

  /// Brings every limb but the last into `0..<base`.
  private mutating func carry() {
    for limb in 0..<Self.top {
      let (quotient, remainder) = limbs[limb].quotientAndRemainder(dividingBy: Self.base)
      limbs[limb] = remainder < 0 ? remainder + Self.base : remainder
      limbs[limb + 1] &+= remainder < 0 ? quotient - 1 : quotient
    }
  }
}
