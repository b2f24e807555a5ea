import EspalierSQLite

/// Makes a source's flags the importing user's defaults, writing only what differs.
struct Defaults {
  let source: TreeSource
  let options: ImportOptions
  let user: String
  let tree: TreeRecord
  let connection: Connection

  func replace() throws {
    let profiles = connection.profiles
    let hasFlags = !source.records.traits.isDisjoint(with: [.expanded, .selected])
    let profile =
      hasFlags || options.expandsAll
      ? try profiles.findOrCreate(user: user, tree: tree.key)
      : try profiles.find(user: user, tree: tree.key)
    guard let profile else { return }
    var wanted =
      hasFlags ? marks(for: profile, mode: try profiles.settings(of: profile).selection) : []
    if options.expandsAll { wanted.formUnion(marksOpeningAll(in: profile.set(.open))) }
    let marks = connection.marks
    let before = connection.totalChanges
    // A source that is added under a node says nothing about the rest of the tree.
    let index = options.mode.parent == nil ? nil : try source.makeIndex()
    for old in try marks.defaults(of: profile) where wanted.remove(old) == nil {
      if index.map({ index in old.node.text.withBytes(index.number(of:)) != nil }) ?? true {
        try marks.remove(old)
      }
    }
    for new in wanted { try marks.addDefault(new) }
    guard connection.totalChanges != before else { return }
    try Recount.rebuild(profile, on: connection)
    try connection.journal.record(.everything, tree: tree.key)
  }

  /// The marks that open every branch. Under a node, they reach only what the source brings.
  private func marksOpeningAll(in set: MarkSet) -> [MarkKey] {
    guard options.mode.parent != nil else {
      return [MarkKey(set: set, node: .anchor, reach: .below)]
    }
    return source.shape.children(of: 0)
      .filter { source.shape.subtree(of: $0).children > 0 || source.isLazy(rank: $0) }
      .flatMap { rank in
        [Reach.own, .below].map { MarkKey(set: set, node: source.id(rank: rank), reach: $0) }
      }
  }

  /// The marks for the source's flags. All defaults have one stamp, at which on wins. So no mark can make an
  /// exception, and a selection that has one inside is passed down to the parts that don't.
  private func marks(for profile: Profile, mode: SelectionMode) -> Set<MarkKey> {
    let slots = source.shape.slots
    var holdsException = [Bool](repeating: false, count: slots.count)
    for rank in slots.indices.dropFirst().reversed()
    where holdsException[rank] || source.record(rank: rank).traits.contains(.unselected) {
      holdsException[Int(slots[rank].parentRank)] = true
    }
    var passesDown = [Bool](repeating: false, count: slots.count)
    var marks: Set<MarkKey> = []
    for rank in slots.indices.dropFirst() {
      let record = source.record(rank: rank)
      func insert(_ flag: Flag, _ reach: Reach) {
        marks.insert(MarkKey(set: profile.set(flag), node: NodeID(record.id.text), reach: reach))
      }
      if record.traits.contains(.expanded) { insert(.open, .own) }
      let inherits = passesDown[Int(slots[rank].parentRank)] && !record.traits.contains(.unselected)
      guard inherits || record.traits.contains(.selected) else { continue }
      insert(.selected, .own)
      guard mode == .cascade else { continue }
      if holdsException[rank] { passesDown[rank] = true } else { insert(.selected, .below) }
    }
    return marks
  }
}
