/// What siblings are sorted by.
///
/// Letters sort without their case and accents, as a search takes them, and the exact text breaks ties.
/// Numbers go by their value, so `a2` comes before `a10`.
public struct SortKey: Hashable, Sendable {
  let dataKey: String?
  var decimalMark: DecimalMark?

  /// The nodes' names.
  public static let name: SortKey = SortKey(dataKey: nil)

  /// The values of a member of the nodes' data. Numbers come before other text, and nodes without
  /// the member come last in either direction.
  ///
  /// A sort is refused where its order depends on what `1,200` or `5.500` means, until it has a `decimalMark`.
  public static func data(_ key: String, decimalMark: DecimalMark? = nil) -> SortKey {
    SortKey(dataKey: key, decimalMark: decimalMark)
  }
}
