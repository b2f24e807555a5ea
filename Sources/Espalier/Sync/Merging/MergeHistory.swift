/// Writes what one merge has shown of others' steps into the history and the trash.
struct MergeHistory {
  /// A node that entries have changed, with how it was shown before, if it was.
  private struct Change {
    let node: SyncedNode
    let before: (text: NodeText, spot: Spot)?
    let news: [Entry]
  }

  private let synced: SyncedTree
  private let history: History
  private var changes: [Change] = []
  private var undos: [Entry] = []
  private var events: [(author: Authorship, stamp: Int64, event: Event)] = []

  init(of synced: SyncedTree, history: History) {
    self.synced = synced
    self.history = history
  }

  private var nodes: NodeRepository { synced.connection.nodes }

  /// Notes a node's news, before the adjacency table has been changed.
  mutating func note(_ news: [Entry], in node: SyncedNode, row: Int64?, order: OrderKey?) throws {
    guard news.contains(where: { $0.kind != .strike && !$0.isBlank }) else { return }
    var before = try row.map(nodes.located)
    before?.spot.order = order
    changes.append(Change(node: node, before: before, news: news))
  }

  mutating func note(undo: Entry) {
    undos.append(undo)
  }

  /// Writes the events, once the adjacency table shows the merge's outcome.
  ///
  /// - Parameters:
  ///   - hidden: How many shown nodes each node's removal has taken.
  ///   - restored: How many nodes are back, for the top of each subtree that is.
  mutating func save(hidden: [NodeKey: Int], restored: [NodeKey: Int]) throws {
    var uncounted = hidden
    var adds: [(text: NodeText, parent: NodeID, entry: Entry)] = []
    for change in changes where !change.node.facts.isPurged {
      let after = try synced.record(of: change.node).map { try nodes.located($0.key) }
      if let before = change.before, let after {
        compare(before, with: after, in: change)
      } else if let after, let entry = change.news.first(where: { $0.kind == .id && $0.turn == 0 })
      {
        let add = entry.stamp > 0 ? entry : change.news[change.news.count - 1]
        adds.append((after.text, after.spot.parent, add))
        if entry.stamp > 0 { noteWork(in: change, after: add, shownAs: after) }
      }
      try noteRemovals(in: change, isShown: after != nil, taking: &uncounted)
    }
    noteAdds(adds)
    for undo in undos { try noteRestore(by: undo, counts: restored) }
    try write()
    // The rest of a removal whose top has come in an earlier batch.
    for (key, count) in uncounted {
      guard let id = try synced.node(key).id, let removal = try history.removals(of: id).first
      else { continue }
      try history.add(count, to: removal)
    }
  }

  /// Notes what other steps have done to a node that arrives with them. What they replaced was never here.
  private mutating func noteWork(
    in change: Change, after first: Entry, shownAs after: (text: NodeText, spot: Spot)
  ) {
    let text = after.text
    for entry in change.news
    where entry.stamp > first.stamp && entry.author.step != first.author.step {
      switch entry.value {
      case .text where entry.kind == .name:
        add(Event(kind: .renamed, id: text.id, name: text.name, new: text.name), for: entry)
      case .place:
        add(
          Event(
            kind: .moved, id: text.id, name: text.name, old: "", new: after.spot.parent.unlessAnchor
          ), for: entry)
      case .member(let key, _):
        var before = DataMembers(text.data)
        before.apply([(ExactText(key), nil)])
        add(
          Event(kind: .data, id: text.id, name: text.name, old: before.json, new: text.data),
          for: entry)
      default: break
      }
    }
  }

  private mutating func compare(
    _ before: (text: NodeText, spot: Spot), with after: (text: NodeText, spot: Spot),
    in change: Change
  ) {
    var text = before.text
    let differences = DataMembers(text.data).changes(to: DataMembers(after.text.data))
    let bySlot = Dictionary(differences.map { (Entry.Slot(dataKey: $0.key.text), $0) }) {
      first, _ in first
    }
    let steps = Dictionary(
      grouping: change.news.filter { $0.kind == .name || $0.kind == .data }, by: \.author)
    for entries in steps.values.sorted(by: { $0[0].stamp < $1[0].stamp }) {
      var next = text
      if entries.contains(where: { $0.kind == .name }) { next.name = after.text.name }
      if case let changed = entries.compactMap({ bySlot[$0.slot] }), !changed.isEmpty {
        var members = DataMembers(text.data)
        members.apply(changed)
        next.data = members.json
      }
      for event in Event.changes(from: text, to: next) { add(event, for: entries[0]) }
      text = next
    }
    let isMoved = before.spot.parent != after.spot.parent
    if let entry = change.news.first(where: { $0.kind == (isMoved ? .place : .order) }) {
      add(Event(moving: after.text, from: before.spot, to: after.spot.parent), for: entry)
    }
  }

  private mutating func noteRemovals(
    in change: Change, isShown: Bool, taking uncounted: inout [NodeKey: Int]
  )
    throws
  {
    let node = change.node
    guard node.hasText, let place = node.facts.place else { return }
    for removal in change.news.reversed()
    where removal.kind == .removal
      && node.facts.naming.contains(where: { $0.stamp == removal.stamp })
    {
      let text = change.before?.text ?? node.text
      let parent = try place.parent == .top ? .anchor : synced.node(place.parent).id ?? .anchor
      // Somebody else may have removed it first.
      let count =
        try uncounted.removeValue(forKey: node.key)
        ?? (isShown ? 0 : history.removals(of: text.id).first?.event.count ?? 1)
      var event = Event(
        removing: text, from: change.before?.spot ?? Spot(parent: parent, previous: nil, next: nil),
        count: count)
      // A removal from before there were authors can't be undone, since later ones rely on what it struck.
      event.isInTrash = removal.author.user != 0
      add(event, for: removal)
    }
  }

  /// Notes added nodes. If they are many, those that came with their parents are counted with those.
  private mutating func noteAdds(_ adds: [(text: NodeText, parent: NodeID, entry: Entry)]) {
    var counts = [Int](repeating: 1, count: adds.count)
    if adds.count > synced.transaction.tuning.listedAdds {
      let indexes = Dictionary(zip(adds.map(\.text.id), adds.indices)) { first, _ in first }
      for index in adds.indices.sorted(by: { adds[$0].entry.stamp > adds[$1].entry.stamp }) {
        guard let parent = indexes[adds[index].parent], counts[parent] > 0,
          adds[parent].entry.author == adds[index].entry.author
        else { continue }
        counts[parent] += counts[index]
        counts[index] = 0
      }
    }
    for (found, count) in zip(adds, counts) where count > 0 {
      add(Event(.added, found.text, under: found.parent, count: count), for: found.entry)
    }
  }

  private mutating func noteRestore(by undo: Entry, counts: [NodeKey: Int]) throws {
    guard let top = undo.undoneTop, case let node = try synced.node(top), let id = node.id else {
      return
    }
    let ended = node.log.entries.filter { $0.kind == .removal && $0.stamp == undo.stamp }.map(
      \.author.time)
    for removal in try history.removals(of: id)
    where ended.contains(removal.step.time.millisecondsSince1970) {
      try history.takeOut(removal)
    }
    // A node that was kept all along must not go again if this step is undone.
    guard let count = counts[top], let record = try synced.record(of: node) else { return }
    let (text, spot) = try nodes.located(record.key)
    add(Event(.restored, text, under: spot.parent, count: count), for: undo)
  }

  private mutating func add(_ event: Event, for entry: Entry) {
    events.append((entry.author, entry.stamp, event))
  }

  private func write() throws {
    var writers: [Authorship: StepWriter] = [:]
    for (author, _, event) in events.sorted(by: {
      ($0.author.time, $0.stamp) < ($1.author.time, $1.stamp)
    }) {
      if writers[author.step] == nil {
        let writer = try StepWriter(
          in: history, author: synced.name(ofAuthor: author.user),
          sender: synced.name(ofAuthor: author.sender),
          time: author.time)
        try writer.resume()
        writers[author.step] = writer
      }
      try writers[author.step]?.add(event)
    }
  }
}
