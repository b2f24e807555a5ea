import Espalier

/// Tells the objects that describe a node from those whose keys are names.
struct RecordShape {
  let statedName: Document.Key?
  let statedID: Document.Key?
  let statedChildren: [Document.Key]
  /// A member whose own members count as the record's, as `fields` or `attributes` often do.
  private(set) var inner: Document.Key?
  private let holdsOnlyRecords: Bool

  init(document: LabelledDocument, options: SourceReader) throws {
    var inner: Document.Key?
    func stated(_ name: String) throws -> Document.Key {
      if let key = name.withBytes({ document.keys.number(of: $0) }) { return key }
      let parts = name.split(separator: ".").map(String.init)
      if parts.count == 2, let outer = document.key(named: parts[0]),
        let key = document.key(named: parts[1])
      {
        inner = outer
        return key
      }
      guard let key = document.key(named: name) else {
        throw EspalierError(.invalidInput, "there is no key \(quoted(name)) in it")
      }
      return key
    }
    statedName = try options.nameColumn.map(stated)
    statedID = try options.idColumn.map(stated)
    statedChildren = try options.childrenKeys?.map(stated) ?? []
    self.inner = inner
    holdsOnlyRecords = document.holdsOnlyRecords
  }

  /// Looks for the names one object further in, if some records have none of their own.
  mutating func findInner(in records: some Sequence<Value>) {
    guard inner == nil, !records.contains(where: { $0.items.contains(where: isName) }) else {
      return
    }
    let holders = Set(
      records.flatMap(\.items).filter {
        $0.kind == .object && $0.role.childrenRank == 0 && $0.items.contains(where: isName)
      }.map(\.key))
    if holders.count == 1 { inner = holders.first ?? nil }
  }

  func forEachMember(of record: Value, _ body: (Value) throws -> Void) rethrows {
    for member in record.items {
      guard inner != nil, member.key == inner, member.kind == .object else {
        try body(member)
        continue
      }
      for nested in member.items { try body(nested) }
    }
  }

  func members(of record: Value) -> [Value] {
    var members: [Value] = []
    forEachMember(of: record) { members.append($0) }
    return members
  }

  func hasMember(_ record: Value, where test: (Value) -> Bool) -> Bool {
    var isFound = false
    forEachMember(of: record) { isFound = isFound || test($0) }
    return isFound
  }

  func isName(_ member: Value) -> Bool {
    member.isText && (statedName.map { $0 == member.key } ?? (member.role.nameRank > 1))
  }

  func isID(_ member: Value) -> Bool {
    member.isText && (statedID.map { $0 == member.key } ?? (member.role.idRank > 2))
  }

  func isChildren(_ member: Value) -> Bool {
    guard member.isContainer else { return false }
    guard statedChildren.isEmpty else { return statedChildren.contains { $0 == member.key } }
    return member.role.childrenRank > 0
  }

  func isRecord(_ value: Value) -> Bool {
    guard value.kind == .object else { return false }
    if holdsOnlyRecords { return true }
    if value.count == 1, statedName == nil, statedChildren.isEmpty,
      value.document.namedByKey.contains(value.index)
    {
      return false
    }
    var texts: Int = 0
    var lists: Int = 0
    var children: Value? = nil
    for member in value.items {
      // Among names as keys, one may end in "name" by chance.
      let isSure = value.key == nil || statedName != nil || member.role.nameRank > 2
      if (isName(member) && isSure) || isID(member) { return true }
      if !member.isContainer { texts += 1 } else if member.key != inner { lists += 1 }
      if value.key == nil, member.role.isPath, member.hasFieldKey, member.first?.isText == true {
        return true
      }
      if isChildren(member) { children = member }
    }
    // In a list, only a lone member such as `{"Home": "index.md"}` is a name with its value.
    if value.key == nil, texts > 0, let first = value.first,
      value.count > 1 || first.role.idRank > 0 || first.role.isPath
        || (first.hasFieldKey && first.keyText.allSatisfy(\.isLetter))
    {
      return true
    }
    if value[inner]?.kind == .object { return true }
    // "Kids" and "Items" may be names too.
    guard let list = children else { return false }
    return !statedChildren.isEmpty || (lists == 1 && (texts > 0 || list.hasFieldKey))
      || (value.key == nil && list.role.childrenRank > 1)
  }

  /// The children under a children key, whose value may be one child, or wrap its list as `{"edges": […]}` does.
  func children(in list: Value) -> [Value] {
    guard list.kind == .object else { return list.allItems }
    if list.count == 1, let only = list.first, only.hasFieldKey, listsRecords(only) {
      return Array(only.items)
    }
    return isRecord(list) ? [list] : Array(list.items)
  }

  /// Whether it is a list with a record among its first items.
  func listsRecords(_ value: Value) -> Bool {
    value.kind == .array && value.items.prefix(20).contains { $0.kind == .object }
  }
}
