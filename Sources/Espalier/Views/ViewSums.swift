/// A node's sums in a view, one for each of the view's keys.
struct ViewSums: Equatable {
  /// The node's own numbers plus `inner`.
  private(set) var totals: [Total]
  /// The totals of its children, added up.
  private(set) var inner: [Total]

  /// The sums of a node without children.
  init(own: [Total]) {
    totals = own
    inner = [Total](repeating: .zero, count: own.count)
  }

  init(unpacking bytes: Bytes, count: Int) throws {
    let all = try Total.unpack(bytes, count: 2 * count)
    totals = Array(all[..<count])
    inner = Array(all[count...])
  }

  var packed: [UInt8] {
    var bytes = Packer()
    for total in totals { total.pack(into: &bytes) }
    for total in inner { total.pack(into: &bytes) }
    return bytes.bytes
  }

  /// The totals among some packed sums, by their keys.
  static func amounts(in bytes: Bytes, keys: [String]) throws -> [String: Amount] {
    guard !keys.isEmpty else { return [:] }
    let amounts = try Total.unpack(bytes, count: keys.count).lazy.map(\.amount)
    return Dictionary(zip(keys, amounts)) { first, _ in first }
  }

  mutating func add(child: ViewSums) {
    for (index, total) in child.totals.enumerated() {
      totals[index] += total
      inner[index] += total
    }
  }

  mutating func remove(child: ViewSums) {
    for (index, total) in child.totals.enumerated() {
      totals[index] -= total
      inner[index] -= total
    }
  }

  mutating func setOwn(_ own: [Total]) {
    totals = inner
    for (index, number) in own.enumerated() { totals[index] += number }
  }
}
