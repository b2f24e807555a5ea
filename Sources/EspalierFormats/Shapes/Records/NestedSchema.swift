import Espalier

/// Which keys of nested records hold their names, ids and children.
struct NestedSchema {
  /// The keys of the names, best first. A record goes by the first that it has.
  private(set) var names: [Document.Key] = []
  private(set) var id: Document.Key?
  /// A key whose values would tell the records apart on any device, if the id is another.
  private(set) var lastingID: Document.Key?
  private(set) var children: [Document.Key] = []
  /// Whether the plain values in an object whose keys are names describe it, or are its leaves.
  private(set) var scalarsAreData: Bool = false
  private(set) var recordCount: Int = 0
  /// Some of the records that have no name.
  private(set) var nameless: [Value] = []
  /// A key with lists of words, which may be children or may describe their record.
  private(set) var possibleChildren: Document.Key?
  private(set) var lacksNames: Bool = false
  private(set) var isNested: Bool = false
  /// Whether a key that would be a node's name is a usual word for a field, as `children` and `url` are, or recurs.
  private(set) var hasFieldsAsNames: Bool = false
  /// The keys in lower case that lead on from most of the branches above them, as a key for children does.
  private(set) var recurringKeys: [Document.Key] = []

  let shape: RecordShape
  let document: LabelledDocument
  private(set) var records: [Value] = []
  /// For each key of the records, in how many it has text, and whether it ever holds named records.
  private(set) var keys: [Document.Key: (texts: Int, listsNodes: Bool)] = [:]
  private var scalarKeys: [Document.Key: Int] = [:]
  /// For the levels without a usual name, the one key that has words: `state`, and then `city`.
  var levelNames: [Document.Key] = []
  private var branchCountAbove: Int = 0
  private var listKeysAbove: Set<Document.Key> = []
  private var levelsByKey: [Document.Key: Int] = [:]

  init(top: [Value], shape: RecordShape, document: LabelledDocument, options: SourceReader) throws {
    self.shape = shape
    self.document = document
    children = shape.statedChildren
    var level = top.filter(\.isContainer)
    while !level.isEmpty { level = try survey(level) }
    recordCount = records.count
    let scalars = scalarKeys.values.reduce(0, +)
    let commonest = scalarKeys.values.max() ?? 0
    scalarsAreData =
      scalarKeys.filter {
        $1 > 1 && $1 * 4 >= commonest
          && document.keys[$0].first?.asciiLowercased == document.keys[$0].first
      }.values.reduce(0, +) * 5 >= scalars * 4 && scalars > 0
    id = options.ignoresIDs ? nil : shape.statedID ?? chooseID()
    if shape.statedID == nil { lastingID = chooseLastingID() }
    names = try chooseNames()
    let areAllNamed = names.contains { keys[$0]?.texts == records.count }
    let unnamed =
      areAllNamed
      ? []
      : records.filter { record in
        record.key == nil && record.count > 0
          && !shape.hasMember(record) { member in
            member.isText && names.contains { $0 == member.key }
          }
      }
    nameless = Array(unnamed.prefix(20))
    let hasObjectNames = nameless.contains {
      $0.items.contains { $0.kind == .object && $0.role.nameRank > 2 }
    }
    // A few may be separators or a report, and ids may serve.
    lacksNames =
      hasObjectNames
      || (id == nil && (unnamed.count == records.count || unnamed.count > 1)
        && unnamed.count * 5 > records.count)
    records = []
  }

  /// The records' keys that play no other part, and so hold data.
  var dataKeys: [Document.Key] {
    keys.keys.sorted().filter { key in
      let role = document.role(of: key)
      return key != names.first && !levelNames.contains(key) && key != id && !children.contains(key)
        && !role.isExpanded && !role.isSelected
    }
  }

  var summary: String {
    func role(_ role: String, _ keys: [Document.Key]) -> String? {
      keys.isEmpty ? nil : "\(role) " + keys.prefix(6).map(title).joined(separator: " ")
    }
    guard recordCount > 0 else {
      return "names as keys" + (scalarsAreData ? ", plain values as data" : "")
    }
    let parts = [
      role("id", id.map { [$0] } ?? []), role("name", names), role("children", children),
      TableLayout.summary(ofData: texts(of: dataKeys)),
      role("what could be children in", listsInData),
      lastingID.map {
        "ids that may last longer from device to device in \(title($0))"
      },
    ]
    return parts.compactMap { $0 }.joined(separator: ", ")
  }

  /// The other readings that the summary hints at.
  var remedies: [Remedy] {
    guard recordCount > 0 else { return [] }
    return (listsInData.isEmpty ? [] : [.choose(.childrenKeys, among: texts(of: listsInData))])
      + (lastingID.map { [.set(.idColumn, to: texts(of: [$0]))] } ?? [])
  }

  /// The keys that hold named records, and are not taken for children.
  var listsInData: [Document.Key] { dataKeys.filter { keys[$0]?.listsNodes == true } }

  func texts(of keys: [Document.Key]) -> [String] { keys.map { document.keys[$0].text } }

  /// Takes in the containers of one level, and returns those of the next.
  private mutating func survey(_ level: [Value]) throws -> [Value] {
    let start = records.count
    var next: [Value] = []

    for value in level {
      if shape.isRecord(value) {
        records.append(value)
        continue
      }
      isNested = isNested || value.key != nil || value.kind == .object
      for item in value.items {
        if item.role.childrenRank + item.role.idRank + item.role.nameRank > 1 || item.role.isWrapper
          || item.role.childrenRank > 0,
          item.hasFieldKey, item.isContainer || item.role.nameRank > 2
        {
          hasFieldsAsNames = true
        }
        if item.isContainer {
          next.append(item)
        } else if let key = item.key, item.kind != .null {
          scalarKeys[key, default: 0] += 1
        }
      }
    }
    findRecurringKey(among: next.filter { $0.key != nil })
    var lists: [Value] = []
    // The first keys are in most records, and a dictionary would take half of the time.
    var firstTexts = [Int?](repeating: nil, count: 32)
    for record in records[start...] {
      shape.forEachMember(of: record) { member in
        guard let key = member.key else { return }
        if key < firstTexts.count {
          firstTexts[key] = (firstTexts[key] ?? 0) + (member.isText ? 1 : 0)
        } else {
          keys[key, default: (0, false)].texts += member.isText ? 1 : 0
        }
        if member.isContainer { lists.append(member) }
      }
    }
    for case (let key, let texts?) in firstTexts.enumerated() {
      keys[key, default: (0, false)].texts += texts
    }
    findLevelName(in: records[start...].prefix(200))
    if shape.statedChildren.isEmpty { try chooseChildren(among: lists, of: records[start...]) }
    for list in lists where children.contains(where: { $0 == list.key }) {
      guard list.count > 0 || list.kind == .object else { continue }
      isNested = isNested || list.count > 0

      next += shape.children(in: list).filter(\.isContainer)
    }
    return next
  }

  private mutating func findRecurringKey(among branches: [Value]) {
    guard !branches.isEmpty else { return }
    defer { branchCountAbove = branches.count }
    let fields = branches.filter { $0.hasFieldKey && $0.keyText.first?.isLetter == true }
    let uses = Dictionary(grouping: fields.compactMap(\.key)) { $0 }.mapValues(\.count)
    guard let (key, count) = uses.max(by: { ($0.value, $1.key) < ($1.value, $0.key) }),
      count > 2, count * 2 > branchCountAbove
    else { return }
    hasFieldsAsNames = true
    if !recurringKeys.contains(key), recurringKeys.count < 64 { recurringKeys.append(key) }
  }

  private mutating func chooseChildren(among lists: [Value], of level: ArraySlice<Value>) throws {
    var known: Set<Document.Key> = []
    var ofRecords: Set<Document.Key> = []
    var ofText: Set<Document.Key> = []
    var listKeys: Set<Document.Key> = []
    var last: Value? = nil

    for list in lists {
      // Only an array's items could tell more than its key has.
      guard let key = list.key, list.kind == .array || key != last?.key || last?.kind == .array
      else { continue }
      last = list
      listKeys.insert(key)

      let listsNodes =
        list.kind == .array
        && list.first.map { shape.hasMember($0) { shape.isName($0) || shape.isID($0) } }
          == true
      if listsNodes { keys[key]?.listsNodes = true }
      if children.contains(key) || list.role.childrenRank > 1
        || (list.role.childrenRank == 1 && listsNodes)
      {
        known.insert(key)
      } else if list.kind == .array, !list.role.isAttributeList {
        if listsNodes || (list.first.map(shape.isRecord) == true && !levelNames.isEmpty) {
          ofRecords.insert(key)
        }
        if list.first?.kind == .string { ofText.insert(key) }
      }
    }
    // Where each level has a key of its own, as with states and their cities, each must be found.
    // A key that a higher level has too describes its records.
    let areNew = !ofRecords.isEmpty && ofRecords.isDisjoint(with: listKeysAbove)
    defer { listKeysAbove.formUnion(listKeys) }
    let isSettled = children.contains { key in
      let isGeneral = FieldName(document.keys[key].text).key.contains("child") || !areNew
      return document.role(of: key).childrenRank > 1 && isGeneral
        || levelsByKey[key, default: 0] > 1
    }
    if known.isEmpty, !isSettled {
      known = ofRecords.isEmpty ? ofText : ofRecords
      let isBare = !keys.contains { key, use in
        use.texts > 0 && document.role(of: key).nameRank + document.role(of: key).idRank == 0
          && !levelNames.contains(key)
      }
      let isUsual = known.allSatisfy { document.role(of: $0).childrenRank > 0 }
      let isPlainTable = children.isEmpty && ofRecords.isEmpty && !isUsual && !isBare
      if isPlainTable {
        possibleChildren = known.min()
        return
      }
      // Branches of one level may each have a key of their own.
      let areAlternatives =
        !ofRecords.isEmpty
        && level.allSatisfy { record in
          shape.members(of: record).count { $0.count > 0 && $0.key.map(known.contains) == true }
            <= 1
        }
      guard known.count <= 1 || areAlternatives,
        known.isEmpty || !ofRecords.isEmpty || isBare || isUsual
      else {
        throw unsureOfChildren(Array(known.sorted().prefix(6)))
      }
    }
    for key in known.sorted().prefix(64 - children.count) {
      if !children.contains(key) { children.append(key) }
      levelsByKey[key, default: 0] += 1
    }
  }

  /// Asks whether the lists under some keys are children: none of them, one, or all.
  func unsureOfChildren(_ lists: [Document.Key]) -> EspalierError {
    let more = [children + lists] + lists.map { children + [$0] }
    let answers = children.isEmpty ? more + [[]] : [children] + more
    return EspalierError.question(
      "cannot tell whether the lists under \(lists.map(title).joined(separator: " and ")) are children",
      answers.map { $0.isEmpty ? .set(.isFlat) : .set(.childrenKeys, to: texts(of: $0)) })
  }

  func title(_ key: Document.Key) -> String {
    quoted(document.keys[key].text)
  }
}
