import EspalierSQLite

/// What the rules of a merge have made of a shown node. It is cached, so that no edit has to work it out.
struct MergeStatus: OptionSet, Bindable {
  let rawValue: Int

  /// A removal names it, or its parent is doomed and its place is struck.
  static let doomed: MergeStatus = MergeStatus(rawValue: 1)
  /// The node is doomed, and has not been added again since.
  static let kept: MergeStatus = MergeStatus(rawValue: 2)
  /// The node is at the top for lack of its parent. `cycle` and `depth` are the other reasons for that.
  static let orphan: MergeStatus = MergeStatus(rawValue: 4)
  static let cycle: MergeStatus = MergeStatus(rawValue: 8)
  static let depth: MergeStatus = MergeStatus(rawValue: 16)
  static let atTop: MergeStatus = [orphan, cycle, depth]

  var conflicts: [Conflict.Kind] {
    [
      (MergeStatus.orphan, Conflict.Kind.orphan), (.cycle, .cycle), (.depth, .depth),
      (.kept, .kept),
    ]
    .filter { contains($0.0) }.map(\.1)
  }
}

/// Where the base or a register puts a node.
struct WrittenPlace {
  let parent: NodeID
  let order: OrderKey
  /// The register's stamp, or nil for a place of the base.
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
  var mergeStatus: MergeStatus = []
  var place: WrittenPlace?
  var hasName: Bool = false
  var isNameStruck: Bool = true
  var isWhollyStruck: Bool = true
  /// Whether a removal names it.
  var isRemoved: Bool = false

  var exists: Bool { place != nil && hasName }
  /// Whether it was doomed after the last merge or edit, as any hidden node is.
  var wasDoomed: Bool { record == nil || mergeStatus.contains(.doomed) }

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

  /// The status that it has if it is shown.
  func mergeStatus(isDoomed: Bool, atTopFor reason: MergeStatus) -> MergeStatus {
    guard isDoomed else { return reason }
    return reason.union(isNameStruck || place?.isStruck == true ? [.doomed, .kept] : .doomed)
  }
}
