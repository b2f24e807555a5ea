import Espalier

/// A list of flat records, or of lists of cells, seen as a table.
final class RecordRows: TableRows {
  /// The column that holds a record's key, where the records are the members of an object.
  private static let keyColumn: String = "key"

  let header: [String]

  private let records: ArraySlice<Value>
  private let shape: RecordShape
  /// The column of each key, by the key's number.
  private let columns: [Int?]
  /// For each column, whether it is not data.
  @exclusivity(unchecked) private var isTaken: [Bool]
  @exclusivity(unchecked) private var position: Int
  @exclusivity(unchecked) private var cells: [Value?]
  @exclusivity(unchecked) private var leftovers: [(column: Int, value: Value)] = []
  @exclusivity(unchecked) private var members: [Value] = []
  @exclusivity(unchecked) private var object: DataObject = DataObject()
  private let ownKeyColumn: Int?
  private let pathKey: Document.Key?
  private var path: ByteBuffer = ByteBuffer()

  /// Makes a table of values, or fails unless all are objects, or all are lists of plain values under a header.
  init?(_ values: [Value], shape: RecordShape, pathKey: Document.Key?) {
    guard let first = values.first, first.isContainer, values.allSatisfy({ $0.kind == first.kind })
    else { return nil }
    var header: [String] = []
    var columns: [Int?] = []

    if first.kind == .array {
      guard first.key == nil, values.allSatisfy({ !$0.items.contains(where: \.isContainer) }) else {
        return nil
      }
      header = first.items.map(\.text.text)
    } else {
      for record in values {
        shape.forEachMember(of: record) { member in
          guard let key = member.key, header.count < 1_000 else { return }
          while columns.count <= key { columns.append(nil) }
          guard columns[key] == nil else { return }

          columns[key] = header.count
          header.append(member.keyText.text)
        }
      }
    }
    self.columns = columns
    isTaken = header.map { _ in false }
    let hasID = header.contains { FieldName($0).idRank > 1 }
    ownKeyColumn = first.key != nil && !hasID ? header.count : nil
    self.header = header + (ownKeyColumn == nil ? [] : [Self.keyColumn])
    self.shape = shape
    self.pathKey = pathKey
    records = values.dropFirst(first.kind == .array ? 1 : 0)
    position = records.startIndex - 1
    cells = header.map { _ in nil }
  }

  var line: Int { records[position].line }
  var fractionDone: Double { records[position].fractionDone }

  var traits: SourceTraits { leftovers.reduce([]) { $0.union($1.value.stateTraits) } }

  func indent(of column: Int) -> Int { reference(column)?.leadingSpace ?? 0 }

  var hasKeysForIDs: Bool { ownKeyColumn != nil }

  /// Goes back to the first row, and records which columns are not data.
  func start(taking columns: Set<Int>) {
    position = records.startIndex - 1
    isTaken = isTaken.indices.map(columns.contains)
  }

  /// The first rows, as text.
  func sample() throws -> TableSample {
    defer { position = records.startIndex - 1 }
    var rows: [TableSample.Record] = []
    while rows.count < TableSample.size, rows.count * header.count < TableSample.size * 50,
      try next()
    {
      rows.append(
        TableSample.Record(
          line: line, cells: header.indices.map { reference($0)?.text ?? "" },
          indents: header.indices.map(indent)))
    }
    return TableSample(header: header, rows: rows)
  }

  func next() throws -> Bool {
    repeat {
      position += 1
    } while position < records.endIndex && records[position].count == 0
      && records[position].key == nil
    guard position < records.endIndex else { return false }
    let record = records[position]
    guard record.kind == .object || record.count <= header.count else {
      throw record.malformed(
        "it has \(record.count) values, but the first list names \(header.count)")
    }
    for column in cells.indices { cells[column] = nil }
    leftovers.removeAll(keepingCapacity: true)
    var place = 0
    shape.forEachMember(of: record) { member in
      let column =
        record.kind == .array
        ? place : member.key.flatMap { $0 < columns.count ? columns[$0] : nil }
      place += 1
      let isFirst = column.map { cells[$0] == nil } ?? false
      if let column, isFirst { cells[column] = member }
      if !isFirst || !isTaken[column ?? 0] { leftovers.append((column ?? 0, member)) }
    }
    return true
  }

  func cell(_ column: Int) throws -> Bytes {
    guard let text = reference(column) else {
      throw records[position].malformed(
        "\(quoted(header[column])) holds several values, where one is needed")
    }
    return text
  }

  func data() throws -> Bytes {
    guard records[position].kind == .array else {
      // Records that name their parents often carry an empty list of children too.
      members.removeAll(keepingCapacity: true)
      for (_, value) in leftovers where value.count > 0 || !shape.isChildren(value) {
        members.append(value)
      }
      return try object.encode(members)
    }
    object.removeAll()
    for (column, value) in leftovers {
      header[column].withBytes { object.begin($0) }
      try value.write(to: &object.json)
    }
    return object.finish()
  }

  private func reference(_ column: Int) -> Bytes? {
    guard column != ownKeyColumn else { return records[position].keyText }
    guard let list = cells[column], list.kind == .array,
      list.role.isPath || (pathKey != nil && list.key == pathKey), list.items.allSatisfy(\.isText)
    else { return cells[column].map(\.reference) ?? .empty }
    path.removeAll()
    for name in list.items {
      path.append(PathSyntax.listSeparator)
      path.append(name.text)
    }
    return path.bytes
  }
}
