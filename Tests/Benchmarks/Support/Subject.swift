import Espalier
import EspalierSQLite
import Foundation
import TestSupport

/// A tree under measurement: its source, and a store that holds it with everything open.
struct Subject {
  /// The usual way to flatten an adjacency table. It runs on Espalier's own table, whose integer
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

  let source: String
  let folder: URL
  let espalier: String
  let storePath: String
  let figures: Tree.Statistics
  /// Whether it is a real tree. The strictest needs are set for the NCBI Taxonomy.
  var isReal: Bool = false

  init(source: String, folder: URL, espalier: String) throws {
    self.source = source
    self.folder = folder
    self.espalier = espalier
    storePath = folder.appending(path: "\(UUID()).db").path
    try Shell.run([espalier, "--db", storePath, "import", source])
    try Shell.run([espalier, "--db", storePath, "expand", "--all"])
    figures = try Store(path: storePath).defaultUser.tree().nodes.statistics()
  }

  func command(_ words: String...) -> [String] {
    [espalier, "--db", storePath] + words
  }

  /// The shell's `.import` of the source, with indexes on id and parent.
  func importInShell() throws {
    try Shell.run([
      "sqlite3", scratchPath("shell.db"), ".mode ascii", #".separator "\t" "\n""#,
      ".import '\(source)' node",
      "CREATE INDEX by_id ON node (id)", "CREATE INDEX by_parent ON node (parent)",
    ])
  }

  /// The source's header and rows.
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

  /// Writes a new edition of the source. Of each 100 nodes it renames one, and gives one a new child. Of 400
  /// leaves, half move and half go.
  func writeEdition() throws -> String {
    let leaves = try distinctSample(400, where: "children = 0")
    let newParent =
      try Store(path: storePath).defaultUser.tree().nodes.nodes([leaves[0]])[0].parent?.text ?? ""
    let moves = Dictionary(uniqueKeysWithValues: leaves.enumerated().map { ($1.text, $0 % 2 == 0) })
    var edition = ""
    try forEachRow { number, row in
      guard moves[row[0]] != false else { return }
      var cells = row
      if moves[cells[0]] == true { cells[1] = newParent }
      if number % 100 == 50 { cells[2] += " (revised)" }
      edition += cells.joined(separator: "\t") + "\n"
      if number % 100 == 99 {
        edition +=
          (["new \(number)", cells[0]] + cells.dropFirst(2)).joined(separator: "\t") + "\n"
      }
    }
    let path = try scratchPath("edition.tsv")
    try edition.write(toFile: path, atomically: false, encoding: .utf8)
    return path
  }

  func outline(user: String = "default") throws -> Outline {
    try Store(path: storePath).user(named: user).tree().outline()
  }

  func scratchPath(_ name: String) throws -> String {
    let path = folder.appending(path: name).path
    if FileManager.default.fileExists(atPath: path) {
      try FileManager.default.removeItem(atPath: path)
    }
    return path
  }

  /// Scattered nodes that a condition on the `node` table picks. They repeat if there are few.
  func sample(_ count: Int, where condition: SQL, seed: Int = 0) throws -> [NodeID] {
    let ids = try Connection(path: storePath, mode: .readWrite, busyTimeout: .seconds(1))
      .all("SELECT id FROM node WHERE id <> '' AND \(condition)") { NodeID($0.string(0)) }
    guard !ids.isEmpty else { throw BenchmarkError("the tree has no node with \(condition.text)") }
    return (0..<count).map { ids[scattered(seed << 32 + $0, below: ids.count)] }
  }

  /// Up to `count` different ones.
  func distinctSample(_ count: Int, where condition: SQL) throws -> [NodeID] {
    var seen: Set<NodeID> = []
    return Array(
      try sample(8 * count, where: condition).filter { seen.insert($0).inserted }.prefix(count))
  }
}
