import EspalierSQLite

/// What a step did to one node, with all that an undo needs.
struct Event {
  var kind: HistoryEntry.Kind
  let id: NodeID
  let name: String
  /// The values before and after. A parent is its id, which is nil for the top.
  var old: String?
  var new: String?
  /// The siblings that the node stood between before it was moved or removed.
  var previous: NodeID?
  var next: NodeID?
  var order: OrderKey?
  var count: Int = 1
  var isInTrash: Bool = false

  /// The keys that an event of data has set or removed.
  var changedDataKeys: [ExactText] { DataMembers(old).changes(to: DataMembers(new)).map(\.key) }

  /// Where a node that was moved or removed stood.
  var spot: Spot { Spot(parent: NodeID(old ?? ""), previous: previous, next: next, order: order) }
}

extension Event {
  /// A subtree that is new under a parent, or is back.
  init(_ kind: HistoryEntry.Kind, _ text: NodeText, under parent: NodeID, count: Int = 1) {
    self.init(kind: kind, id: text.id, name: text.name, new: parent.unlessAnchor, count: count)
  }

  init(moving text: NodeText, from spot: Spot, to parent: NodeID) {
    self.init(
      kind: spot.parent == parent ? .reordered : .moved, id: text.id, name: text.name,
      old: spot.parent.unlessAnchor, new: parent.unlessAnchor, previous: spot.previous,
      next: spot.next, order: spot.order)
  }

  init(removing text: NodeText, from spot: Spot, count: Int) {
    self.init(
      kind: .removed, id: text.id, name: text.name, old: spot.parent.unlessAnchor,
      previous: spot.previous, next: spot.next, count: count, isInTrash: true)
  }

  init(making id: NodeID, lazy isLazy: Bool) {
    self.init(kind: .laziness, id: id, name: "", new: isLazy ? "" : nil)
  }

  /// The events that lead from one text of a node to another.
  static func changes(from old: NodeText, to new: NodeText) -> [Event] {
    var events: [Event] = []
    if !old.name.isExactly(new.name) {
      events.append(Event(kind: .renamed, id: new.id, name: new.name, old: old.name, new: new.name))
    }
    if !(old.data ?? "").isExactly(new.data ?? "") {
      events.append(Event(kind: .data, id: new.id, name: new.name, old: old.data, new: new.data))
    }
    return events
  }
}

/// An event as it is stored.
struct StoredEvent {
  static let columns: SQL = """
    step.number, time, author, sender, undoes, is_undone, event.number, kind, node, name, old, new, \
    previous, next, count, in_trash, ordered
    """

  let step: HistoryStep
  let number: Int
  let event: Event

  init(_ row: Statement) throws {
    guard HistoryEntry.Kind.stored.indices.contains(row.int(7)) else {
      throw EspalierError.damaged("the history has an unknown kind of change")
    }
    step = HistoryStep(
      number: row.int(0), time: Timestamp(millisecondsSince1970: row.int64(1)),
      author: row.optionalString(2), sender: row.optionalString(3),
      undoes: row.isNull(4) ? nil : row.int(4), isUndone: row.bool(5))
    number = row.int(6)
    event = Event(
      kind: HistoryEntry.Kind.stored[row.int(7)], id: NodeID(row.string(8)), name: row.string(9),
      old: row.optionalString(10), new: row.optionalString(11), previous: row.id(12),
      next: row.id(13),
      order: row.isNull(16) ? nil : try OrderKey(bytes: row.blob(16)), count: row.int(14),
      isInTrash: row.bool(15))
  }

  var entry: HistoryEntry {
    let hasValues = event.kind != .reordered
    return HistoryEntry(
      step: step, kind: event.kind, id: event.id == .anchor ? nil : event.id, name: event.name,
      old: hasValues ? event.old : nil, new: hasValues ? event.new : nil, nodeCount: event.count)
  }

  var trashItem: TrashItem {
    TrashItem(
      id: event.id, name: event.name, parent: event.old.map { NodeID($0) }, nodeCount: event.count,
      step: step)
  }
}

extension HistoryEntry.Kind: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(Int64(Self.stored.firstIndex(of: self) ?? 0), at: index)
  }
}

extension NodeID {
  /// Its text, or nil for the anchor, which stands for the top level.
  var unlessAnchor: String? { self == .anchor ? nil : text }
}
