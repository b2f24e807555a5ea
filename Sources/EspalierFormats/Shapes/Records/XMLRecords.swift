import Espalier

/// Turns XML into nested records. An element is a record, and its attributes and its children of plain
/// text are the fields. The document element is only their list.
struct XMLRecords {
  private static let childrenKey: StaticString = "children"

  private let xml: XMLElements
  private let fieldElements: FieldElements?
  /// The only tags of records, if the options list them.
  private let givenTags: Set<Int>?
  private let document: Document = Document()
  /// What each tag or attribute suggests, by its number.
  private let roles: [KeyRole]
  /// The tags of elements that hold others or have a name of their own, and those of fields.
  private var recordTags: Set<Int> = []
  private var textTags: Set<Int> = []
  /// The tags that some element holds several of, and those that occur more than once at all.
  private var listTags: Set<Int> = []
  private var commonTags: Set<Int> = []
  /// Whether a record without a name goes by its tag. If none has a name, that would hide a field that does.
  private var namesByTag: Bool = false

  init(_ xml: XMLElements, options: SourceReader) throws {
    self.xml = xml
    fieldElements = try (options.fieldTag ?? (FieldElements.isTreeML(xml) ? "attribute" : nil)).map
    {
      try FieldElements(xml, tag: $0)
    }
    givenTags = try options.recordTags.flatMap { tags in
      tags == ["*"]
        ? nil
        : try Set(
          tags.map { tag in
            guard let number = tag.withBytes({ xml.names.number(of: $0) }) else {
              throw EspalierError(.invalidInput, "there is no element \(quoted(tag)) in it")
            }
            return number
          })
    }
    let stated = options.nameColumn.map { FieldName($0).key }
    roles = (0..<xml.names.count).map { number in
      let field = FieldName(xml.names[number].text)
      return KeyRole(field.key == stated ? FieldName("name") : field)
    }
    let childKeys = Set(options.childrenKeys?.map { FieldName($0).key } ?? [])
    recordTags = Set(
      roles.indices.filter {
        !childKeys.isEmpty && childKeys.contains(FieldName(xml.names[$0].text).key)
      })
    var lastParents = [Int?](repeating: nil, count: roles.count)
    for parent in xml.elements.indices where xml.holdsElements(parent) {
      for tag in xml.children(of: parent).map({ xml.elements[$0].tag }) {
        if lastParents[tag] == parent { listTags.insert(tag) }
        if lastParents[tag] != nil { commonTags.insert(tag) }
        lastParents[tag] = parent
      }
    }
    for index in xml.elements.indices.dropFirst() {
      let tag = xml.elements[index].tag
      if xml.holdsElements(index) || xml.attributes(of: index).contains(where: { isLabel($0.name) })
      {
        if roles[tag].nameRank <= 2 || xml.holdsElements(index) { recordTags.insert(tag) }
      } else if !xml.text(of: index).isEmpty {
        textTags.insert(tag)
      }
    }
    let records = xml.elements.indices.dropFirst().lazy.filter { [self] in !isField($0) }
    namesByTag =
      roles.indices.contains { isLabel($0) && !recordTags.contains($0) }
      || Set(records.prefix(1_000).map { xml.elements[$0].tag }).count * 2
        > min(records.count, 1_000)
  }

  /// Asks which elements are nodes, unless all of them have a name of their own, or none has.
  func requireClearRecords() throws {
    if fieldElements == nil, let tag = FieldElements.likelyTag(in: xml) {
      throw EspalierError.question(
        "cannot tell whether its elements \(quoted(tag)) are fields",
        [.set(.fieldTag, to: [tag]), .set(.recordTags, to: ["*"])])
    }
    var counts: [Int: Int] = [:]
    var hasNameless = false
    var pending = records(in: 0)
    while let index = pending.popLast() {
      let children = xml.children(of: index)
      let isNamed =
        !xml.text(of: index).isEmpty
        || xml.attributes(of: index).contains { roles[$0.name].nameRank > 0 || isLabel($0.name) }
        || children.contains {
          isField($0) && isLabel(fieldElements?.fields[$0]?.name ?? xml.elements[$0].tag)
        }
      if isNamed { counts[xml.elements[index].tag, default: 0] += 1 } else { hasNameless = true }
      pending += records(in: index)
    }
    guard hasNameless, !counts.isEmpty else { return }
    let tags = counts.sorted { ($0.value, $1.key) > ($1.value, $0.key) }.prefix(30).map {
      xml.names[$0.key].text
    }
    throw EspalierError.question(
      "cannot tell whether its elements without a name are nodes",
      [["*"], tags, [tags[0]]].map { .set(.recordTags, to: $0) })
  }

  func document(progress: ReadingProgress) throws -> Document {
    document.holdsOnlyRecords = true
    try document.open(.array, line: 1)
    try document.open(.array, line: 1)
    let children = xml.children(of: 0)
    var pending: [Int?] =
      (givenTags == nil && children.allSatisfy(isField)
      && Set(children.map { xml.elements[$0].tag }).count == 1
      ? children : records(in: 0)).reversed()
    // Nil stands for the end of a record's children.
    while let next = pending.popLast() {
      guard let index = next else {
        document.close()
        document.close()
        continue
      }
      let line = xml.elements[index].line
      try document.open(.object, line: line)
      try addFields(of: index, line: line)
      let records = records(in: index)
      if records.isEmpty {
        document.close()
      } else {
        try document.setKey(Self.childrenKey.bytes)
        try document.open(.array, line: line)
        pending += [nil] + records.reversed()
      }
      try progress.step(1 / 3 + Double(index) / Double(xml.elements.count) / 6)
    }
    document.close()
    document.close()
    return document
  }

  private func isLabel(_ name: Int) -> Bool { roles[name].nameRank > 1 || roles[name].idRank > 1 }

  private func isField(_ index: Int) -> Bool {
    let tag = xml.elements[index].tag
    if fieldElements?.fields[index] != nil { return true }
    if let givenTags { return !givenTags.contains(tag) && !xml.holdsElements(index) }
    return textTags.contains(tag) && !recordTags.contains(tag)
      || roles[tag].nameRank > 2 && !xml.holdsElements(index) && !xml.text(of: index).isEmpty
      || roles[tag].isParent && !xml.holdsElements(index) && xml.elements[index].attributes.isEmpty
  }

  /// Whether an element is an empty field, as `<note/>` is in a record that has a name of its own.
  private func isBlank(_ index: Int, in parent: Int) -> Bool {
    !xml.holdsElements(index) && xml.elements[index].attributes.isEmpty
      && xml.text(of: index).isEmpty
      && commonTags.contains(xml.elements[index].tag) && !listTags.contains(xml.elements[index].tag)
      && (xml.attributes(of: parent).contains { isLabel($0.name) }
        || xml.children(of: parent).contains { isLabel(xml.elements[$0].tag) && isField($0) })
  }

  /// The records in an element. One such as `<children>`, which says nothing itself, gives way to what is in it.
  private func records(in parent: Int) -> [Int] {
    guard givenTags != nil || fieldElements != nil else { return likelyRecords(in: parent) }
    var records: [Int] = []
    var index = parent + 1
    while index < xml.elements[parent].end {
      let isRecord =
        givenTags?.contains(xml.elements[index].tag)
        ?? (!isField(index) && !xml.tag(of: index).equals("attributeDecl")
          && (xml.attributes(of: index).contains { isLabel($0.name) } && !isListOfRecords(index)
            || xml.children(of: index).contains(where: isField)))
      if isRecord { records.append(index) }
      index = isRecord || isField(index) ? xml.elements[index].end : index + 1
    }
    return records
  }

  /// Whether an element is the only one of its tag, has just a name, and holds only records that name their parents,
  /// as a database holds rows.
  private func isListOfRecords(_ index: Int) -> Bool {
    xml.holdsElements(index) && !commonTags.contains(xml.elements[index].tag)
      && xml.attributes(of: index).count == 1
      && xml.children(of: index).allSatisfy { child in
        xml.children(of: child).contains { field in
          fieldElements?.fields[field].map { roles[$0.name].isParent } == true
        }
      }
  }

  private func likelyRecords(in parent: Int) -> [Int] {
    xml.children(of: parent).flatMap { index -> [Int] in
      guard !isField(index), !isBlank(index, in: parent) else { return [] }
      let inner = xml.children(of: index)
      let tag = xml.tag(of: index)
      let isPlural = inner.first.map { first in
        let stem = xml.tag(of: first).dropLast()
        return tag.count > stem.count + 1 && tag.starts(with: stem)
          && inner.allSatisfy { xml.elements[$0].tag == xml.elements[first].tag }
      }
      let isList =
        isPlural == true
        || roles[xml.elements[index].tag].childrenRank > 1
          && (tag.last == UInt8(ascii: "s") || tag.last == UInt8(ascii: "n"))
      let saysNothing =
        !xml.attributes(of: index).contains { isLabel($0.name) } && xml.text(of: index).isEmpty
      return isList && saysNothing && (isPlural == true || !inner.contains(where: isField))
        ? inner : [index]
    }
  }

  /// Adds an element's fields to the open record. A field that repeats in any record is a list.
  private func addFields(of index: Int, line: Int) throws {
    let children = xml.children(of: index).filter(isField)
    // A field element names a record better than an attribute does, which may name its table.
    let stated = children.compactMap { fieldElements?.fields[$0]?.name }
    let fields =
      xml.attributes(of: index).filter { roles[$0.name].nameRank <= 2 || !stated.contains($0.name) }
      + children.map {
        fieldElements?.fields[$0] ?? (xml.elements[$0].tag, xml.text(of: $0))
      }
      .filter { !$0.1.isEmpty }
    var groups = Dictionary(grouping: fields, by: \.name)
    for (name, _) in fields {
      guard let group = groups.removeValue(forKey: name) else { continue }
      try document.setKey(xml.names[name])
      // Of names in several languages, the first is the name.
      let values = roles[name].nameRank > 2 ? group.prefix(1) : group[...]
      let isList = values.count > 1 || roles[name].nameRank <= 2 && listTags.contains(name)
      if isList { try document.open(.array, line: line) }
      for field in values { try document.add(.string, text: field.value, line: line) }
      if isList { document.close() }
    }
    let text = xml.text(of: index)
    let hasName = fields.contains { roles[$0.name].nameRank > 0 }
    let goesByTag =
      text.isEmpty && !fields.contains { isLabel($0.name) } && (namesByTag || fields.isEmpty)
    guard !text.isEmpty || goesByTag && !hasName else { return }
    try document.setKey((hasName ? "content" as StaticString : "name").bytes)
    try document.add(.string, text: text.isEmpty ? xml.tag(of: index) : text, line: line)
  }
}
