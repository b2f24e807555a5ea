import Espalier

/// Makes nodes of records that hold their children, of keys that are names, and of bare strings.
final class NestedReader {
  private struct LacksID: Error {}

  private let schema: NestedSchema
  private let shape: RecordShape
  private let collector: NodeCollector
  @exclusivity(unchecked) private var object: DataObject = DataObject()
  /// The values still to be read, last first.
  @exclusivity(unchecked) private var pending: [(value: Value, parent: Int)] = []
  @exclusivity(unchecked) private var leftovers: [Value] = []

  @exclusivity(unchecked) private var lists: [Value] = []
  /// Whether nodes go straight to the records, as they can while each has an id and so needs no path.
  private var skipsDraft: Bool = false

  init(schema: NestedSchema, shape: RecordShape, collector: NodeCollector) {
    self.schema = schema
    self.shape = shape
    self.collector = collector
  }

  func read(_ top: [Value]) throws {
    collector.note(schema.summary)
    collector.remedies += schema.remedies
    let hasFooter = top.count > 1 && top.last.map(isFooter) == true
    if hasFooter { collector.note("a last record without a name skipped") }
    let top = top.dropLast(hasFooter ? 1 : 0)
    skipsDraft = schema.id != nil
    collector.hasPlaces = true
    do { try add(top) } catch is LacksID {
      collector.records.removeAll()
      skipsDraft = false
      pending = []
      try add(top)
    }
  }

  private func add(_ content: Draft.Content, label: Bytes? = nil, under parent: Int) throws -> Int {
    guard skipsDraft else { return try collector.draft.add(content, label: label, under: parent) }
    guard !content.id.isEmpty else { throw LacksID() }
    try collector.records.add(
      id: content.id, under: parent == Draft.top ? nil : parent, name: content.name,
      data: content.data,
      traits: content.traits, line: content.line)
    return collector.records.count - 1
  }

  private func add(_ top: ArraySlice<Value>) throws {
    push(top, under: Draft.top)

    while let (value, parent) = pending.popLast() {
      if shape.isRecord(value) {
        try add(record: value, under: parent)
      } else if value.key != nil {
        try add(keyed: value, under: parent)
      } else if value.kind == .object {
        push(value.items, under: parent)
      } else if value.kind == .array {
        throw value.malformed(
          "a list stands directly in a list, so it has no name; put it under a key")
      } else if value.kind != .null {
        _ = try add(Draft.Content(name: value.text, line: value.line), under: parent)
      }
      try collector.progress.step(value.fractionDone)
    }
  }

  /// Whether a record has no name, id or children, like the report with which a tool may end its list.
  private func isFooter(_ value: Value) -> Bool {
    value.key == nil && shape.isRecord(value) && !schema.names.isEmpty
      && !shape.hasMember(value) { member in
        (schema.names + schema.children + [schema.id]).contains(member.key)
      }
  }

  private func push(_ values: some Sequence<Value>, under parent: Int) {
    let start = pending.count
    for value in values { pending.append((value, parent)) }
    pending[start...].reverse()
  }

  private func add(keyed value: Value, under parent: Int) throws {
    var content = Draft.Content(name: value.keyText, line: value.line)
    let describes = schema.scalarsAreData && value.kind == .object
    func isData(_ item: Value) -> Bool { describes && !item.isContainer && item.kind != .null }
    if describes {
      content.data = try object.encode(value.items.filter(isData))
    } else if !value.isContainer, value.kind != .null {
      object.removeAll()
      object.begin(("value" as StaticString).bytes)
      try value.write(to: &object.json)
      content.data = object.finish()
    }
    let node = try add(content, under: parent)
    push(
      value.items.lazy.filter { [describes] in !describes || $0.isContainer || $0.kind == .null },
      under: node)
  }

  private func add(record: Value, under parent: Int) throws {
    var content = Draft.Content(name: .empty, line: record.line)
    var name: (rank: Int, leftover: Int)?
    lists.removeAll(keepingCapacity: true)

    leftovers.removeAll(keepingCapacity: true)
    shape.forEachMember(of: record) { member in
      let rank = member.isText ? schema.names.firstIndex { $0 == member.key } : nil
      if member.key == schema.id, content.id.isEmpty, let id = member.reference {
        content.id = id
      } else if schema.children.contains(where: { $0 == member.key }), !member.isText {
        lists.append(member)
      } else if let trait = member.trait {
        content.traits.formUnion(trait)
      } else {
        content.traits.formUnion(member.stateTraits)
        if let rank, rank < name?.rank ?? .max { name = (rank, leftovers.count) }
        leftovers.append(member)
      }
    }
    // A record in an object goes by its key, where it has nothing better.
    let key = schema.children.contains { $0 == record.key } ? .empty : record.keyText
    content.name =
      name.map { leftovers.remove(at: $0.leftover).text }
      ?? (key.isEmpty || schema.names.contains { $0 == schema.id } ? content.id : key)
    content.data = try object.encode(leftovers)
    let node = try add(content, label: key.isEmpty ? nil : key, under: parent)
    for list in lists.reversed() where list.count > 0 || list.kind == .object {
      push(shape.children(in: list), under: node)
    }
  }
}
