import EspalierSQLite

/// What the rules of a merge have made of a held node. It is cached, so that no edit has to work it out.
struct MergeStatus: OptionSet, Bindable {
  let rawValue: Int

  /// A removal names it, or its parent is doomed and its place is struck.
  static let doomed: MergeStatus = MergeStatus(rawValue: 1)
  /// The node is doomed, and has not been added again since.
  static let kept: MergeStatus = MergeStatus(rawValue: 2)
  /// The node is held, but is not shown, since this store lacks its id or its name.
  static let textless: MergeStatus = MergeStatus(rawValue: 4)
  /// The node is shown further up, since its parent is textless.
  static let lifted: MergeStatus = MergeStatus(rawValue: 8)
  /// The node is at the top for lack of its parent. `cycle` and `depth` are the other reasons for that.
  static let orphan: MergeStatus = MergeStatus(rawValue: 16)
  static let cycle: MergeStatus = MergeStatus(rawValue: 32)
  static let depth: MergeStatus = MergeStatus(rawValue: 64)
  /// The reasons for a node not to be under the parent that its place names.
  static let displaced: MergeStatus = [lifted, orphan, cycle, depth]

  var conflicts: [Conflict.Kind] {
    guard !contains(.textless) else { return [] }
    let kinds: [(MergeStatus, Conflict.Kind)] = [
      ([.orphan, .lifted], .orphan), (.cycle, .cycle), (.depth, .depth), (.kept, .kept),
    ]
    return kinds.filter { !isDisjoint(with: $0.0) }.map(\.1)
  }
}

/// Where the base or a register puts a node.
struct WrittenPlace {
  let parent: NodeKey
  var order: OrderKey
  /// The register's stamp, or 0 for a place of the base.
  var stamp: Int64 = 0
  /// Whether this store made the order key.
  var hasOwnTag: Bool = false
}

/// What the skeleton says about one node, which is all that decides where it is and whether it is held.
struct NodeFacts {
  private(set) var place: WrittenPlace?
  /// The removals and pins that name it, and have not been undone.
  private(set) var naming: [Entry] = []
  /// Whether it has a register that no standing removal has struck.
  private(set) var hasWork: Bool = false
  private(set) var isLazy: Bool
  private(set) var isPurged: Bool = false
  private var nameStamp: Int64?
  /// The stamps that standing removals have struck, in their order.
  private var struck: [Int64] = []

  /// Reads a node's entries. `undoneTops` gives the tops that the undos of a removal's stamp name.
  init(_ log: NodeLog, undoneTops: (Int64) throws -> [NodeKey]) rethrows {
    isLazy = log.base?.isLazy ?? false
    if let base = log.base, let rank = log.key.rank {
      place = WrittenPlace(parent: NodeKey(rank: base.parent), order: OrderKey([Int64(rank)]))
      nameStamp = 0
    }
    var isFinal = (id: log.base?.isPurged == true, name: log.base?.isPurged == true)
    // Going by index spares a copy of each entry, which took a third of a join's time.
    let entries = log.entries
    for index in entries.indices {
      switch entries[index].kind {
      case .id: isFinal.id = entries[index].turn == Entry.finalTurn
      case .name:
        isFinal.name = entries[index].turn == Entry.finalTurn
        nameStamp = entries[index].stamp
      case .place, .order, .lazy:
        take(entries[index].value, stamp: entries[index].stamp, isOwn: entries[index].isOwn)
      case .removal, .pin, .strike:
        let stamp = entries[index].stamp
        guard try log.stands(removal: stamp, undoneAt: undoneTops(stamp)) else { continue }
        if entries[index].kind == .strike {
          struck.append(entries[index].detail)
        } else {
          naming.append(entries[index])
        }
      default: break
      }
    }
    isPurged = isFinal.id || isFinal.name
    if struck.count > 1 { struck.sort() }
    hasWork = entries.indices.contains { entries[$0].kind.isWork && !isStruck(entries[$0].stamp) }
  }

  private mutating func take(_ value: Entry.Value, stamp: Int64, isOwn: Bool) {
    switch value {
    case .place(let parent, let order):
      place = WrittenPlace(parent: parent, order: order, stamp: stamp, hasOwnTag: isOwn)
    case .order(let order, let placeStamp) where placeStamp == place?.stamp:
      place?.order = order
      place?.hasOwnTag = isOwn
    case .flag(let isOn): isLazy = isOn
    default: break
    }
  }

  var exists: Bool { place != nil && nameStamp != nil }
  var isNamed: Bool { !naming.isEmpty }
  var isPlaceStruck: Bool { isStruck(place?.stamp ?? 0) }

  /// The newest standing removal of which it is the top.
  var removal: Entry? { naming.last { $0.kind == .removal } }

  func isStruck(_ stamp: Int64) -> Bool {
    let index = struck.partitionIndex { $0 >= stamp }
    return stamp == 0 || index < struck.count && struck[index] == stamp
  }

  /// The status that it has if it is held.
  func status(isDoomed: Bool, with others: MergeStatus) -> MergeStatus {
    guard isDoomed else { return others }
    return others.union(isStruck(nameStamp ?? 0) || isPlaceStruck ? [.doomed, .kept] : .doomed)
  }
}

extension NodeLog {
  /// Whether part of a removal still counts. At a removal's top, only an undo that names that node ends it, so
  /// that the top needs no link.
  fileprivate func stands(removal stamp: Int64, undoneAt tops: [NodeKey]) -> Bool {
    tops.isEmpty || isTop(ofRemoval: stamp) && !tops.contains(key)
  }
}
