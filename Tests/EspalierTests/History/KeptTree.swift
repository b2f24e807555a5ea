import Espalier
import EspalierBase
import Foundation
import TestSupport
import Testing

/// A clock that stands still but for a few milliseconds at each reading, and the days that a test lets pass.
final class TestClock: Sendable {
  private let now = Locked<Int64>(1_800_000_000_000)

  /// Returns a moment that is after all earlier readings, and before all later ones.
  func read() -> Timestamp {
    now.withLock {
      $0 += 5
      return Timestamp(millisecondsSince1970: $0)
    }
  }

  func pass(days: Int64) {
    now.withLock { $0 += days * 86_400_000 }
  }

  /// Opens a store with this clock, in which an import of over 20 nodes counts as large.
  func store(in sandbox: Sandbox) throws -> Store {
    try sandbox.store { options in
      options.clock = { self.read().millisecondsSince1970 }
      options.tuning.listedAdds = 20
    }
  }
}

/// A tree of ana's in one store, which bo edits too.
final class KeptTree {
  /// The ways in which a tree can hold its first nodes.
  enum Kind: CaseIterable {
    case plain, syncedWithBase, syncedFromEmpty
  }

  let clock = TestClock()
  let sandbox: Sandbox
  let store: Store

  init(_ kind: Kind, _ source: TreeSource) throws {
    sandbox = try Sandbox()
    store = try clock.store(in: sandbox)
    if kind == .syncedFromEmpty { try ana.startSyncing() }
    try ana.import(source)
    if kind == .syncedWithBase { try ana.startSyncing() }
  }

  convenience init(_ kind: Kind, _ notation: String) throws {
    try self.init(kind, TreeSource(notation))
  }

  var ana: UserTree { store.user(named: "ana").tree() }
  var bo: UserTree { store.user(named: "bo").tree() }
  var nodes: Tree { ana.nodes }

  /// Returns what the tree shows, and expects the store to be whole.
  func shown(at location: SourceLocation = #_sourceLocation) throws -> String {
    #expect(try store.check().isEmpty, sourceLocation: location)
    return try nodes.notation()
  }
}

extension UserTree {
  func setData(of id: NodeID, to data: String?) throws {
    try edit { try $0.setData(of: id, to: data) }
  }

  func name(of id: NodeID) throws -> String? {
    try nodes.node(id)?.name
  }

  func lastStep() throws -> HistoryStep {
    try #require(nodes.history(limit: 1).first).step
  }

  func trashIDs() throws -> [NodeID] {
    try nodes.trash().map(\.id)
  }
}

extension [HistoryEntry] {
  /// A line for each entry, such as `renamed a Old>New`.
  var lines: [String] {
    map { "\($0.kind) \($0.id?.text ?? "") \($0.old ?? "")>\($0.new ?? "")" }
  }
}

extension Sandbox {
  /// Those of the words that are anywhere in the bytes of the files.
  func words(among words: String...) throws -> [String] {
    let files = try contents().values
    return words.filter { word in files.contains { $0.range(of: Data(word.utf8)) != nil } }
  }
}
