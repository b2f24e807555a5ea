import Espalier
import EspalierBase
import TestSupport
import Testing

/// Two stores with one clock, which moves on whenever it is read.
final class Devices {
  let sandboxes: [Sandbox]
  let stores: [Store]

  /// Each imports the source, if there is one, and turns sync on.
  init(_ source: TreeSource?, batchSize: Int = 1_000) throws {
    let now = Locked<Int64>(1_800_000_000_000)
    sandboxes = try [Sandbox(), Sandbox()]
    stores = try sandboxes.map {
      try $0.store { options in
        options.syncBatchSize = batchSize
        options.clock = {
          now.withLock {
            $0 += 5
            return $0
          }
        }
      }
    }
    guard let source else { return }
    for tree in [p, q] {
      try tree.import(source)
      try tree.startSyncing()
    }
  }

  convenience init(_ notation: String) throws {
    try self.init(TreeSource(notation))
  }

  var p: UserTree { stores[0].defaultUser.tree() }
  var q: UserTree { stores[1].defaultUser.tree() }

  /// Returns what both then show, and expects them to agree and to be whole.
  @discardableResult
  func sync(startedBy index: Int = 0, at location: SourceLocation = #_sourceLocation) throws
    -> String
  {
    try stores[index].defaultUser.sync(with: stores[1 - index])
    #expect(
      try p.nodes.descendants(of: nil) == q.nodes.descendants(of: nil), sourceLocation: location)
    #expect(try stores.flatMap { try $0.check() }.isEmpty, sourceLocation: location)
    return try p.nodes.notation()
  }
}

extension UserTree {
  func add(_ id: NodeID, under parent: NodeID? = nil) throws {
    try edit { try $0.add(id.text, id: id, at: .under(parent)) }
  }

  func move(_ id: NodeID, under parent: NodeID?) throws {
    try edit { try $0.move(id, to: .under(parent)) }
  }

  func rename(_ id: NodeID, to name: String) throws {
    try edit { try $0.rename(id, to: name) }
  }

  func remove(_ id: NodeID) throws {
    try edit { try $0.remove(id, recursively: true) }
  }

  func conflicts() throws -> [String] {
    try nodes.conflicts().map {
      ["\($0.kind)", $0.node.text, $0.field, $0.value].compactMap { $0 }.joined(separator: " ")
    }
  }

  func log(since cursor: String? = nil) throws -> (
    changes: [TreeChange], cursor: String, origin: String
  ) {
    var changes: [TreeChange] = []
    let (end, origin) = try nodes.forEachChange(since: cursor) { changes.append($0) }
    return (changes, end.cursor, origin)
  }
}
