import EspalierSQLite

/// Makes a source's flags the importing user's defaults, writing only what differs.
struct Defaults {
  let source: TreeSource
  let options: ImportOptions
  let tree: TreeRecord
  let connection: Connection

  func replace() throws {
    let profiles = connection.profiles
    let hasFlags = !source.records.traits.isDisjoint(with: [.expanded, .selected])
    let profile =
      hasFlags || options.expandsAll
      ? try profiles.findOrCreate(user: options.user, tree: tree.key)
      : try profiles.find(user: options.user, tree: tree.key)
    guard let profile else { return }
    var wanted =
      hasFlags ? marks(for: profile, mode: try profiles.settings(of: profile).selection) : []
    if options.expandsAll {
      wanted.insert(MarkKey(set: profile.set(.open), node: .anchor, reach: .below))
    }
    let marks = connection.marks
    let before = connection.totalChanges
    // A source that is added under a node says nothing about the rest of the tree.
    let index = options.mode.parent == nil ? nil : try SourceIndex(source.records)
    for old in try marks.defaults(of: profile) where wanted.remove(old) == nil {
      if index.map({ index in old.node.text.withBytes(index.index(of:)) != nil }) ?? true {
        try marks.remove(old)
      }
    }
    for new in wanted { try marks.addDefault(new) }
    guard connection.totalChanges != before else { return }
    try Recount.rebuild(profile, on: connection)
    try connection.journal.record(.everything, tree: tree.key)
  }

  private func marks(for profile: Profile, mode: SelectionMode) -> Set<MarkKey> {
    var marks: Set<MarkKey> = []
    for index in 0..<source.records.count {
      let record = source.records[index]
      func insert(_ flag: Flag, _ reach: Reach) {
        marks.insert(MarkKey(set: profile.set(flag), node: NodeID(record.id.text), reach: reach))
      }
      if record.traits.contains(.expanded) { insert(.open, .own) }
      if record.traits.contains(.selected) { insert(.selected, .own) }
      if record.traits.contains(.selected), mode == .cascade { insert(.selected, .below) }
    }
    return marks
  }
}
