import Espalier

/// Finds the shape in which a JSON file or a property list holds its tree, and reads that.
struct DocumentReader {
  let document: LabelledDocument
  let options: ShapeOptions
  let collector: NodeCollector

  func read() throws {
    defer { withExtendedLifetime(document) {} }
    if let export = ExportReader(document, options: options) {
      return try export.read(into: collector)
    }
    var shape = try RecordShape(document: document, options: options)
    if options.wrapperKey == nil { try refuseGraph() }
    let top = try topValues(shape: &shape)
    guard !top.isEmpty else { throw EspalierError.noNodes }
    if try readPaths(top) { return }
    let rows =
      options.childrenKeys == nil
        && top.contains {
          $0.kind == .array || options.statesStructure || shape.isRecord($0)
            || $0.items.contains(where: \.role.isParent)
        } ? RecordRows(top, shape: shape, pathKey: options.pathColumn.flatMap(document.key)) : nil
    var flatOptions = options
    if shape.inner != nil { flatOptions.dropOuterKeys() }
    let chooser = try rows.map { ColumnChooser(table: try $0.sample(), options: flatOptions) }
    if let rows, let chooser, isFlat(top, chooser: chooser, shape: shape) {
      return try read(rows, as: chooser.layout())
    }
    var schema = try NestedSchema(top: top, shape: shape, document: document, options: options)
    if shape.inner == nil, !schema.nameless.isEmpty {
      shape.findInner(in: schema.nameless)
      if shape.inner != nil {
        schema = try NestedSchema(top: top, shape: shape, document: document, options: options)
      }
    }
    if let links = ChildLinks(top, schema: schema, shape: shape) {
      return try links.read(into: collector)
    }
    if !schema.isNested, schema.children.isEmpty, let rows, let chooser {
      if let layout = try chooser.layoutIfClear() { return try read(rows, as: layout) }
      // Top nodes alone are a tree, unless one of their other keys may be a parent's.
      guard schema.dataKeys.allSatisfy({ document.keys[$0].equals("data") }) else {
        guard let key = schema.possibleChildren.map({ document.keys[$0].text }) else {
          let refusal = chooser.noStructure
          throw refusal.reworded(refusal.description, or: [.set(.childrenKeys)])
        }
        throw EspalierError(
          .invalidInput, "cannot tell whether the lists under \(quoted(key)) are children",
          remedies: [.choose(.childrenKeys, among: [key])])
      }
    }
    guard !schema.lacksNames else { throw schema.unsureOfName }
    guard top.contains(where: { $0.isContainer || $0.key == nil }) else {
      throw EspalierError(
        .invalidInput, "it is one object of plain values, so it holds no hierarchy")
    }
    try NestedReader(schema: schema, shape: shape, collector: collector).read(top)
  }

  /// Refuses a graph of nodes and links, whose nodes alone would pass for a list. Its links may give a node
  /// several parents, or go round.
  private func refuseGraph() throws {
    guard let root = document.root.first, document.root.count == 1 else { return }
    for object in ([root] + root.items.prefix(20)).filter({ $0.kind == .object }) {
      func has(_ keys: Set<String>, in record: Value) -> Bool {
        keys.isSubset(
          of: record.items.prefix(50).flatMap { [$0] + $0.items.prefix(50) }.map {
            $0.keyText.text.lowercased()
          })
      }
      guard
        let nodes = object.items.first(where: {
          ["nodes", "vertices"].contains($0.keyText.text.lowercased()) && $0.isContainer
        }),
        !nodes.items.prefix(100).contains(where: {
          $0.items.contains { $0.role.isParent || $0.role.childrenRank > 1 }
        }),
        let links = object.items.first(where: { list in
          list.first.map { link in
            [["source", "target"], ["from", "to"], ["v", "w"]].contains { has($0, in: link) }
              || link.kind == .array && ["edges", "links"].contains(list.keyText.text)
          } == true && list.index != nodes.index
        })
      else { continue }
      throw EspalierError(
        .invalidInput,
        "it is a node-link graph, with \(quoted(nodes.keyText.text)) and \(quoted(links.keyText.text)), and not a tree; if no node has two parents, write each node with its parent"
      )
    }
  }

  private func topValues(shape: inout RecordShape) throws -> [Value] {
    let values = document.root.allItems
    guard values.count == 1 else {
      // JSON Lines, or the pages of a list one after another.
      let arePages = values.allSatisfy { $0.kind == .array && $0.first?.isContainer != false }
      let lines = arePages ? values.flatMap(\.items) : values
      let top =
        try options.wrapperKey.map { key in
          try values.flatMap {
            try Unwrapper(shape: shape, collector: NodeCollector { _ in }).topValues(
              in: $0, at: key)
          }
        } ?? lines
      shape.findInner(in: top.prefix(20))
      return top
    }
    // A nameless record that holds its name one object further in is no wrapper.
    let starts = [values[0]] + values[0].items.prefix(8)
    shape.findInner(
      in: starts.filter {
        $0.kind == .object && $0.items.contains { $0.role.childrenRank > 1 && $0.kind == .array }
      })
    let top = try Unwrapper(shape: shape, collector: collector).topValues(
      in: values[0], at: options.wrapperKey)
    shape.findInner(
      in: top.prefix(20).filter { $0.key == nil && ($0.count > 1 || $0.first?.hasFieldKey == true) }
    )
    return top
  }

  /// Whether the records say where they belong. Those that hold their children may name their parent too.
  private func isFlat(_ top: [Value], chooser: ColumnChooser, shape: RecordShape) -> Bool {
    if options.statesStructure || top[0].kind == .array { return true }
    let table = chooser.table
    let parents = Array(table.examined.filter { table.fields[$0].isParent }.prefix(8))
    let holdsChildren = top.contains { record in
      shape.hasMember(record) { member in
        member.count > 0
          && (shape.isChildren(member)
            || !member.role.isAttributeList && member.kind == .array
              && member.first?.items.contains(where: \.role.isParent) == true)
      }
    }
    guard holdsChildren else { return !parents.isEmpty }
    return parents.contains { parent in
      table.examined.contains { id in
        table.fields[id].idRank > 0 && table.shareOfParents(in: parent, foundIn: id) ?? 0 > 0.5
          && table.rows.contains { $0[parent] != $0[id] && !$0[parent].isEmpty }
      }
    }
  }

  private func read(_ rows: RecordRows, as layout: TableLayout) throws {
    rows.take(Set(0..<layout.width).subtracting(layout.dataColumns.map(\.column)))
    try rows.read(as: layout, options: options, into: collector)
  }

  /// Reads the values as paths if they are strings that look like paths, and returns whether it did.
  private func readPaths(_ top: [Value]) throws -> Bool {
    guard top.allSatisfy({ $0.kind == .string }),
      let evidence = PathSyntax.detect(
        in: top.prefix(TableSample.size).map(\.text.text), stated: options.pathSeparator),
      evidence.isConvincing
    else { return false }
    collector.note("paths separated by \(quoted(evidence.syntax.separator))")
    var placer = PathPlacer(collector.draft)
    for value in top {
      try placer.add(value.text, syntax: evidence.syntax, id: value.keyText, line: value.line)
    }
    placer.report(to: collector)
    return true
  }
}
