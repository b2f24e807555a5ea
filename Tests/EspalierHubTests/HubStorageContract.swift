import Espalier
import EspalierHubCore
import EspalierHubSQLite
import TestSupport
import Testing

/// What every back end of a hub must do. A new one adds a case here.
enum BackEnd: CaseIterable {
  case sqlite, memory

  func storage(in sandbox: Sandbox) throws -> any HubStorage {
    switch self {
    case .sqlite: SQLiteHubStorage(store: try sandbox.store())
    case .memory: MemoryHubStorage()
    }
  }
}

final class HubStorageContract {
  private struct Stop: Error {}

  private let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  private func mark(_ node: NodeID, at stamp: Int64, isOn: Bool = true, tree: String = "main")
    -> Change
  {
    Change(
      tree: tree, node: node, flag: .open, reach: node == .anchor ? .below : .own,
      value: MarkValue(stamp: stamp, isOn: isOn))
  }

  private func push(_ changes: [Change], by user: String = "ana", to writer: any HubWriter) throws {
    _ = try writer.commit { try writer.attempt(user: user) { try $0.merge(changes) } }
  }

  private func request(
    _ changes: [Change] = [], by user: String = "ana", from cursor: String? = nil
  )
    -> SyncRequest
  {
    SyncRequest(id: "1", user: user, kinds: ["mark"], cursor: cursor, limit: 9, changes: changes)
  }

  private func log(of user: String = "ana", in storage: any HubStorage) throws -> [Change] {
    try storage.answer(pull: request(by: user)).changes
  }

  @Test(arguments: BackEnd.allCases) func tokensAreFoundListedAndRemoved(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let tokens = [("c1", "bo", 1), ("b2", "ana", 3), ("a3", "ana", 2)].map {
      TokenRecord(hash: $0, user: $1, label: "for \($1)", created: $2)
    }
    for token in tokens { try storage.add(token) }
    #expect(try storage.tokens() == [tokens[2], tokens[1], tokens[0]])
    #expect(try storage.user(forTokenHash: "c1") == "bo")
    #expect(try storage.user(forTokenHash: "c") == nil)
    #expect(try storage.removeTokens(of: "ana", hashPrefix: "c") == 0)
    #expect(try storage.removeTokens(of: "ana", hashPrefix: "%") == 0)
    #expect(try storage.removeTokens(of: "ana", hashPrefix: "b") == 1)
    #expect(try storage.removeTokens(of: "ana", hashPrefix: "") == 1)
    #expect(try storage.tokens() == [tokens[0]])
  }

  @Test(arguments: BackEnd.allCases) func aLogKeepsEachMarksNewestValue(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let writer = try storage.makeWriter()
    #expect(try storage.read(user: "ana") { try $0.end() } == .start)
    for change in [mark("a", at: 5), mark("b", at: 5, isOn: false), mark("a", at: 7, isOn: false)] {
      try push([change], to: writer)
    }
    let end = try storage.read(user: "ana") { try $0.end() }
    try push([mark("a", at: 6), mark("b", at: 5, isOn: false)], to: writer)
    #expect(try storage.read(user: "ana") { try $0.end() } == end)
    try push([mark("b", at: 5)], to: writer)
    #expect(try log(in: storage) == [mark("a", at: 7, isOn: false), mark("b", at: 5)])
    let rest = try storage.answer(pull: request(from: end.description))
    #expect(rest.changes == [mark("b", at: 5)] && !rest.restarted)
  }

  @Test(arguments: BackEnd.allCases) func namesAreToldApartByTheirBytes(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let names = ["é", "e\u{301}", "a\0b", "a\0c", "A"]
    let writer = try storage.makeWriter()
    try push(names.map { mark(NodeID($0), at: 1) }, by: names[0], to: writer)
    try push(names.map { mark("x", at: 1, tree: $0) }, by: names[2], to: writer)
    #expect(try names.map { try log(of: $0, in: storage).count } == [5, 0, 5, 0, 0])
  }

  @Test(arguments: BackEnd.allCases) func aTreeWideMarkReplacesOlderOnes(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let writer = try storage.makeWriter()
    try push([mark("a", at: 1), mark("b", at: 9)], to: writer)
    try push([mark("c", at: 1, tree: "other")], to: writer)
    try push([mark(.anchor, at: 5, isOn: false)], to: writer)
    try push([mark("late", at: 4), mark(.anchor, at: 2, isOn: false, tree: "other")], to: writer)
    #expect(try log(in: storage).map(\.node) == ["b", .anchor, .anchor])
    try writer.commit {
      try writer.attempt(user: "ana") { log in
        let (marks, trees, usage) = try (log.markCount(), log.treeCount(), log.trees())
        #expect(marks == 3 && trees == 2)
        #expect(
          usage == [
            TreeUsage(name: "other", clearingMarks: 1, hasOtherMarks: false),
            TreeUsage(name: "main", clearingMarks: 1, hasOtherMarks: true),
          ])
      }
    }
  }

  @Test(arguments: BackEnd.allCases) func whatFailsLeavesNothing(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let writer = try storage.makeWriter()
    try writer.commit {
      _ = try writer.attempt(user: "ana") { try $0.merge([mark("kept", at: 1)]) }
      #expect(throws: Stop.self) {
        try writer.attempt(user: "ana") {
          _ = try $0.merge([mark("undone", at: 1)])
          throw Stop()
        }
      }
      let uncommitted = try log(in: storage)
      #expect(uncommitted == [])
    }
    #expect(throws: Stop.self) {
      try writer.commit {
        _ = try writer.attempt(user: "ana") { try $0.merge([mark("lost", at: 1)]) }
        throw Stop()
      }
    }
    #expect(try log(in: storage).map(\.node) == ["kept"])
  }

  @Test(arguments: BackEnd.allCases) func anotherHubsCursorDoesNotFit(backEnd: BackEnd) throws {
    let elsewhere = try Sandbox()
    let hubs = try [sandbox, elsewhere].map(backEnd.storage)
    for hub in hubs { try push([mark("a", at: 1)], to: hub.makeWriter()) }
    let cursor = try hubs[0].answer(pull: request()).cursor
    #expect(try hubs.map { try $0.answer(pull: request(from: cursor)).restarted } == [false, true])
    withExtendedLifetime(elsewhere) {}
  }

  @Test(arguments: BackEnd.allCases) func aWriterHearsOnlyOfOthers(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let writer = try storage.makeWriter()
    #expect(try writer.hasOtherCommits())
    try push([mark("a", at: 1)], to: writer)
    #expect(try !writer.hasOtherCommits())
    try push([mark("b", at: 1)], to: storage.makeWriter())
    #expect(try writer.hasOtherCommits())
    try storage.add(TokenRecord(hash: "h", user: "ana", label: "", created: 0))
    #expect(try writer.hasOtherCommits())
  }

  @Test(arguments: BackEnd.allCases) func aRefusalSparesItsGroup(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let results = try Relay(storage: storage, markLimit: 2, treeLimit: 9).answer([
      request([mark("a", at: 1), mark("b", at: 1), mark("c", at: 1)]),
      request([mark("a", at: 1), mark("b", at: 1)], by: "bo"),
      request([mark("a", at: 1 << 62 - 1)], by: "cy"),
    ])
    #expect(
      results.map { result in refusal { try result.get() }?.code } == [
        .quotaExceeded, nil, .limitExceeded,
      ])
    #expect(try ["ana", "bo", "cy"].map { try log(of: $0, in: storage).count } == [0, 2, 0])
  }
}
