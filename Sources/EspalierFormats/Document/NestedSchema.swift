import Espalier

/// Which keys of nested records hold their names, ids and children.
struct NestedSchema {
  /// The best first. A record goes by the first that it has.
  private(set) var names: [Document.Key] = []
  private(set) var id: Document.Key?
  private(set) var children: [Document.Key] = []
  /// Whether the plain values in an object whose keys are names describe it, or are its leaves.
  private(set) var scalarsAreData: Bool = false
  private(set) var recordCount: Int = 0
  /// Whether any node has children.
  private(set) var isNested: Bool = false

  private let shape: RecordShape
  private let document: Document
  private var records: [Value] = []
  /// For each key of the records, in how many it has text, and whether it ever holds named records.
  private var keys: [Document.Key: (texts: Int, listsNodes: Bool)] = [:]
  private var scalarKeys: [Document.Key: Int] = [:]
  private var levelsByKey: [Document.Key: Int] = [:]

  init(top: [Value], shape: RecordShape, document: Document, options: SourceReader) throws {
    self.shape = shape
    self.document = document
    children = shape.statedChildren
    var level: [Value] = top.filter(\.isContainer)
    while !level.isEmpty { level = try survey(level) }
    recordCount = records.count
    let scalars: Int = scalarKeys.values.reduce(0, +)
    let commonest: Int = scalarKeys.values.max() ?? 0
    scalarsAreData =
      scalarKeys.values.filter { $0 > 1 && $0 * 4 >= commonest }.reduce(0, +) * 5 >= scalars * 4
      && scalars > 0
    id = options.ignoresIDs ? nil : shape.statedID ?? chooseID()
    names = try shape.statedName.map { [$0] } ?? chooseNames(areKeyed: top.first?.key != nil)
    records = []
  }

  /// The records' other keys.
  var dataKeys: [Document.Key] {
    keys.keys.sorted().filter { key in
      let role: KeyRole = document.role(of: key)
      return key != names.first && key != id && !children.contains(key) && !role.isExpanded
        && !role.isSelected
    }
  }

  var summary: String {
    func role(_ role: String, _ keys: [Document.Key]) -> String? {
      keys.isEmpty ? nil : "\(role) " + keys.prefix(6).map(title).joined(separator: " ")
    }
    guard recordCount > 0 else {
      return "names as keys" + (scalarsAreData ? ", plain values as data" : "")
    }
    let lists: [Document.Key] = dataKeys.filter { keys[$0]?.listsNodes == true }
    let parts: [String?] = [
      role("id", id.map { [$0] } ?? []), role("name", names), role("children", children),
      TableLayout.summary(ofData: dataKeys.map { document.keys[$0].text }),
      role("--children would make nodes of", lists),
    ]
    return parts.compactMap { $0 }.joined(separator: ", ")
  }

  /// Takes in the containers of one level, and returns those of the next.
  private mutating func survey(_ level: [Value]) throws -> [Value] {
    let start: Int = records.count
    var next: [Value] = []
    for value in level {
      if shape.isRecord(value) {
        records.append(value)
        continue
      }
      isNested = isNested || value.key != nil || value.kind == .object
      for item in value.items {
        if item.isContainer {
          next.append(item)
        } else if let key: Document.Key = item.key, item.kind != .null {
          scalarKeys[key, default: 0] += 1
        }
      }
    }
    var lists: [Value] = []
    for record in records[start...] {
      shape.forEachMember(of: record) { member in
        guard let key: Document.Key = member.key else { return }
        keys[key, default: (0, false)].texts += member.isText ? 1 : 0
        if member.isContainer { lists.append(member) }
      }
    }
    if shape.statedChildren.isEmpty { try chooseChildren(among: lists) }
    for list in lists where children.contains(where: { $0 == list.key }) {
      isNested = isNested || list.count > 0
      next += shape.isRecord(list) ? [list] : list.items.filter(\.isContainer)
    }
    return next
  }

  private mutating func chooseChildren(among lists: [Value]) throws {
    var (known, ofRecords, ofText): (Set<Document.Key>, Set<Document.Key>, Set<Document.Key>) = (
      [], [], []
    )
    for list in lists {
      guard let key: Document.Key = list.key else { continue }
      let listsNodes: Bool =
        list.kind == .array
        && list.first.map { shape.members(of: $0).contains { shape.isName($0) || shape.isID($0) } }
          == true
      if listsNodes { keys[key]?.listsNodes = true }
      if children.contains(key) || list.role.childrenRank > 1
        || (list.role.childrenRank == 1 && listsNodes)
      {
        known.insert(key)
      } else if list.kind == .array, !list.role.isAttributeList {
        if listsNodes { ofRecords.insert(key) }
        if list.first?.kind == .string { ofText.insert(key) }
      }
    }
    // Where each level has a key of its own, as with states and their cities, each must be found.
    let isSettled: Bool = children.contains {
      document.role(of: $0).childrenRank > 1 || levelsByKey[$0, default: 0] > 1
    }
    if known.isEmpty, !isSettled {
      known = ofRecords.isEmpty ? ofText : ofRecords
      let isBare: Bool =
        keys.count {
          document.role(of: $0.key).nameRank + document.role(of: $0.key).idRank == 0
            && $0.value.texts > 0
        } == 0
      let isUsual: Bool = known.allSatisfy { document.role(of: $0).childrenRank > 0 }
      let isPlainTable: Bool = children.isEmpty && ofRecords.isEmpty && !isUsual && !isBare
      if isPlainTable { return }
      guard known.count <= 1, known.isEmpty || !ofRecords.isEmpty || isBare || isUsual else {
        throw EspalierError(
          .invalidInput,
          "cannot tell whether the lists under \(known.sorted().prefix(6).map(title).joined(separator: " and ")) are children; "
            + "name each key that holds children with --children, such as "
            + quoted(
              (children + known.sorted().prefix(1)).map { document.keys[$0].text }.joined(
                separator: ",")))
      }
    }
    for key in known.sorted().prefix(64 - children.count) {
      if !children.contains(key) { children.append(key) }
      levelsByKey[key, default: 0] += 1
    }
  }

  /// A key called `id` is the id whatever it holds. Another must tell all the records apart.
  private func chooseID() -> Document.Key? {
    let candidates: [Document.Key] = keys.keys.filter { key in
      let role: KeyRole = document.role(of: key)
      let texts: Int = keys[key]?.texts ?? 0
      let isOptionValue: Bool =
        document.keys[key].equals("value")
        && keys.keys.contains { document.keys[$0].equals("label") }
      return role.idRank > 2 ? texts > 0 : (role.isOwnID || isOptionValue) && texts == records.count
    }
    return candidates.sorted {
      (document.role(of: $0).idRank, $1) > (document.role(of: $1).idRank, $0)
    }
    .prefix(8).first { document.role(of: $0).idRank > 2 || isDistinct($0) }
  }

  private func isDistinct(_ key: Document.Key) -> Bool {
    let seen: Interner = Interner()
    return records.allSatisfy { record in
      shape.members(of: record).first { $0.key == key }.map {
        !$0.text.isEmpty && seen.intern($0.text).isNew
      } == true
    }
  }

  private func chooseNames(areKeyed: Bool) throws -> [Document.Key] {
    func rank(_ key: Document.Key) -> Int { document.role(of: key).nameRank }
    let texts: [Document.Key] = keys.filter { $0.value.texts > 0 }.keys.sorted {
      (rank($0), $1) > (rank($1), $0)
    }
    guard let best: Document.Key = texts.first else {
      guard areKeyed || records.allSatisfy({ $0.key != nil }) else { throw unsureOfName }
      return []
    }
    var missing: Int = records.count
    // Further names are for the records that lack the first.
    let names: [Document.Key] = Array(
      texts.prefix(16).prefix { key in
        defer { missing -= keys[key]?.texts ?? 0 }
        return missing > 0 && rank(key) >= max(1, min(2, rank(best)))
      })
    let isTitleOfPerson: Bool =
      document.keys[best].equals("title") && texts.contains { document.role(of: $0).isPersonalName }
    let rivals: Int = texts.filter { rank($0) == rank(best) }.reduce(0) {
      $0 + (keys[$1]?.texts ?? 0)
    }
    if !names.isEmpty, !isTitleOfPerson, rank(best) > 2 || rivals <= records.count { return names }
    if names.isEmpty, areKeyed { return [] }
    let others: [Document.Key] = texts.filter { $0 != id && keys[$0]?.texts == records.count }
      .filter { key in
        records.prefix(20).allSatisfy {
          shape.members(of: $0).first { $0.key == key }?.kind == .string
        }
      }
    if names.isEmpty, id == nil ? others.count == 1 : true { return id == nil ? others : [] }
    throw unsureOfName
  }

  private var unsureOfName: EspalierError {
    EspalierError(
      .invalidInput,
      "cannot tell which key holds the name; name it with --name, as KEY.INNER if it is in an object (the keys are "
        + keys.keys.sorted().prefix(30).map(title).joined(separator: ", ") + ")")
  }

  private func title(_ key: Document.Key) -> String {
    quoted(document.keys[key].text)
  }
}
