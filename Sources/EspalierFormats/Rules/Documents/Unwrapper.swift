import Espalier

/// Finds the top nodes in a document, which may be wrapped as in `{"code": 0, "data": […]}`.
struct Unwrapper {
  let shape: RecordShape
  /// What it has passed through and passed over, for people to verify.
  private(set) var notes: [String] = []
  /// The members that it has passed through.
  private(set) var path: [String] = []

  init(shape: RecordShape) {
    self.shape = shape
  }

  /// The values that stand for the top nodes. Those from an object have their keys.
  mutating func topValues(in start: Value, at stated: String?) throws -> [Value] {
    let isWhole = stated == "."
    path = isWhole ? [] : stated.map { [$0] } ?? []
    var value = try path.first.map { try member($0, of: start) } ?? start
    while !isWhole, value.kind == .object, path.count < 8, let inside = try content(of: value) {
      let rivals = value.items.filter {
        $0.index != inside.index && $0.kind == .array && !$0.role.isAside && holdsNamedRecords($0)
      }
      guard rivals.isEmpty else { throw unsure(among: [inside] + rivals) }
      value = inside
      path.append(inside.keyText.text)
    }
    if !path.isEmpty { notes.append("at \(quoted(path.joined(separator: ".")))") }
    guard value.isContainer else {
      throw EspalierError(.invalidInput, "this is a single value, not a list of nodes")
    }
    if value.kind == .array { return value.allItems }
    if shape.isRecord(value) && isNode(value) { return [value.unkeyed] }
    let records = value.items.filter(shape.isRecord)
    guard records.count > 1, value.items.count(where: \.isContainer) == records.count else {
      return Array(value.items)
    }
    if value.count > records.count {
      notes.append("\(counted(value.count - records.count, "value")) beside the top nodes skipped")
    }
    return records
  }

  private func member(_ path: String, of start: Value) throws -> Value {
    func step(_ name: some StringProtocol, from value: Value) -> Value? {
      if value.kind == .array {
        return Int(name).flatMap { n in n < 0 ? nil : value.items.dropFirst(n).first { _ in true } }
      }
      return value[value.document.key(named: String(name))]
    }
    if let whole = step(path, from: start) { return whole }
    return try path.split(separator: ".").reduce(start) { value, name in
      guard let next = step(name, from: value) else {
        throw EspalierError(
          .invalidInput,
          "there is no member \(quoted(name)); \(Self.list(Array(value.items.prefix(20))))")
      }
      return next
    }
  }

  /// The member that an object wraps, or nil if the object is a node, or its members are.
  private func content(of object: Value) throws -> Value? {
    if shape.isRecord(object), isNode(object) { return nil }
    let containers = object.items.filter(\.isContainer)
    let scalars = object.items.filter { !$0.isContainer && $0.kind != .null }
    let substance = containers.filter { member in
      !(member.role.isAside && member.hasFieldKey)
        || (member.kind == .array && member.items.prefix(20).contains(where: isLinked))
    }
    let wrappers = substance.filter { $0.role.isWrapper && $0.hasFieldKey }
    if substance.count == 1, let only = substance.first {
      let isBesideAsides =
        object.count > 1
        && scalars.allSatisfy { $0.role.isAside || $0.role.idRank + $0.role.nameRank > 1 }
        && (!scalars.isEmpty || containers.count > 1)
      let isList =
        (shape.isChildren(only) || only.kind == .array && only.first.map(shape.isRecord) == true)
        && only.hasFieldKey
      let leadsOn =
        only.hasFieldKey
        && only.items.contains { $0.hasFieldKey && $0.role.isWrapper && shape.listsRecords($0) }
      return !wrappers.isEmpty || leadsOn || isBesideAsides || isList || holdsNamedRecords(only)
        ? only : nil
    }
    let holders = substance.filter(holdsNamedRecords)
    let trees = holders.filter {
      $0.kind == .array ? $0.items.prefix(100).contains(where: isLinked) : isLinked($0)
    }
    if trees.count == 1, substance.allSatisfy(\.hasFieldKey), !substance.allSatisfy(shape.isRecord)
    {
      return trees[0]
    }
    let areAlike = substance.allSatisfy { $0.kind == substance.first?.kind }
    if areAlike, substance.first?.kind == .object, wrappers.count != 1 || holders.count > 1 {
      return nil
    }
    if holders.isEmpty { return wrappers.count == 1 && !scalars.isEmpty ? wrappers[0] : nil }
    // Groups of records under their names, unless the records say themselves where they belong.
    let hasParents = trees.contains { $0.first?.items.contains { $0.role.isParent } == true }
    let areGroups = substance.allSatisfy {
      $0.count == 0 || holdsNamedRecords($0) || !shape.listsRecords($0)
    }
    if scalars.isEmpty, wrappers.isEmpty, !hasParents, areGroups, areAlike || trees.isEmpty {
      return nil
    }
    if trees.count == 1 { return trees[0] }
    if holders.count == 1, areGroups { return holders[0] }
    throw unsure(
      among: trees + holders.filter { holder in !trees.contains { $0.index == holder.index } })
  }

  private func unsure(among members: [Value]) -> EspalierError {
    let places = members.prefix(8).map { (path + [$0.keyText.text]).joined(separator: ".") }
    return EspalierError.question(
      "cannot tell which member holds the nodes (\(Self.list(members)))",
      [.choose(.wrapperKey, among: places + (path.isEmpty ? ["."] : []))])
  }

  /// Whether a record is the one top node. One with a name is, unless that is the title of a list of its own.
  private func isNode(_ record: Value) -> Bool {
    let members = shape.members(of: record)
    let lists = members.filter(shape.listsRecords)
    let id = members.first(where: shape.isID)
    let wrapsRows = lists.contains { list in
      guard let row = list.first else { return false }
      let isRows =
        row.items.contains { $0.role.isParent }
        || list.items.prefix(100).contains { $0.items.contains { $0.role.isParent } }
      return (isRows && row[id?.key] == nil)
        || (list.role.isWrapper && !shape.isChildren(list) && row[list.key] == nil)
    }
    let wrapsKeys =
      id == nil && !members.contains(where: shape.isChildren)
      && members.contains { $0.kind == .object && $0.role.isWrapper && $0.first?.kind == .object }
    if members.contains(where: shape.isName) { return !wrapsRows && !wrapsKeys }
    let children = members.filter(shape.isChildren).compactMap(\.first)
    return !wrapsRows && id != nil
      && (lists.isEmpty
        || children.contains { $0[id?.key] != nil && !$0.items.contains(where: shape.isName) })
  }

  private func holdsNamedRecords(_ value: Value) -> Bool {
    func isNamed(_ record: Value) -> Bool {
      record.kind == .object
        && shape.members(of: record).contains {
          shape.isName($0) || ($0.isText && $0.role.idRank > 0)
        }
    }
    if value.kind == .array { return value.items.prefix(20).contains(where: isNamed) }
    return (shape.isRecord(value) && isNamed(value))
      || (value.hasFieldKey
        && value.items.prefix(20).contains { shape.isRecord($0) && isLinked($0) })
  }

  private func isLinked(_ record: Value) -> Bool {
    record.items.contains { shape.isChildren($0) || $0.role.isParent }
  }

  private static func list(_ members: [Value]) -> String {
    "the members are " + members.prefix(20).map { quoted($0.keyText.text) }.joined(separator: ", ")
  }
}
