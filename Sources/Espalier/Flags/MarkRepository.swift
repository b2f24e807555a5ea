import EspalierSQLite

struct MarkRepository {
  typealias Stored = (value: MarkValue, sequence: Int64)

  /// How many marks are looked up before any of them is written.
  private static let stretch: Int = 32 * BatchStatement.size

  private static let insert: BatchStatement = BatchStatement(row: "(?1, ?2, ?, ?, ?, ?)") {
    "INSERT OR FAIL INTO mark (profile, flag, node, reach, value, sequence) VALUES \($0)"
  }
  private static let lookup: BatchStatement = BatchStatement(row: "(?1, ?2, ?, ?)") {
    """
    SELECT node, reach, value, sequence FROM (VALUES \($0)) CROSS JOIN mark
    ON profile = column1 AND flag = column2 AND node = column3 AND reach = column4
    """
  }

  let connection: Connection

  func find(_ key: MarkKey) throws -> Stored? {
    try connection.first(
      "SELECT value, sequence FROM mark WHERE profile = ? AND flag = ? AND node = ? AND reach = ?",
      key.set.profile, key.set.flag, key.node, key.reach
    ) { ($0.mark(0), $0.int64(1)) }
  }

  /// The ids that any user has marked in a tree, and that none of its nodes has.
  func idsWithoutNodes(tree: Int64) throws -> [NodeID] {
    try connection.all(
      """
      SELECT DISTINCT mark.node FROM profile CROSS JOIN mark ON mark.profile = profile.key
      WHERE tree = ?1 AND NOT EXISTS (SELECT 1 FROM node WHERE id = mark.node AND tree = ?1)
      """, tree
    ) { NodeID($0.string(0)) }
  }

  /// Keeps the newer of each mark and the one that is there, and logs it.
  ///
  /// - Parameter didMerge: Is given the index of each mark that is kept, its entry, and whether it is new.
  func merge(
    _ marks: [(key: MarkKey, value: MarkValue)], into log: inout ChangeLog,
    didMerge: (_ index: Int, _ sequence: Int64, _ isNew: Bool) -> Void = { _, _, _ in }
  ) throws {
    var rest = marks[...]
    while let set = rest.first?.key.set {
      let stretch = rest.prefix(Self.stretch).prefix { $0.key.set == set }
      rest = rest.dropFirst(stretch.count)
      var stored = try find(stretch, in: set)
      var added: [(MarkKey, Stored)] = []
      var changed: [(MarkKey, Stored)] = []
      for (index, (key, value)) in zip(stretch.indices, stretch) {
        let old = stored[key]
        if let old, value <= old.value {
          if value == old.value { didMerge(index, old.sequence, false) }
          continue
        }
        let new = (value: value, sequence: try log.append(key, replacing: old?.sequence))
        stored[key] = new
        if old == nil { added.append((key, new)) } else { changed.append((key, new)) }
        didMerge(index, new.sequence, true)
      }
      try insert(added, in: set)
      for (key, mark) in changed { try update(key, to: mark) }
    }
  }

  /// Removes a set's marks whose stamps are in a range, with their entries in the log. Defaults
  /// have the stamp 0. Returns whether there were any.
  @discardableResult
  func removeAll(of profile: Profile, flag: Flag, stamped stamps: ClosedRange<Int64>) throws -> Bool
  {
    let marks: SQL = "mark WHERE profile = ? AND flag = ? AND value >> 1 BETWEEN ? AND ?"
    let sequences = try connection.all(
      "SELECT sequence FROM \(marks)", profile.key, flag, stamps.lowerBound, stamps.upperBound
    ) { $0.int64(0) }
    guard !sequences.isEmpty else { return false }
    try ChangeLog.remove(sequences.sorted(), of: profile.user, on: connection)
    try connection.execute(
      "DELETE FROM \(marks)", profile.key, flag, stamps.lowerBound, stamps.upperBound)
    return true
  }

  /// Removes a profile's marks other than defaults, up to a stamp and an entry of the log. Returns whether there were any.
  @discardableResult
  func removeLogged(of profile: Profile, upToStamp stamp: Int64 = .max, sequence: Int64 = .max)
    throws -> Bool
  {
    let sequences = try connection.all(
      "DELETE FROM mark WHERE profile = ? AND value >> 1 <= ? AND sequence <= ? RETURNING sequence",
      profile.key, stamp, sequence
    ) { $0.int64(0) }
    try ChangeLog.remove(sequences.sorted(), of: profile.user, on: connection)
    try connection.execute("DELETE FROM collected WHERE profile = ?", profile.key)
    return !sequences.isEmpty
  }

  /// Adds a mark that is on by default, unless that mark is there already.
  func addDefault(_ key: MarkKey) throws {
    try connection.execute(
      "INSERT OR IGNORE INTO mark (profile, flag, node, reach, value, sequence) VALUES (?, ?, ?, ?, ?, NULL)",
      key.set.profile, key.set.flag, key.node, key.reach, MarkValue.onByDefault)
  }

  func defaults(of profile: Profile) throws -> [MarkKey] {
    try connection.all(
      "SELECT flag, node, reach FROM mark WHERE profile = ? AND sequence IS NULL", profile.key
    ) { MarkKey(set: profile.set($0.flag(0)), node: NodeID($0.string(1)), reach: $0.reach(2)) }
  }

  func remove(_ key: MarkKey) throws {
    try connection.execute(
      "DELETE FROM mark WHERE profile = ? AND flag = ? AND node = ? AND reach = ?",
      key.set.profile, key.set.flag, key.node, key.reach)
  }

  /// Removes a user's marks on an id that no node has, with their entries in the change log.
  func removeAll(on id: NodeID, of profile: Profile) throws {
    let sequences = try connection.all(
      "DELETE FROM mark WHERE profile = ? AND flag IN (0, 1) AND node = ? RETURNING sequence",
      profile.key, id
    ) { $0.int64(0) }
    try ChangeLog.remove(sequences.sorted(), of: profile.user, on: connection)
  }

  /// Every user's marks on one id.
  func marks(on id: NodeID, tree: Int64) throws -> [MarkSet: MarkPair] {
    var marks: [MarkSet: MarkPair] = [:]
    try connection.each(
      """
      SELECT mark.profile, mark.flag, mark.reach, mark.value FROM profile
      CROSS JOIN mark ON mark.profile = profile.key AND mark.flag IN (0, 1) AND mark.node = ?
      WHERE profile.tree = ?
      """, id, tree
    ) {
      marks[MarkSet(profile: $0.int64(0), flag: $0.flag(1)), default: MarkPair()].merge(
        $0.mark(3), reach: $0.reach(2))
    }
    return marks
  }

  /// The marks whose nodes are in the tree today, by node key.
  func marks(in set: MarkSet, tree: Int64, keysAfter lastKey: Int64 = 0) throws -> [Int64: MarkPair]
  {
    var marks: [Int64: MarkPair] = [:]
    try connection.each(
      """
      SELECT node.key, mark.reach, mark.value FROM mark
      CROSS JOIN node ON node.tree = ? AND node.id = mark.node
      WHERE mark.profile = ? AND mark.flag = ? AND +node.key > ?
      """, tree, set.profile, set.flag, lastKey
    ) { marks[$0.int64(0), default: MarkPair()].merge($0.mark(2), reach: $0.reach(1)) }
    return marks
  }

  /// The ids with a backslash and no node, whose marks are on and are newer than the tree-wide one.
  func waitingNamesakes(in set: MarkSet, tree: Int64) throws -> [NodeID] {
    let whole = try find(MarkKey(set: set, node: .anchor, reach: .below))?.value ?? .absent
    return try connection.all(
      """
      SELECT node, value FROM mark WHERE profile = ? AND flag = ? AND instr(node, char(92))
        AND NOT EXISTS (SELECT 1 FROM node WHERE tree = ? AND id = mark.node)
      """, set.profile, set.flag, tree
    ) { (id: NodeID($0.string(0)), value: $0.mark(1)) }
    .filter { $0.value > whole && $0.value.isOn && !whole.isOn }.map(\.id)
  }

  private func find(_ marks: ArraySlice<(key: MarkKey, value: MarkValue)>, in set: MarkSet) throws
    -> [MarkKey: Stored]
  {
    var stored: [MarkKey: Stored] = Dictionary(minimumCapacity: marks.count)
    try Self.lookup.run(over: marks.indices, on: connection, sharing: set.columns) { index, row in
      row.append(nodeAndReachOf: marks[index].key)
    } body: {
      stored[MarkKey(set: set, node: NodeID($0.string(0)), reach: $0.reach(1))] = (
        $0.mark(2), $0.int64(3)
      )
    }
    return stored
  }

  private func insert(_ marks: [(MarkKey, Stored)], in set: MarkSet) throws {
    try Self.insert.run(over: marks.indices, on: connection, sharing: set.columns) { index, row in
      let (key, mark) = marks[index]
      row.append(nodeAndReachOf: key)
      row.append(mark.value.rawValue)
      row.append(mark.sequence)
    }
  }

  private func update(_ key: MarkKey, to mark: Stored) throws {
    try connection.execute(
      "UPDATE mark SET value = ?, sequence = ? WHERE profile = ? AND flag = ? AND node = ? AND reach = ?",
      mark.value, mark.sequence, key.set.profile, key.set.flag, key.node, key.reach)
  }
}

extension RepositoryProvider {
  var marks: MarkRepository { MarkRepository(connection: connection) }
}
