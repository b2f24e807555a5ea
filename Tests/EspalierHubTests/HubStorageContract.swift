import Dispatch
import Espalier
import EspalierHubCore
import EspalierHubPostgres
import EspalierHubSQLite
import TestSupport
import Testing

extension BackEnd {
  func storage(in sandbox: Sandbox) throws -> any HubStorage {
    #if Hub
      if self == .postgres {
        return try PostgresHubStorage(url: PostgresURL(newLocation(in: sandbox)))
      }
    #endif
    return SQLiteHubStorage(store: try sandbox.store())
  }
}

/// What every back end of a hub must do.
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
    #expect(try !storage.hasTokens())
    for token in tokens { try storage.add(token) }
    #expect(try storage.hasTokens())
    #expect(try storage.tokens() == [tokens[2], tokens[1], tokens[0]])
    #expect(
      try storage.users(forTokenHashes: ["c1", "c", "a3", "c1"]) == ["bo", nil, "ana", "bo"])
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
    #expect(rest.changes == [mark("b", at: 5)])
    #expect(!rest.restarted)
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
        let marks = try log.markCount()
        let trees = try log.treeCount()
        let usage = try log.trees()
        #expect(marks == 3)
        #expect(trees == 2)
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

  @Test(arguments: BackEnd.allCases) func aWriterHearsOfOthers(backEnd: BackEnd) async throws {
    let storage = try backEnd.storage(in: sandbox)
    let writer = try storage.makeWriter()
    let heard = Locked([HubNews]())
    let follower = writer.follow(on: DispatchQueue(label: "")) { news in
      heard.withLock { $0.append(news) }
    }
    defer { follower.stop() }
    // A follower says so when it starts to hear.
    try await eventually { backEnd == .sqlite || heard.withLock { $0.popLast() } == .anything }
    try push([mark("b", at: 1)], to: storage.makeWriter())
    try await eventually {
      heard.withLock { $0.popLast() }
        == (backEnd == .sqlite ? .anything : .changed([Topic(of: "ana")]))
    }
    _ = try storage.removeTokens(of: "ana", hashPrefix: "")
    #expect(try storage.remove(user: "ana"))
    try await eventually { heard.withLock { $0.popLast() } == .anything }
    withExtendedLifetime(writer) {}
  }

  @Test(arguments: BackEnd.allCases) func cursorsOutlastTurnsOfWriters(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    let writers = try [storage.makeWriter(), storage.makeWriter()]
    let cursors = try (0..<8).map { turn in
      try push([mark("\(turn)", at: 1)], to: writers[turn % 3 % 2])
      return try storage.ends(of: ["bo", "ana"])[1].description
    }
    #expect(
      try cursors.map { try storage.answer(pull: request(from: $0)).changes.count } == [
        7, 6, 5, 4, 3, 2, 1, 0,
      ])
  }

  @Test(arguments: BackEnd.allCases) func aRemovedUsersCursorsNeverFitAgain(backEnd: BackEnd) throws
  {
    let storage = try backEnd.storage(in: sandbox)
    let writer = try storage.makeWriter()
    for user in ["ana", "bo"] { try push([mark("a", at: 1)], by: user, to: writer) }
    let cursor = try storage.answer(pull: request()).cursor
    #expect(try storage.remove(user: "ana"))
    #expect(try !storage.remove(user: "ana"))
    #expect(try storage.userNames() == ["bo"])
    try push([mark("b", at: 1)], to: writer)
    let response = try storage.answer(pull: request(from: cursor))
    #expect(response.restarted)
    #expect(response.changes == [mark("b", at: 1)])
  }

  @Test(arguments: BackEnd.allCases) func aRemovedUsersPushNeverReachesTheNextUserOfTheName(
    backEnd: BackEnd
  ) throws {
    let storage = try backEnd.storage(in: sandbox)
    let relay = try Relay(storage: storage, markLimit: 9, treeLimit: 9)
    try storage.add(TokenRecord(hash: "old", user: "ana", label: "", created: 0))
    #expect(try storage.remove(user: "ana"))
    try storage.add(TokenRecord(hash: "new", user: "ana", label: "", created: 0))
    let results = try relay.answer(
      [request([mark("a", at: 1)]), request([mark("b", at: 1)])], tokenHashes: ["old", "new"])
    #expect(results.map { result in refusal { try result.get() }?.code } == [.unauthorized, nil])
    #expect(try log(in: storage).map(\.node) == ["b"])
  }

  @Test(arguments: BackEnd.allCases) func theLongestNamesFit(backEnd: BackEnd) throws {
    let storage = try backEnd.storage(in: sandbox)
    // An index would compress a name that repeats itself.
    let name = (0..<64).map { SHA256.hex(of: "\($0)") }.joined()
    let changes = [
      mark(NodeID(name), at: 1, tree: name), mark(NodeID(name.dropLast() + "!"), at: 1, tree: name),
    ]
    try storage.add(TokenRecord(hash: "h", user: name, label: name, created: 0))
    try push(changes, by: name, to: storage.makeWriter())
    #expect(try Set(log(of: name, in: storage)) == Set(changes))
  }

  /// Groups hold several pushes of one user, some of them behind or past the quota, through two relays.
  @Test(arguments: BackEnd.allCases, 0..<3) func groupsLeaveWhatWasAcknowledged(
    backEnd: BackEnd, seed: Int
  ) throws {
    let storage = try backEnd.storage(in: sandbox)
    let relays = try (0..<2).map { _ in try Relay(storage: storage, markLimit: 7, treeLimit: 2) }
    var random = SeededRandom(seed: seed)
    var taken: [String: [Change]] = [:]
    var refusals: Int = 0
    for round in 1...Int64(80) {
      let requests = try (0..<5).map { _ in
        let user = "\(random.below(3))"
        let changes = (0...random.below(3)).map { _ in
          mark(
            random.below(7) == 0 ? .anchor : "\(random.below(9))",
            at: round + Int64(random.below(9)), isOn: random.below(2) == 0,
            tree: "\(random.below(3))")
        }
        return request(
          changes, by: user,
          from: random.below(4) == 0 ? nil : try storage.ends(of: [user])[0].description)
      }
      for (request, result) in zip(requests, try relays[random.below(2)].answer(requests)) {
        guard case .success(let response) = result else {
          refusals += 1
          continue
        }
        #expect(!response.restarted)
        if !response.more { taken[request.user, default: []] += request.changes }
      }
    }
    #expect(refusals > 0)
    #expect(taken.count == 3)
    for (user, changes) in taken {
      let live = changes.filter { change in
        !changes.contains {
          $0.tree == change.tree
            && ($0.node == change.node
              ? $0.value > change.value : $0.node == .anchor && $0.value.stamp > change.value.stamp)
        }
      }
      var everything = request(by: user)
      everything.limit = 99
      #expect(try Set(storage.answer(pull: everything).changes) == Set(live))
    }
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
