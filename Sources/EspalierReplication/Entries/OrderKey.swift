/// What orders a synced tree's siblings: integers that are compared one by one, a prefix first.
///
/// A new key is a *slot*, a random *tag* and a *count*. Devices that add at one spot choose the same
/// slot, so their tags keep each device's nodes together.
package struct OrderKey: Comparable, Hashable, Sendable {
  /// A sibling's key.
  package struct Neighbour {
    package let key: OrderKey
    /// Whether this store made the key's tag, and so may vary its count.
    package let hasOwnTag: Bool

    package init(key: OrderKey, hasOwnTag: Bool) {
      self.key = key
      self.hasOwnTag = hasOwnTag
    }
  }

  package static let longest: Int = 64
  /// The greatest size of a part, which is what a double holds exactly, for clients in JavaScript.
  package static let bound: Int64 = 1 << 53 - 1
  private static let widestStep: Int64 = 1 << 16

  package let parts: [Int64]

  package init(_ parts: [Int64]) {
    self.parts = parts
  }

  package var isValid: Bool {
    (1...Self.longest).contains(parts.count) && parts.allSatisfy { $0.magnitude <= Self.bound }
  }

  package static func < (left: OrderKey, right: OrderKey) -> Bool {
    left.parts.lexicographicallyPrecedes(right.parts)
  }

  /// Rising keys for siblings between two others, or nil if none fit.
  package static func keys(count: Int, after low: Neighbour?, before high: Neighbour?)
    -> [OrderKey]?
  {
    let lower = low?.key.parts ?? []
    let upper = high?.key.parts
    if low?.hasOwnTag == true, let start = lower.last {
      let stem = Array(lower.dropLast())
      let room = (part(of: upper ?? [], after: stem) ?? bound) - start
      if let steps = steps(count, within: room) {
        return steps.map { OrderKey(stem + [start + $0]) }
      }
    }
    if high?.hasOwnTag == true, let upper, let end = upper.last {
      let stem = Array(upper.dropLast())
      let room = end - (part(of: lower, after: stem) ?? -bound)
      if let steps = steps(count, within: room) {
        return steps.reversed().map { OrderKey(stem + [end - $0]) }
      }
    }
    guard let slot = slot(after: lower, before: upper), let steps = steps(count - 1, within: bound)
    else { return nil }
    let tag = Int64.random(in: 1..<1 << 32)
    return ([0] + steps).prefix(count).map { OrderKey(slot + [tag, $0]) }
  }

  private static func part(of key: [Int64], after stem: [Int64]) -> Int64? {
    key.starts(with: stem) ? key.dropFirst(stem.count).first : nil
  }

  /// Rising offsets. They are at least 2 apart, since another store's slot lies 1 past its neighbour.
  private static func steps(_ count: Int, within room: Int64) -> [Int64]? {
    let widest = min(room / Int64(max(count, 0) + 1), widestStep)
    guard widest >= 2 else { return nil }
    var offset: Int64 = 0
    return (0..<max(count, 0)).map { _ in
      offset += .random(in: max(widest / 2, 2)...widest)
      return offset
    }
  }

  /// The shortest list that lies between two keys, whatever is appended to it.
  private static func slot(after lower: [Int64], before upper: [Int64]?) -> [Int64]? {
    var slot: [Int64] = []
    var upper: [Int64]? = upper
    while slot.count < longest - 2, slot.count < upper?.count ?? .max {
      let low = lower.dropFirst(slot.count).first
      let high = upper?[slot.count]
      let part = low.map { $0 + 1 } ?? high.map { $0 - 1 } ?? 0
      if part.magnitude <= bound, part < high ?? .max { return slot + [part] }
      slot.append(low ?? high ?? 0)
      if slot.last != high { upper = nil }
    }
    return nil
  }
}
