import EspalierSQLite

/// What the rules of a merge have made of a shown node. It is cached, so that no edit has to work it out.
struct Standing: OptionSet, Bindable {
  let rawValue: Int

  /// A removal names it, or its parent is doomed and its place is struck.
  static let doomed: Standing = Standing(rawValue: 1)
  /// Doomed, and not added again since.
  static let kept: Standing = Standing(rawValue: 2)
  /// The three reasons for being put at the top.
  static let orphan: Standing = Standing(rawValue: 4)
  static let cycle: Standing = Standing(rawValue: 8)
  static let depth: Standing = Standing(rawValue: 16)
  static let atTop: Standing = [orphan, cycle, depth]

  var conflicts: [Conflict.Kind] {
    [(Standing.orphan, Conflict.Kind.orphan), (.cycle, .cycle), (.depth, .depth), (.kept, .kept)]
      .filter { contains($0.0) }.map(\.1)
  }
}

/// Where the base or a register puts a node.
struct WrittenPlace {
  let parent: NodeID
  let order: OrderKey
  /// Nil for the base's.
  var stamp: Int64?
  var isStruck: Bool = true
  var hasOwnTag: Bool = false
}

/// All that bears on whether and where one node of a synced tree is shown.
struct SyncedNode {
  let id: NodeID
  /// Its row of the adjacency table, if it is shown.
  var record: NodeRecord?
  var shownParent: NodeID = .anchor
  var standing: Standing = []
  var place: WrittenPlace?
  var hasName: Bool = false
  var isNameStruck: Bool = true
  var isWhollyStruck: Bool = true
  /// Whether a removal names it.
  var isRemoved: Bool = false

  var exists: Bool { place != nil && hasName }
  /// Whether it was doomed after the last merge or edit, as any hidden node is.
  var wasDoomed: Bool { record == nil || standing.contains(.doomed) }

  mutating func setBase(parent: NodeID, rank: Int64) {
    place = WrittenPlace(parent: parent, order: OrderKey([rank]))
    hasName = true
  }

  mutating func take(_ change: TreeChange, isStruck: Bool, hasOwnTag: Bool = false) {
    switch change.field {
    case .removal: isRemoved = true
    case .name:
      hasName = true
      isNameStruck = isStruck
    case .place:
      place = WrittenPlace(
        parent: NodeID(change.value ?? ""), order: change.order, stamp: change.stamp,
        isStruck: isStruck,
        hasOwnTag: hasOwnTag)
    default: break
    }
    if change.field != .removal, !isStruck { isWhollyStruck = false }
  }

  /// The standing that it has if it is shown.
  func standing(isDoomed: Bool, atTopFor reason: Standing) -> Standing {
    guard isDoomed else { return reason }
    return reason.union(isNameStruck || place?.isStruck == true ? [.doomed, .kept] : .doomed)
  }
}
