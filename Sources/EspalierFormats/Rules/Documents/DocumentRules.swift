import Espalier

/// The rules that find the shape in which JSON, YAML, XML or a property list holds its tree.
struct DocumentRules {
  let document: LabelledDocument
  let options: SourceReader

  /// The ways to read the document. What leaves no doubt about its shape gives only one.
  func proposals() throws -> [Proposal] {
    var options = options
    // The elements that it named have become records.
    if document.holdsOnlyRecords { options.childrenKeys = nil }
    if let export = ExportReader(document, options: options) {
      return [proposal("an export", export.read)]
    }
    // Lists of cells have their titles in the first list, and no keys.
    var shape = try RecordShape(
      document: document, options: document.keys.count == 0 ? SourceReader() : options)
    if options.wrapperKey == nil { try refuseGraph() }
    let (top, wrappers) = try topValues(shape: &shape)
    guard !top.isEmpty else { throw EspalierError.noNodes }
    let found = try orAMember(of: top, inside: wrappers.path) {
      try proposals(top: top, shape: shape, options: options, at: wrappers.path)
    }
    let note = wrappers.notes.isEmpty ? nil : wrappers.notes.joined(separator: "; ")
    return [Proposal(options: self.options, note: note, step: .branch { found })]
  }

  private func proposals(top: [Value], shape: RecordShape, options: SourceReader, at path: [String])
    throws -> [Proposal]
  {
    var shape = shape
    if let paths = paths(top) { return [paths] }
    let mayBeRows = top.contains {
      $0.kind == .array || options.statesStructure || shape.isRecord($0)
        || $0.items.contains(where: \.role.isParent)
    }
    let pathKey = options.pathColumn.flatMap(document.key)
    let rows =
      options.childrenKeys == nil && mayBeRows
      ? RecordRows(top, shape: shape, pathKey: pathKey) : nil
    let table = try rows?.sample()
    if let rows, let table, isFlat(top, table: table, shape: shape) {
      return try proposals(rows: rows, table: table, shape: shape)
    }
    var schema = try NestedSchema(top: top, shape: shape, document: document, options: options)
    if shape.inner == nil, !schema.nameless.isEmpty {
      shape.findInner(in: schema.nameless)
      if shape.inner != nil {
        schema = try NestedSchema(top: top, shape: shape, document: document, options: options)
      }
    }
    if let links = ChildLinks(top, schema: schema, shape: shape) {
      return [proposal("children that are listed by id", links.read)]
    }
    let nested = proposal(schema.recordCount > 0 ? "nested records" : "names as keys") {
      [schema, shape] in
      try NestedReader(schema: schema, shape: shape, collector: $0).read(top)
    }
    if !schema.isNested, schema.children.isEmpty, let rows, let table {
      let found = try proposals(rows: rows, table: table, shape: shape)
      guard found.first?.basis == .likely else { return found }
      // Top nodes alone are a tree, unless their ids may be codes, or one of their other keys a parent's.
      let mayBeCodes = schema.id.map { !document.keys[$0].equals("id") } == true && found.count > 1
      if !schema.lacksNames, !mayBeCodes,
        schema.dataKeys.allSatisfy({ document.keys[$0].equals("data") })
      {
        return [nested]
      }
      let lists = top.prefix(100).flatMap(\.items).filter {
        shape.listsRecords($0) && !$0.role.isAttributeList
      }
      if let key = schema.possibleChildren ?? lists.first?.key {
        throw schema.unsureOfChildren([key])
      }
      guard top.count == 1, top[0].items.contains(where: \.isContainer) else { return found }
      throw EspalierError.question("cannot tell which member holds the nodes", [.set(.isFlat)])
    }
    guard top.contains(where: { $0.isContainer || $0.key == nil }) else {
      throw EspalierError(
        .invalidInput, "it is one object of plain values, so it holds no hierarchy")
    }
    try requireClear(schema, options: options, at: path)
    return [nested]
  }

  /// Asks about what nested records leave open.
  private func requireClear(_ schema: NestedSchema, options: SourceReader, at path: [String]) throws
  {
    guard !schema.lacksNames else { throw schema.unsureOfName() }
    if options.childrenKeys == nil, !schema.listsInData.isEmpty {
      throw schema.unsureOfChildren(Array(schema.listsInData.prefix(6)))
    }
    if options.nameColumn == nil, schema.names.isEmpty, let id = schema.id,
      schema.likelyNames.count > 1
    {
      throw schema.unsureOfName(preferring: [id])
    }
    if schema.hasFieldsAsNames, !options.namesKeys, options.nameColumn == nil {
      let recurring = options.childrenKeys == nil ? schema.texts(of: schema.recurringKeys) : []
      throw EspalierError.question(
        "cannot tell whether its keys are names",
        [.set(.wrapperKey, to: [path.isEmpty ? "." : path.joined(separator: ".")])]
          + (recurring.isEmpty ? [] : [.set(.childrenKeys, to: recurring)]))
    }
  }

  /// Adds to a question about one object that the tree may be in a member of it, as in a file of settings.
  private func orAMember(of top: [Value], inside path: [String], _ body: () throws -> [Proposal])
    throws -> [Proposal]
  {
    do { return try body() } catch let error as EspalierError
      where error.isQuestion && options.wrapperKey == nil && !document.holdsOnlyRecords
    {
      guard top.count == 1 || top[0].key != nil, document.root.first?.kind == .object else {
        throw error
      }
      let members = (top[0].key == nil ? top[0].allItems : top).filter { $0.count > 0 }.sorted {
        $0.size > $1.size
      }
      let places = members.prefix(3).map { (path + [$0.keyText.text]).joined(separator: ".") }
      let isNode = top[0].key != nil || top[0].items.contains { $0.role.nameRank > 2 }
      var answers = error.remedies
      answers.insert(
        .choose(.wrapperKey, among: places),
        at: isNode ? min(answers.count, top[0].key == nil ? 1 : 2) : 0)
      throw EspalierError.question(error.description, answers)
    }
  }

  private func proposal(_ rule: String, _ read: @escaping (NodeCollector) throws -> Void)
    -> Proposal
  {
    Proposal(rule: rule, options: options, step: .read(read))
  }

  private func proposals(rows: RecordRows, table: TableSample, shape: RecordShape) throws
    -> [Proposal]
  {
    var flatOptions = options
    if shape.inner != nil { flatOptions.dropOuterKeys() }
    let rules = TableRules(table: table, options: flatOptions) { [options] stated in
      // A key that leads into an object is what finds that object.
      stated.nameColumn = options.nameColumn ?? (shape.inner == nil ? stated.nameColumn : nil)
      stated.idColumn = options.idColumn ?? (rows.hasKeysForIDs ? nil : stated.idColumn)
    } read: { layout, options, collector in
      rows.start(taking: Set(0..<layout.width).subtracting(layout.dataColumns.map(\.column)))
      try rows.read(as: layout, options: options, into: collector)
    }
    return try rules.proposals()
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

  private func topValues(shape: inout RecordShape) throws -> (values: [Value], wrappers: Unwrapper)
  {
    var wrappers = Unwrapper(shape: shape)
    let values = document.root.allItems
    guard values.count == 1 else {
      // JSON Lines, or the pages of a list one after another.
      let arePages = values.allSatisfy { $0.kind == .array && $0.first?.isContainer != false }
      let lines = arePages ? values.flatMap(\.items) : values
      let top =
        try options.wrapperKey.map { key in
          try values.flatMap { try wrappers.topValues(in: $0, at: key) }
        } ?? lines
      shape.findInner(in: top.prefix(20))
      return (top, Unwrapper(shape: shape))
    }
    // A nameless record that holds its name one object further in is no wrapper.
    let starts = [values[0]] + values[0].items.prefix(8)
    shape.findInner(
      in: starts.filter {
        $0.kind == .object && $0.items.contains { $0.role.childrenRank > 1 && $0.kind == .array }
      })
    wrappers = Unwrapper(shape: shape)
    let top = try wrappers.topValues(in: values[0], at: options.wrapperKey)
    shape.findInner(
      in: top.prefix(20).filter { $0.key == nil && ($0.count > 1 || $0.first?.hasFieldKey == true) }
    )
    return (top, wrappers)
  }

  /// Whether the records say where they belong. Those that hold their children may name their parent too.
  private func isFlat(_ top: [Value], table: TableSample, shape: RecordShape) -> Bool {
    if options.statesStructure || top[0].kind == .array { return true }
    let parents = Array(table.examined.filter { table[$0].field.isParent }.prefix(8))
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
        table[id].field.idRank > 0 && table.shareOfParents(in: parent, foundIn: id) ?? 0 > 0.5
          && table.rows.contains { $0[parent] != $0[id] && !$0[parent].isEmpty }
      }
    }
  }

  /// The values as paths, if they are strings that look like paths.
  private func paths(_ top: [Value]) -> Proposal? {
    guard top.allSatisfy({ $0.kind == .string }),
      let evidence = PathSyntax.detect(
        in: top.prefix(TableSample.size).map(\.text.text), stated: options.pathSeparator),
      evidence.isConvincing
    else { return nil }
    return proposal("a list of paths") { collector in
      collector.note("paths separated by \(quoted(evidence.syntax.separator))")
      var placer = PathPlacer(collector.draft, repeats: options.repeats)
      for value in top {
        try placer.add(value.text, syntax: evidence.syntax, id: value.keyText, line: value.line)
      }
      placer.report(to: collector)
    }
  }
}
