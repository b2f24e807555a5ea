import Espalier

/// Reads nodes that stand side by side and list their children by id: records such as
/// `{"id": 1, "children": [2, 3]}`, or members such as `"A": ["B", "C"]`.
struct ChildLinks {
  private let entries: [Value]
  private let schema: NestedSchema
  private let shape: RecordShape
  /// The entries' ids, each numbered by its place in `entries`.
  private let ids: Interner = Interner()

  /// Indexes the entries, or fails unless their children are plain values, many of which are entries' ids.
  init?(_ entries: [Value], schema: NestedSchema, shape: RecordShape) {
    self.entries = entries
    self.schema = schema
    self.shape = shape
    for entry in entries {
      guard entry.isContainer, !id(of: entry).isEmpty, ids.intern(id(of: entry)).isNew,
        !children(of: entry).contains(where: \.isContainer)
      else { return nil }
    }
    let listed: Set<Int> = Set(
      entries.enumerated().lazy.flatMap { [self] number, entry in
        children(of: entry).compactMap { ids.number(of: Self.id(ofChild: $0)) }.filter {
          $0 != number
        }
      })
    let total = entries.reduce(0) { $0 + children(of: $1).count }
    // A leaf may share its name with another branch by chance, but not most branches' names.
    let needed = schema.recordCount > 0 ? total / 2 : entries.count == 2 ? 1 : entries.count / 2
    guard listed.count >= max(needed, 1) else { return nil }
  }

  func read(into collector: NodeCollector) throws {
    collector.note(
      "children listed by their ids" + (schema.recordCount > 0 ? ", \(schema.summary)" : ""))
    collector.remedies += schema.remedies
    let listed = Set(
      entries.lazy.flatMap(children).compactMap { ids.number(of: Self.id(ofChild: $0)) })
    var object = DataObject()
    func add(_ id: Bytes, name: Bytes, parent: Bytes, line: Int) throws {
      let entry = ids.number(of: id).map { entries[$0] }
      var members = entry.flatMap { shape.isRecord($0) ? shape.members(of: $0) : nil } ?? []
      let named = schema.names.lazy.compactMap { key in members.first { $0.key == key } }.first
      members.removeAll { ([named?.key, schema.id] + schema.children).contains($0.key) }
      let traits: SourceTraits = members.reduce([]) { $0.union($1.trait ?? $1.stateTraits) }
      try collector.records.add(
        id: id, parent: parent, name: named?.text ?? name,
        data: object.encode(members.filter { $0.trait == nil }), traits: traits, line: line)
    }
    for (number, entry) in entries.enumerated() {
      let id = id(of: entry)
      if !listed.contains(number) { try add(id, name: id, parent: .empty, line: entry.line) }
      for child in children(of: entry) {
        let childID = Self.id(ofChild: child)
        guard schema.recordCount == 0 || ids.number(of: childID) != nil else {
          throw child.malformed(
            "the child \(quoted(childID.text)) of \(quoted(id.text)) does not exist; add it, or remove it from the list"
          )
        }
        try add(
          childID, name: child.kind == .string ? child.text : childID, parent: id, line: child.line)
      }
      try collector.progress.step(entry.fractionDone)
    }
  }

  private func id(of entry: Value) -> Bytes {
    entry[schema.id]?.reference ?? entry.keyText
  }

  private static func id(ofChild child: Value) -> Bytes {
    child.key == nil ? child.text : child.keyText
  }

  private func children(of entry: Value) -> [Value] {
    guard shape.isRecord(entry) else { return Array(entry.items) }
    return shape.members(of: entry).filter { member in schema.children.contains { $0 == member.key }
    }.flatMap(\.items)
  }
}
