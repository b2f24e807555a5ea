import EspalierBase

/// What a row of a log says of a node that one removal has taken whole, and whose text is gone.
///
/// Most rows of an old tree are like that, and this spares them the cost of a `NodeLog`.
package struct RemovedRow {
  /// The parent that the row's place names, with the stamp of the node's registers, if it has any.
  package private(set) var place: (parent: NodeKey, stamp: Int64)?
  /// The removal's stamp.
  package private(set) var removal: Int64 = 0
  /// Whether the node is that removal's top.
  package private(set) var isTop: Bool = false
  private var hasName: Bool = false
  private var isStruck: Bool = false
  private var stamp: Int64?
  private var lastSlot: Entry.Slot?

  /// Reads a row, and is nil unless that has one removal and no registers, or registers of one add that it strikes.
  package init?(_ body: Bytes) throws {
    guard try Entry.scan(body, while: { take($0) }), removal > 0,
      stamp == nil || isStruck && hasName && place != nil
    else { return nil }
  }

  package var newestStamp: Int64 { max(removal, stamp ?? 0) }

  private mutating func take(_ entry: borrowing Entry) -> Bool {
    let slot = entry.slot
    guard lastSlot.map({ $0 < slot }) ?? true else { return false }
    lastSlot = slot
    guard entry.isWork else { return take(partOfRemoval: slot) }
    guard !entry.isBlankable, entry.stamp == stamp ?? entry.stamp else { return false }
    stamp = entry.stamp
    if entry.kind == .name { hasName = true }
    if case .place(let parent, _) = entry.value { place = (parent, entry.stamp) }
    return true
  }

  private mutating func take(partOfRemoval slot: Entry.Slot) -> Bool {
    guard removal == 0 || removal == slot.removal else { return false }
    removal = slot.removal
    switch slot.kind {
    case .removal: isTop = true
    case .strike where slot.detail == stamp: isStruck = true
    default: return false
    }
    return true
  }
}
