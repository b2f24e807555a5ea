import Espalier

/// Reads the JSON and JSON Lines that an export writes, where the general readers would miss something.
///
/// Only in such a file does `"lazy":true` mark a lazy node; anywhere else it is data. And its data may
/// have so many keys that those of its records are not known for what they are.
struct ExportReader {
  private enum Field: String, CaseIterable {
    case id, parent, name, expanded, selected, lazy, data, sums, children
  }

  private struct Record {
    var id: Value?
    var parent: Value?
    var name: Value?
    var data: Value?
    var children: Value?
    var traits: SourceTraits = []
  }

  private let fields: [Document.Key: Field]
  /// The list of the outermost records.
  private let top: Value
  /// Whether the records name their parents, and don't hold their children.
  private let isFlat: Bool
  private let ignoresIDs: Bool

  /// Recognises an export. It fails if the general readers will do, or the options ask for another reading.
  init?(_ document: LabelledDocument, options: SourceReader) {
    var fields: [Document.Key: Field] = [:]
    for field in Field.allCases {
      if let key = field.rawValue.withBytes({ document.keys.number(of: $0) }) {
        fields[key] = field
      }
    }
    guard
      fields.values.contains(.lazy) || fields.values.contains(.sums)
        || document.keys.count > LabelledDocument.fieldLimit,
      let first = document.root.first
    else { return nil }
    let isList = document.root.count == 1 && first.kind == .array
    self.fields = fields
    top = isList ? first : document.root
    isFlat = top.first?.items.contains { $0.keyText.equals("parent") } == true
    ignoresIDs = options.ignoresIDs && !isFlat
    guard isFlat || isList, agrees(with: options), forEachRecord({ _, _, _ in 0 }) else {
      return nil
    }
  }

  func read(into collector: NodeCollector) throws {
    collector.note(
      #"an export with id "id", name "name", "#
        + (isFlat ? #"parent "parent""# : #"children "children""#))
    collector.hasPlaces = !isFlat
    var object = DataObject()
    _ = try forEachRecord { value, record, parent in
      try collector.progress.step(value.fractionDone)
      let id = record.id?.text ?? .empty
      let name = record.name?.text ?? .empty
      let data = try object.encode(record.data.map { [$0] } ?? [])
      guard !ignoresIDs else {
        let content = Draft.Content(name: name, data: data, traits: record.traits, line: value.line)
        return try collector.draft.add(content, under: parent ?? Draft.top)
      }
      if let parentID = record.parent?.text {
        try collector.records.add(
          id: id, parent: parentID, name: name, data: data, traits: record.traits, line: value.line)
      } else {
        try collector.records.add(
          id: id, under: parent, name: name, data: data, traits: record.traits, line: value.line)
      }
      return collector.records.count - 1
    }
  }

  private func agrees(with options: SourceReader) -> Bool {
    options.wrapperKey == nil && !options.isFlat && options.repeats == nil
      && [nil, "id"].contains(options.idColumn) && [nil, "name"].contains(options.nameColumn)
      && (options.childrenKeys == nil || !isFlat && options.childrenKeys == ["children"])
      && options.structureColumns == (isFlat && options.parentColumn != nil ? ["parent"] : [])
  }

  /// Visits the records in order. `body` is given the number that it returned for a record's parent.
  /// Returns false at the first value that an export would not have written.
  private func forEachRecord(_ body: (Value, Record, _ parent: Int?) throws -> Int) rethrows -> Bool
  {
    var path: [(rest: Value.Items, parent: Int?)] = [(top.items, nil)]
    while !path.isEmpty {
      guard let value = path[path.count - 1].rest.next() else {
        path.removeLast()
        continue
      }
      guard let record = record(value) else { return false }
      let number = try body(value, record, path[path.count - 1].parent)
      if let children = record.children { path.append((children.items, number)) }
    }
    return true
  }

  private func record(_ value: Value) -> Record? {
    guard value.kind == .object else { return nil }
    var record = Record()
    for member in value.items {
      switch (member.key.flatMap { fields[$0] }, member.kind) {
      case (.id, .string): record.id = member
      case (.name, .string): record.name = member
      case (.parent, .string), (.parent, .null): record.parent = member
      case (.data, .object): record.data = member
      // Those of a view, which are worked out again.
      case (.sums, .object): break
      case (.children, .array) where !isFlat: record.children = member
      case (.lazy, .bool) where member.text.equals("true"): record.traits.formUnion(.lazy)
      case (.expanded, .bool), (.selected, .bool):
        let isSelection = member.keyText.equals("selected")
        record.traits.formUnion(
          FieldName.traits(saying: member.text.text, ofSelection: isSelection) ?? [])
      default: return nil
      }
    }
    return record.id != nil && record.name != nil && (record.parent != nil) == isFlat ? record : nil
  }
}
