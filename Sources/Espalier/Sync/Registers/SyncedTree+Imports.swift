extension SyncedTree: SharedNodes {
  func wasLast(_ id: NodeID, under parent: NodeID) throws -> Bool? {
    try node(id).facts.place.map { try $0.parent == key(of: parent) }
  }

  func order(of id: NodeID) throws -> OrderKey? {
    trimCache()
    return try node(id).facts.place?.order
  }

  func change(overriddenBy event: Event, of user: String) throws -> OverriddenChange? {
    guard log.lastSequence() > 0 else { return nil }
    trimCache()
    let node = try node(event.id)
    let own = Authorship.number(of: user)
    let others = try overridden(by: event, in: node).filter {
      $0.author.user != 0 && $0.author.user != own
    }
    guard let entry = others.max(by: { $0.stamp < $1.stamp }),
      let author = try name(ofAuthor: entry.author.user)
    else { return nil }
    let kinds: [Entry.Kind: HistoryEntry.Kind] = [
      .name: .renamed, .place: .moved, .order: .reordered, .data: .data,
    ]
    let isAdd = entry.stamp == node.log[Entry.Slot(.id)]?.stamp
    return OverriddenChange(
      kind: isAdd ? .added : kinds[entry.kind] ?? .removed, id: event.id,
      name: node.name ?? event.name,
      author: author, time: Timestamp(millisecondsSince1970: entry.author.time))
  }

  private func overridden(by event: Event, in node: SyncedNode) throws -> [Entry] {
    switch event.kind {
    case .added:
      node.facts.naming + node.log.entries.filter { $0.kind == .strike && !node.facts.hasWork }
    case .removed: node.log.entries.filter { [.name, .place, .data].contains($0.kind) }
    case .renamed: node.log.entries.filter { $0.kind == .name }
    case .moved: node.log.entries.filter { $0.kind == .place }
    case .reordered: node.log.entries.filter { $0.kind == .order }
    case .data:
      event.changedDataKeys.compactMap { node.log[Entry.Slot(dataKey: $0.text)] }
    default: []
    }
  }
}
