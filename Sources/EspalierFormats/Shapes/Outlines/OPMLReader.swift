import Espalier

/// Makes a node of each `outline` element. One that links to another file is a leaf with that link.
struct OPMLReader: ~Copyable {
  /// The attribute with the id and the name as JSON, for those that XML can't hold.
  static let verbatim: String = "verbatim"

  private var scanner: XMLScanner
  private let collector: NodeCollector
  private let idAttribute: String?
  private let nameAttributes: [String]
  private var object: DataObject = DataObject()
  /// What each attribute's name suggests.
  private let names: Interner = Interner()
  private var fields: [(key: String, isExpanded: Bool, isSelected: Bool)] = []

  init(_ text: Bytes, options: SourceReader, collector: NodeCollector) {
    scanner = XMLScanner(text)
    self.collector = collector
    idAttribute = options.ignoresIDs ? nil : options.idColumn?.lowercased() ?? "id"
    nameAttributes =
      options.nameColumn.map { [$0.lowercased(), "text"] } ?? ["text", "title", "xmlurl"]
  }

  mutating func read() throws {
    collector.note("OPML")
    var path = [Draft.top]
    // For each node, the first one that is not under it.
    var ends: [Int32] = []
    var state = ""
    var isInState = false

    while let token = try scanner.next() {
      if token == .text, isInState { state += scanner.text.text }
      isInState =
        token != .end && (token == .text ? isInState : scanner.name.equals("expansionState"))
      guard token != .text, scanner.name.lazy.map(\.asciiLowercased).elementsEqual("outline".utf8)
      else { continue }
      if token == .end {
        ends[path.removeLast()] = Int32(collector.draft.count)
      } else {
        ends.append(0)
        path.append(try addNode(under: path[path.count - 1]))
        try collector.progress.step(scanner.fractionDone)
      }
    }
    expand(rows: state, ends: ends)
  }

  /// Opens the node in each visible row of a list in turn. The rows are counted from 0. But a list that would leave the
  /// only top node closed, and so hide all the others, counts them from 1.
  private func expand(rows list: String, ends: [Int32]) {
    let rows = list.split { $0 == "," || $0.isWhitespace }.compactMap { Int($0) }.filter { $0 >= 0 }
    let first = ends.first.map(Int.init) == ends.count && !rows.contains(0) ? 1 : 0
    var row = 0
    var node = 0
    var steps = 0
    for wanted in rows.map({ $0 - first }) {
      if wanted < row {
        row = 0
        node = 0
      }
      while row < wanted, node < ends.count {
        row += 1
        node = collector.draft.expanded.contains(node) ? node + 1 : Int(ends[node])
        steps += 1
      }
      // Numbers that keep going back would each take a walk from the top.
      guard steps <= 10_000_000 + ends.count else {
        return collector.note("the rest of a disordered expansionState skipped")
      }
      if node < ends.count, ends[node] > node + 1 { collector.draft.expanded.insert(node) }
    }
  }

  private mutating func addNode(under parent: Int) throws -> Int {
    var content = Draft.Content(name: .empty, line: scanner.line)
    var others: [(key: String, name: Bytes, value: Bytes)] = []
    for (name, range) in scanner.attributes {
      let value = scanner.text.part(range)
      let (key, isExpanded, isSelected) = field(name)
      if key == idAttribute {
        content.id = value
      } else if isExpanded || isSelected,
        let traits = FieldName.traits(saying: value.text, ofSelection: isSelected)
      {
        content.traits.formUnion(traits)
      } else if key == FieldName.lazy, let isLazy = FieldName.truth(value.text) {
        if isLazy { content.traits.formUnion(.lazy) }
      } else {
        others.append((key, name, value))
      }
    }
    let named = nameAttributes.compactMap { key in others.firstIndex { $0.key == key } }
    // An export writes an empty name beside an id on purpose.
    if let index = named.first(where: { !others[$0].value.isEmpty || !content.id.isEmpty })
      ?? named.first
    {
      content.name =
        others[index].key == "xmlurl" ? others[index].value : others.remove(at: index).value
    }
    let verbatim: (id: String, name: String)? = try others.firstIndex {
      $0.key == Self.verbatim
    }.map { index in
      try EspalierError.locating("line \(scanner.line)") {
        let members = try JSONMembers(others.remove(at: index).value)
        return (try members.string("id"), try members.string("name"))
      }
    }
    object.removeAll()
    if others.count != 1 || others[0].key != "data" || !object.replace(withJSON: others[0].value) {
      for other in others { object.add(other.name, text: other.value) }
    }
    content.data = object.finish()
    guard let (id, name) = verbatim else { return try collector.draft.add(content, under: parent) }
    return try id.withBytes { id in
      try name.withBytes { name in
        content.id = id
        content.name = name
        return try collector.draft.add(content, under: parent)
      }
    }
  }

  private mutating func field(_ name: Bytes) -> (key: String, isExpanded: Bool, isSelected: Bool) {
    let (number, isNew) = names.intern(name)
    if isNew {
      let field = FieldName(name.text)
      fields.append((name.text.lowercased(), field.isExpanded, field.isSelected))
    }
    return fields[number]
  }
}
