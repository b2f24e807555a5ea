import Espalier

/// The oracles, which judge the end of a history by what was done in it.
extension TreeHistory {
  /// Notes the names that an edit has written, and those that it has taken away.
  func noteReplaced(among before: [Node], on index: Int) {
    let nodes = (try? tree(index).nodes.descendants(of: nil)) ?? []
    let after = nodes.map(\.name)
    let added = Set(nodes.map(\.id)).subtracting(before.map(\.id))
    addedSincePurge?.formUnion(added)
    // Whoever gives an id to a new node knows that it takes the place of the one that they had.
    replaced.formUnion(Set(added.compactMap { lastNames[index]?[$0] }).subtracting(after))
    for node in before + nodes { lastNames[index, default: [:]][node.id] = node.name }

    replaced.formUnion(Set(before.map(\.name)).subtracting(after))
    // A name of the base may come back as a stand-in, but no device has written it.
    for name in Set(after).subtracting((before + base).map(\.name)) where writers[name] == nil {
      writers[name] = index
    }
  }

  /// Judges the stores, the joiner once it has joined, and the relay by those of some texts that it `holds`.
  func judge(relay holds: ([String]) throws -> [String]) throws {
    let shown = try tree(0).nodes.descendants(of: nil)
    let joined = try joiner.store.defaultUser.tree()

    try require(
      joiner.store.faultsOfTrees().isEmpty, "a joiner has faults: \(joiner.store.faultsOfTrees())")
    guard !isHostile else { return }
    try require(
      joined.nodes.descendants(of: nil) == shown,
      "a joiner shows \(joined.nodes.notation()), and not \(tree(0).nodes.notation())")
    let model = try PlainModel(base: base, log: log(of: 0))
    try require(
      disks[0].mergeDepth < Limits.depth
        || model.parents == Dictionary(uniqueKeysWithValues: shown.map { ($0.id, $0.parent) }),
      "the plain model has \(model.parents)")
    try requireForgotten(shown: shown, model: model, relay: holds)
    try requirePurged(model.purged)
    guard isCalm else { return }
    try require(model.strayPins.isEmpty, "no undo can end the pins \(model.strayPins)")

    try require(model.textless == 0, "a node has lost its text, though no device has forgotten any")
    for (name, index) in writers
    where !replaced.contains(name) && !shown.contains(where: { $0.name == name }) {
      try require(
        tree(index).nodes.conflicts().contains { $0.value == name },
        "\(name) is neither shown nor listed on \(index)")
    }
  }

  /// Checks that a merge has hidden no node that the rules still hold. The store had its text, whatever came.
  func requireStillShown(_ before: [Node], on index: Int) throws {
    guard !isHostile, !purges else { return }
    let gone = try before.map(\.id).filter { try tree(index).nodes.node($0) == nil }
    guard !gone.isEmpty else { return }
    let held = try PlainModel(base: base, log: log(of: index)).held
    let lost = gone.filter { held.contains(key(of: $0)) }
    try require(lost.isEmpty, "store \(index) has forgotten \(lost), which it should show")
  }

  private func key(of id: NodeID) -> NodeKey {
    base.firstIndex { $0.id == id }.map { NodeKey(rank: $0 + 1) } ?? NodeKey(hashing: id.text)
  }

  /// Checks that no store's history tells of a purged node. It may tell of a later one with the same id.
  private func requirePurged(_ purged: Set<NodeKey>) throws {
    for id in Self.ids where purged.contains(key(of: id)) && addedSincePurge?.contains(id) != true {
      for index in disks.indices {
        try require(
          tree(index).nodes.history(of: id).isEmpty, "the history of \(index) has the purged \(id)")
      }
    }
  }

  /// Searches the hub and the joiner for all text that is not shown, but for work that no removal has seen.
  private func requireForgotten(
    shown: [Node], model: PlainModel, relay holds: ([String]) throws -> [String]
  ) throws {
    let allowed = (shown.flatMap { [$0.name, $0.data ?? ""] } + model.unseenText).joined(
      separator: " ")
    let forgotten = secrets.filter { !allowed.contains($0) }
    try require(holds(forgotten).isEmpty, "the relay still has \(holds(forgotten))")
    try require(joiner.holds(forgotten).isEmpty, "the joiner still has \(joiner.holds(forgotten))")
    let ids = Set(shown.map(\.id.text) + model.unseenText)
    try require(
      model.ids.isSubset(of: ids), "the log still has the ids \(model.ids.subtracting(ids))")
  }
}

/// The rules of what is shown, written apart from the library's, for a log that is settled.
private struct PlainModel {
  /// The parent of each shown node.
  var parents: [NodeID: NodeID?] = [:]
  /// The ids that the log or the base still has.
  var ids: Set<String> = []
  /// The text of registers that no standing removal has struck, in nodes that are not shown.
  var unseenText: [String] = []
  /// How many nodes are held but not shown.
  var textless = 0
  var held: Set<NodeKey> = []
  var purged: Set<NodeKey> = []
  /// The stamps of pins that are no removal's.
  var strayPins: Set<Int64> = []

  init(base: [Node], log: [TreeChange]) throws {
    var entries: [NodeKey: [Entry]] = [:]
    for change in log { entries[change.node, default: []] += try change.entries() }
    let undone = Set(entries.values.joined().filter { $0.kind == .undo }.map(\.stamp))
    for (rank, node) in zip(1..., base) {
      let key = NodeKey(rank: rank)
      let turn = entries.flatMap { start, found in
        found.filter { $0.kind == .range && start.number <= rank && rank <= $0.detail }.map(\.turn)
      }.max()
      let parent = base.firstIndex { $0.id == node.parent }.map { NodeKey(rank: $0 + 1) } ?? .top
      let texts = [
        Entry(Entry.Slot(.id), .text(node.id.text)), Entry(Entry.Slot(.name), .text(node.name)),
      ]
      let own = texts.map { text in turn.map { text.blanked(turn: $0) } ?? text }
      entries[key, default: []] += (own + [Entry(Entry.Slot(.place), .place(parent, OrderKey([])))])
        .filter { entry in
          entries[key]?.contains { $0.kind == entry.kind } != true
        }
    }
    func register(_ kind: Entry.Kind, _ key: NodeKey) -> Entry? {
      entries[key]?.first { $0.kind == kind }
    }
    func standing(_ key: NodeKey) -> [Entry] {
      entries[key, default: []].filter { !undone.contains($0.stamp) }
    }
    func isStruck(_ entry: Entry?, _ key: NodeKey) -> Bool {
      entry?.stamp == 0
        || standing(key).contains { $0.kind == .strike && $0.detail == entry?.stamp }
    }
    let nodes = entries.keys.filter { register(.place, $0) != nil && register(.name, $0) != nil }
    var up: [NodeKey: NodeKey] = [:]
    for key in nodes {
      if case .place(let parent, _)? = register(.place, key)?.value, nodes.contains(parent) {
        up[key] = parent
      }
    }
    func chain(_ key: NodeKey) -> [NodeKey] {
      Array(sequence(first: key) { up[$0] }.prefix(nodes.count + 1))
    }
    for key in nodes.sorted(by: {
      (register(.place, $0)?.stamp ?? 0, $0) < (register(.place, $1)?.stamp ?? 0, $1)
    })
    where register(.place, key)?.stamp != 0 && chain(key).dropFirst().contains(key) {
      up[key] = nil
    }
    func isDoomed(_ key: NodeKey) -> Bool {
      standing(key).contains { $0.kind == .removal || $0.kind == .pin }
        || isStruck(register(.place, key), key) && up[key].map(isDoomed) == true
    }
    func work(_ key: NodeKey) -> [Entry] {
      entries[key, default: []].filter { $0.isWork && !isStruck($0, key) }
    }
    let held = Set(nodes.filter { !isDoomed($0) || !work($0).isEmpty }.flatMap(chain))
    func stamps(_ kind: Entry.Kind) -> Set<Int64> {
      Set(entries.values.joined().filter { $0.kind == kind }.map(\.stamp))
    }
    self.held = held
    purged = Set(nodes.filter { register(.id, $0)?.isFinal == true })
    strayPins = stamps(.pin).subtracting(stamps(.removal))

    func shownID(_ key: NodeKey) -> NodeID? {
      guard held.contains(key), register(.name, key)?.text != nil else { return nil }
      return register(.id, key)?.text.map { NodeID($0) }
    }
    for key in entries.keys where key.isNode {
      if let id = register(.id, key)?.text { ids.insert(id) }
      guard let id = shownID(key) else {
        if held.contains(key) { textless += 1 }
        unseenText += work(key).map { $0.text ?? "\($0.value)" }
        continue
      }
      parents[id] = .some(chain(key).dropFirst().compactMap(shownID).first)
    }
  }
}
