import EspalierSQLite

/// Writes one step of a history. The step exists from its first event on.
final class StepWriter {
  /// How far back a step is looked for whose earlier part has come in another batch.
  private static let recentSteps: Int = 100
  private static let insertEvents: BatchStatement = BatchStatement(
    row: "(?1, ?2, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
  ) {
    """
    INSERT OR FAIL INTO event
      (tree, step, number, kind, in_trash, count, node, name, previous, next, ordered, old, new)
    VALUES \($0)
    """
  }
  private static let intoTrash: SQL =
    "INSERT OR FAIL INTO trash_node (tree, step, event, key, parent, position, lazy, id, name, data, page)"
  private static let nodeColumns: SQL = "node.key, parent, position, lazy, id, name, data, page"
  private static let saveNodes: BatchStatement = BatchStatement(row: "(?, ?)") {
    """
    \(intoTrash) SELECT ?1, ?2, column1, \(nodeColumns)
    FROM (VALUES \($0)) CROSS JOIN node ON node.key = column2
    """
  }
  private static let saveSubtree: SQL = """
    WITH RECURSIVE subtree (key, size) AS (
      SELECT key, size FROM node WHERE key = ?4
      UNION ALL
      SELECT node.key, node.size FROM subtree CROSS JOIN node ON node.parent = subtree.key
      WHERE subtree.size > 1
    )
    \(intoTrash) SELECT ?1, ?2, ?3, \(nodeColumns) FROM subtree CROSS JOIN node ON node.key = subtree.key
    """

  let history: History
  let time: Int64
  /// The step that this one reverses. It must be set before the first event.
  var undoes: Int?
  /// The step's number, once it has one.
  private(set) var number: Int?
  private let author: String?
  private let sender: String?
  private var eventCount: Int = 0

  init(in history: History, author: String?, sender: String? = nil, time: Int64) {
    self.history = history
    self.author = author
    self.sender = sender
    self.time = time
  }

  /// Whether the tree keeps a history. If not, events are dropped, so callers need not work them out.
  var isKept: Bool { history.keptDays > 0 }

  private var connection: Connection { history.connection }
  private var tree: Int64 { history.tree.key }

  /// Goes on with the same author's step of the same time, if there is one.
  func resume() throws {
    try connection.each(
      """
      SELECT number, (SELECT max(number) FROM event WHERE tree = ?1 AND step = recent.number)
      FROM (SELECT * FROM step WHERE tree = ?1 ORDER BY number DESC LIMIT ?2) AS recent
      WHERE time = ?3 AND author IS ?4 AND NOT is_undone AND learned > ?5 LIMIT 1
      """, tree, Self.recentSteps, time, author, history.cutoff
    ) { row in
      number = row.int(0)
      eventCount = row.int(1)
    }
  }

  func add(_ makeEvent: @autoclosure () throws -> Event) throws {
    if isKept { try add([makeEvent()]) }
  }

  /// Adds events, and keeps the nodes that are about to go with them, each as part of the event at an index.
  func add(_ events: [Event], keeping nodes: [(event: Int, key: Int64)] = []) throws {
    guard isKept, !events.isEmpty else { return }
    let shared = [tree, Int64(try number ?? begin())]
    let first = eventCount + 1
    eventCount += events.count
    try Self.insertEvents.run(over: events.indices, on: connection, sharing: shared) {
      index, parameters in
      let event = events[index]
      parameters.append(first + index)
      parameters.append(event.kind)
      parameters.append(event.isInTrash)
      parameters.append(event.count)
      parameters.append(event.id)
      parameters.append(event.name)
      parameters.append(event.previous)
      parameters.append(event.next)
      parameters.append(event.order?.bytes)
      parameters.append(event.old)
      parameters.append(event.new)
    }
    try Self.saveNodes.run(over: nodes.indices, on: connection, sharing: shared) {
      $1.append(first + nodes[$0].event)
      $1.append(nodes[$0].key)
    }
  }

  /// Keeps a subtree that is about to go, as what the last event removed.
  func keepSubtree(of key: Int64) throws {
    guard let number else { return }
    try connection.execute(
      Self.saveSubtree, tree, number, eventCount, key)
  }

  private func begin() throws -> Int {
    let next = Int(try connection.integer("SELECT max(number) FROM step WHERE tree = ?", tree)) &+ 1
    try connection.execute(
      "INSERT INTO step (tree, number, time, learned, author, sender, undoes) VALUES (?, ?, ?, ?, ?, ?, ?)",
      tree, next, time, history.now, author, sender, undoes)
    number = next
    return next
  }
}
