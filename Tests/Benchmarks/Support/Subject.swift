import Espalier
import EspalierSQLite
import Foundation

/// A tree under measurement: its source, and a store that holds it with everything open.
struct Subject {
  /// Names the user that a command acts as without `--user`.
  static let user: String = "default"

  /// Flattens the tree with the usual recursive query. It runs on Espalier's own table, whose integer
  /// keys in preorder suit it best, and with everything open it need not even read the flags.
  static let textbookWalk: SQL = """
    WITH RECURSIVE walk (level, position, key, id, name) AS (
      SELECT 0, position, key, id, name FROM node WHERE parent IS NULL
      UNION ALL
      SELECT level + 1, node.position, node.key, node.id, node.name
      FROM walk JOIN node ON node.parent = walk.key
      ORDER BY 1 DESC, 2
    )
    SELECT level, id, name FROM walk WHERE level > 0
    """

  private static let importName: String = "import.db"

  let source: String
  let folder: URL
  let espalier: String
  let storePath: String
  let statistics: Tree.Statistics
  /// Tells whether it is a real tree. The strictest needs are set for the NCBI Taxonomy.
  var isReal: Bool = false

  /// Locates the store that the last `importCommand` filled.
  var importPath: String { folder.appending(path: Self.importName).path }

  /// Imports the source into a new store, and opens every branch.
  init(source: String, folder: URL, espalier: String) throws {
    self.source = source
    self.folder = folder
    self.espalier = espalier
    storePath = folder.appending(path: "\(UUID()).db").path
    try Shell.run([espalier, "--db", storePath, "import", source])
    try Shell.run([espalier, "--db", storePath, "expand", "--all"])
    statistics = try Store(path: storePath).user(named: Self.user).tree().nodes.statistics()
  }

  /// Returns the words of an `espalier` command on the store.
  func command(_ words: String...) -> [String] {
    [espalier, "--db", storePath] + words
  }

  /// Empties `importPath`, and returns the command that imports a file there.
  func importCommand(for file: String) throws -> [String] {
    [espalier, "import", file, "--db", try scratchPath(Self.importName)]
  }

  /// Imports the source with the `sqlite3` shell, and indexes its ids and parents.
  func importInShell() throws {
    try Shell.run([
      "sqlite3", scratchPath("shell.db"), ".mode ascii", #".separator "\t" "\n""#,
      ".import '\(source)' node",
      "CREATE INDEX by_id ON node (id)", "CREATE INDEX by_parent ON node (parent)",
    ])
  }

  /// Visits the source's header, as row 0, and then its rows.
  func forEachRow(_ body: (_ number: Int, _ cells: [String]) throws -> Void) throws {
    let lines = try String(contentsOfFile: source, encoding: .utf8).utf8.split(separator: 0x0A)
    for (number, line) in lines.enumerated() {
      let cells = line.split(separator: 0x09, omittingEmptySubsequences: false).map {
        String(Substring($0))
      }
      guard cells.count >= 3 else {
        throw BenchmarkError("\(source) needs the columns id, parent and name")
      }
      try body(number, cells)
    }
  }

  /// Opens the store anew, and returns a user's tree.
  func tree(user: String = Subject.user) throws -> UserTree {
    try Store(path: storePath).user(named: user).tree()
  }

  /// Makes a small bushy tree beside this one, to compare it with.
  func bushyNeighbor(nodes: Int) throws -> Subject {
    try Subject(
      source: SyntheticTree.bushy.write(nodes: nodes - 1, in: folder), folder: folder,
      espalier: espalier)
  }

  /// Writes a scratch file, and returns its path.
  func write(_ text: String, to name: String) throws -> String {
    let path = try scratchPath(name)
    try text.write(toFile: path, atomically: false, encoding: .utf8)
    return path
  }

  /// Returns a path in the run's folder, after removing whatever was there.
  func scratchPath(_ name: String) throws -> String {
    let path = folder.appending(path: name).path
    if FileManager.default.fileExists(atPath: path) {
      try FileManager.default.removeItem(atPath: path)
    }
    return path
  }

  /// Returns scattered nodes that meet a condition on the `node` table. They may repeat.
  func sample(_ count: Int, where condition: SQL, seed: Int = 0) throws -> [NodeID] {
    let ids = try Connection(path: storePath, mode: .readWrite, busyTimeout: .seconds(1))
      .all("SELECT id FROM node WHERE id <> '' AND \(condition)") { NodeID($0.string(0)) }
    guard !ids.isEmpty else { throw BenchmarkError("the tree has no node with \(condition.text)") }
    return (0..<count).map { ids[scattered(seed << 32 + $0, below: ids.count)] }
  }

  /// Returns up to `count` different nodes that meet a condition.
  func distinctSample(_ count: Int, where condition: SQL) throws -> [NodeID] {
    var seen: Set<NodeID> = []
    return Array(
      try sample(8 * count, where: condition).filter { seen.insert($0).inserted }.prefix(count))
  }

  /// Returns up to 400 scattered leaves that have data.
  func leavesWithData() throws -> [Node] {
    try tree().nodes.nodes(distinctSample(400, where: "children = 0 AND data NOTNULL"))
  }
}
