/// A node with the numbers of its subtree added up.
///
/// Where several sums stand side by side, ``sums`` has them all, and the other members are about the first.
public struct NodeSum: Hashable, Sendable {
  /// What the number of a node with children stands for.
  public enum BranchNumbers: Sendable {
    /// It includes all that is under the node, as the sizes that `du` prints do.
    case subtotals
    /// It is the node's alone, and is added to those under it.
    case own
  }

  /// What all the sums of one answer have in common, for laying them out.
  public struct Summary: Hashable, Sendable {
    /// The sum of all the numbers.
    public internal(set) var total: Amount = 0
    /// Whether the total leaves out nodes that are not loaded yet.
    public internal(set) var isPartial: Bool = false
    /// How many nodes stand at depth 0.
    package internal(set) var topCount: Int = 0
    /// The most decimals that any of the numbers was written with.
    public internal(set) var decimals: Int = 0
    /// The length of the longest sum, when it is written with those decimals.
    public internal(set) var width: Int = 0
    /// What shares are parts of: the sums at depth 0, without their signs.
    var whole: Double = 0
    /// The summaries of the sums after the first.
    var others: [Summary] = []

    /// A summary for each of the sums that stand side by side.
    public var columns: [Summary] {
      var first = self
      first.others = []
      return [first] + others
    }

    /// Whether there was no number to add up.
    public var isEmpty: Bool { topCount == 0 }

    /// A sum as a fraction of the whole, or nil if that is 0. Where several top nodes have different signs, as in a
    /// trial balance, the whole is the sum of their sizes.
    public func share(of sum: Amount) -> Double? {
      whole == 0 ? nil : sum.approximation / whole
    }

    /// A sum's share as text, such as `12.5%`. It is empty if there is no share, or it is 1,000% or more.
    public func percentage(of sum: Amount) -> String {
      share(of: sum).map(Self.percentage) ?? ""
    }

    /// A fraction as text, such as `12.5%`. It is empty from 1,000% on.
    public static func percentage(_ share: Double) -> String {
      guard abs(share) < 9.9995 else { return "" }
      let tenths = Int((abs(share) * 1_000).rounded())
      return "\(share < 0 && tenths > 0 ? "-" : "")\(tenths / 10).\(tenths % 10)%"
    }
  }

  /// The node.
  public let node: Node
  /// Its own number, or 0. Of a subtotal, it is the part that its children don't account for.
  public let own: Amount
  /// Its own number, and all those under it.
  public let sum: Amount
  let otherSums: [Amount]
  /// Whether the sum leaves out nodes under it that are not loaded yet.
  public let isPartial: Bool
  /// Its levels below the node that was summed, or below the top nodes.
  public let depth: Int
  /// Whether no later sibling of it has a sum.
  package let isLastChild: Bool
  /// The figures of the whole answer.
  public let summary: Summary

  /// Its sum for each key or column, in their order.
  public var sums: [Amount] { [sum] + otherSums }
}
