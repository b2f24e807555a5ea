import Espalier
import EspalierSQLite

/// Syncing marks between two copies of the store.
enum SyncMeasures {
  private static let manyMarks: Int = 100_000
  /// Makes the baseline's table anew.
  private static let emptyTable: String = """
    PRAGMA journal_mode = WAL; PRAGMA cache_size = -8192; DROP TABLE IF EXISTS flag;
    CREATE TABLE flag (node TEXT, value INTEGER); CREATE INDEX by_node ON flag (node)
    """

  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    let findings = try measure(subject)
    return [findings.first, findings.oneToggle, findings.idle]
  }

  /// Times a first sync of 100,000 marks, and then syncs of one toggle and of nothing.
  ///
  /// The marks are made in one call, which logs them in the order of their ids. Marks that were made
  /// one at a time lie in no such order, and sync more slowly.
  static func measure(_ subject: Subject) throws -> (
    first: Finding, oneToggle: Finding, idle: Finding
  ) {
    let copy = try subject.scratchPath("peer.db")
    try Shell.run(["sqlite3", subject.storePath, ".backup '\(copy)'"])
    let local = try Store(path: subject.storePath)
    let peer = try Store(path: copy)
    let nodes = try subject.distinctSample(manyMarks, where: "1")
    func mark(_ count: Int, as user: String) throws {
      let outline = try local.user(named: user).tree().outline()
      try outline.updateSettings { $0.selection = .multiple }
      try outline.select(Array(nodes.prefix(count)))
    }
    func sync(_ user: String, expecting marks: Int) throws {
      guard try local.user(named: user).sync(with: peer).sent == marks else {
        throw BenchmarkError("a sync did not send \(marks) marks")
      }
    }
    let table = try Connection(
      path: subject.scratchPath("rows.db"), mode: .create, busyTimeout: .zero)
    let first = try Timing.race(
      rounds: 3,
      Timing.Contender(
        prepare: { try mark(manyMarks, as: "many \($0)") },
        work: { try sync("many \($0)", expecting: manyMarks) }),
      Timing.Contender(
        prepare: { _ in try table.execute(script: emptyTable) },
        work: { _ in try insertRows(for: nodes, into: table) }))
    try mark(10, as: "few")
    try sync("few", expecting: 10)
    let branches = try subject.sample(500, where: "children > 0")
    func afterToggle(_ user: String) throws -> Timing.Contender {
      let outline = try local.user(named: user).tree().outline()
      return Timing.Contender(
        repeats: 100, prepare: { try outline.toggle(branches[$0]) },
        work: { _ in try sync(user, expecting: 1) })
    }
    func idle(_ user: String) -> Timing.Contender {
      Timing.Contender(repeats: 500) { _ in try sync(user, expecting: 0) }
    }
    let later = try Timing.race(
      rounds: 5, afterToggle("many 0"), afterToggle("few"), idle("many 0"), idle("few"))
    return (
      first: Finding(
        "First sync of 100,000 marks / inserting 100,000 indexed rows", first[0],
        atMost: subject.isReal ? 8 : 20,
        times: first[1]),
      oneToggle: Finding(
        "Sync of one toggle, with 100,000 marks held / with 10", later[0], atMost: 2,
        times: later[1]),
      idle: Finding(
        "Idle sync, with 100,000 marks held / with 10", later[2], atMost: 2, times: later[3])
    )
  }

  /// Inserts a row for each node in one transaction, as the baseline of a first sync.
  private static func insertRows(for nodes: [NodeID], into connection: Connection) throws {
    try connection.write {
      for (value, node) in nodes.enumerated() {
        try connection.execute("INSERT INTO flag (node, value) VALUES (?, ?)", node, value)
      }
    }
  }
}
