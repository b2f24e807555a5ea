/// A test of one member of a node's data, such as `rank=species` or `price>=9.50`.
///
/// If both sides are numbers, also in quotes, they are compared by value. Two texts are compared byte by
/// byte, which suits ISO dates, and one with leading zeros, such as `007`, is text. Text is neither less nor
/// greater than a number. A node that lacks the member, or has null there, fails every test.
///
/// A query is refused where its answer depends on what `1,200` or `5.500` means, until the condition has a
/// ``decimalMark``.
public struct DataCondition: Hashable, Sendable {
  /// How a member's value must stand to the given one. Later versions may add relations.
  public struct Relation: Hashable, Sendable, CustomStringConvertible {
    /// Its sign, such as `<=`.
    public let description: String

    /// The member's value is the same number or text.
    public static let equal: Relation = Relation(description: "=")
    /// The member's value is another number or text.
    public static let unequal: Relation = Relation(description: "!=")
    /// The member's value comes before the given one.
    public static let less: Relation = Relation(description: "<")
    /// The member's value comes before the given one, or equals it.
    public static let atMost: Relation = Relation(description: "<=")
    /// The member's value comes after the given one.
    public static let greater: Relation = Relation(description: ">")
    /// The member's value comes after the given one, or equals it.
    public static let atLeast: Relation = Relation(description: ">=")

    /// Every relation, with the longer signs first.
    static let all: [Relation] = [.unequal, .atMost, .atLeast, .equal, .less, .greater]
  }

  /// The member's key, at the top level of the data.
  public let key: String
  /// How the two are compared.
  public let relation: Relation
  /// What the member's value is compared with.
  public let value: String
  /// How the numbers on both sides are written, or nil if they are plain.
  public var decimalMark: DecimalMark?

  /// A condition with these parts.
  public init(_ key: String, _ relation: Relation, _ value: String, decimalMark: DecimalMark? = nil)
  {
    self.key = key
    self.relation = relation
    self.value = value
    self.decimalMark = decimalMark
  }

  /// Reads a condition as a person types it. The first operator ends the key, and spaces around it
  /// are dropped. Nil if there is no key or no operator.
  public init?(parsing text: String) {
    let bytes = Array(text.utf8)
    let spellings: [(String, Relation)] =
      [("==", .equal), ("<>", .unequal)]
      + Relation.all.map { ($0.description, $0) }
    for start in bytes.indices {
      guard
        let (sign, relation) = spellings.first(where: { bytes[start...].starts(with: $0.0.utf8) })
      else { continue }
      let key = bytes[..<start].reversed().drop { $0 == 0x20 }.reversed()
      let value = bytes[(start + sign.utf8.count)...].drop { $0 == 0x20 }
      // "=>" and "=<" are slips, not tests for text that starts with a bracket.
      guard !key.isEmpty, sign != "=" || !"<>".utf8.contains(bytes.dropFirst(start + 1).first ?? 0)
      else { return nil }
      self.init(
        String(decoding: key, as: UTF8.self), relation, String(decoding: value, as: UTF8.self))
      return
    }
    return nil
  }
}
