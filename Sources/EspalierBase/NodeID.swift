/// A node's id: text that is unique in its tree.
///
/// Ids are compared byte for byte, so two Unicode spellings of one word are two ids, although
/// Swift's `String` holds them equal.
public struct NodeID: Hashable, Sendable, ExpressibleByStringInterpolation, CustomStringConvertible
{
  // Not `RawRepresentable`: its `!=` would compare the strings.

  /// The id's text.
  public let text: String

  /// The id with this text.
  public init(_ text: String) {
    self.text = text
  }

  /// The id with this text.
  public init(stringLiteral text: String) {
    self.text = text
  }

  /// The id's text.
  public var description: String { text }

  /// Whether two ids have the same bytes.
  @inlinable
  public static func == (left: NodeID, right: NodeID) -> Bool {
    left.text.isExactly(right.text)
  }

  /// Hashes the id's bytes.
  @inlinable
  public func hash(into hasher: inout Hasher) {
    ExactText(text).hash(into: &hasher)
  }

  /// Whether this id comes before another in the order of their bytes.
  package func precedes(_ other: NodeID) -> Bool {
    ExactText(text) < ExactText(other.text)
  }

  /// The id of the row above a tree's top nodes. No node may have it.
  package static let anchor: NodeID = ""
}

extension Array {
  /// The indexes, sorted by the first eight bytes of each element's id. That is near enough to the
  /// order of an index on ids for each of its pages to be visited once.
  @inlinable
  package func indicesSorted(byID id: (Element) -> NodeID) -> [Int] {
    var prefixes = indices.map { index in
      let bytes = zip(id(self[index]).text.utf8, stride(from: 56, through: 0, by: -8))
      return (value: bytes.reduce(0) { $0 | UInt64($1.0) << UInt64($1.1) }, index: index)
    }
    prefixes.sort { $0.value < $1.value }
    return prefixes.map(\.index)
  }
}

extension NodeID: Codable {
  /// Decodes an id from a string.
  public init(from decoder: any Decoder) throws {
    text = try String(from: decoder)
  }

  /// Encodes the id as a string.
  public func encode(to encoder: any Encoder) throws {
    try text.encode(to: encoder)
  }
}
