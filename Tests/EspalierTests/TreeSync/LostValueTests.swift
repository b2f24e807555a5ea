import Espalier
import TestSupport
import Testing

/// Each value that loses is listed on the device that wrote it, and a new order makes none lose.
struct LostValueTests {
  @Test func everyLengthOfOneDevicesOwnPastIsOneThatAPeerTakes() throws {
    let both = try Devices("A")
    for number in 1...12 {
      try both.p.rename("A", to: "\(number)")
      for change in try both.p.log().changes { #expect(refusal(change.check) == nil) }
    }
  }

  @Test(arguments: [1, 8, 9, 20]) func aValueIsListedAfterManyEdits(renames: Int) async throws {
    let team = try await Team("a")
    try team.p.rename("a", to: "x")
    for turn in 0..<renames { try team.q.rename("a", to: "y\(turn)") }
    try await team.sync(startedBy: 1)
    #expect(try team.p.conflicts() == ["lost a name x"])
    #expect(try team.q.conflicts() == [])
  }

  @Test(arguments: [0, 1]) func aValueIsListedOnANodeThatWasRemoved(starter: Int) async throws {
    let team = try await Team("a, b")
    try team.p.rename("a", to: "x")
    try team.q.rename("a", to: "y")
    try team.q.remove("a")
    #expect(try await team.sync(startedBy: starter) == "b")
    #expect(try team.p.conflicts() == ["lost a name x"])
  }

  @Test func aValueIsListedIfItsIDIsAddedByOneWhoMissedItsRestore() async throws {
    let team = try await Team("a")
    try team.p.edit { try $0.add("mine", id: "n", at: .top) }
    try team.p.remove("n")
    try await team.sync()
    try team.p.restore("n")
    try team.q.edit { try $0.add("theirs", id: "n", at: .top) }
    try await team.sync()
    #expect(try team.p.nodes.node("n")?.name == "theirs")
    #expect(try team.p.conflicts() == ["lost n name mine"])
  }

  @Test func aValueIsListedIfItsIDIsAddedByOneWhoHadOnlyPartOfIt() throws {
    let both = try Devices("a")
    try both.p.edit { try $0.add("mine", id: "n", at: .top) }
    let log = try both.p.log()
    let unplaced = try log.changes.map {
      TreeChange(node: $0.node, entries: try $0.entries().filter { $0.kind != .place })
    }
    try both.q.nodes.apply(unplaced, origin: log.origin)
    try both.q.edit { try $0.add("theirs", id: "n", at: .top) }
    try both.sync()
    #expect(try both.p.conflicts() == ["lost n name mine"])
  }

  @Test func aRemovedValueIsNotListedWhenItsIDIsAddedAgain() async throws {
    let team = try await Team("a")
    try team.p.edit { try $0.add("mine", id: "n", at: .top) }
    try await team.sync()
    try team.q.remove("n")
    try team.q.edit { try $0.add("theirs", id: "n", at: .top) }
    try await team.sync()
    #expect(try team.p.conflicts() + team.q.conflicts() == [])
  }

  @Test func aMergingJoinListsTheValuesThatDiffer() throws {
    let both = try Devices(nil)
    try both.p.import(TreeSource("A(a), B"))
    try both.p.setData(of: "a", to: #"{"k":1,"same":0}"#)
    try both.p.startSyncing()
    try both.q.import(TreeSource("A, B(a, b)"))
    try both.q.rename("A", to: "Mine")
    try both.q.setData(of: "a", to: #"{"k":2,"same":0}"#)
    try both.q.join(from: both.stores[0], mode: .merge)
    #expect(try both.sync() == "A(a), B(b)")
    #expect(
      try both.q.conflicts().sorted() == ["lost A name Mine", "lost a data.k 2", "lost a place B"])
  }

  @Test func aMergingJoinOfTheSameOriginListsAnUnsentValueThatLoses() throws {
    let both = try Devices("a, b")
    try both.q.rename("a", to: "x")
    try both.q.rename("b", to: "z")
    try both.p.rename("a", to: "y")
    try both.q.join(from: both.stores[0], mode: .merge)
    #expect(try both.q.nodes.descendants(of: nil).map(\.name) == ["y", "z"])
    #expect(try both.q.conflicts() == ["lost a name x"])
  }

  @Test(arguments: [0, 1]) func aSortBringsNothingBack(starter: Int) throws {
    let both = try Devices("F(c, b, a), G(e, d)")
    try both.p.remove("b")
    try both.p.remove("G")
    try both.q.edit { try $0.sortChildren(of: nil, recursively: true) }
    #expect(try both.sync(startedBy: starter) == "F(a, c)")
    #expect(try both.p.conflicts() + both.q.conflicts() == [])
  }

  @Test(arguments: [0, 1]) func aSortUndoesNoMove(starter: Int) throws {
    let both = try Devices("F(d, c, b, a), H")
    try both.p.move("b", under: "H")
    try both.p.move("c", under: "H")
    try both.q.edit { try $0.sortChildren(of: "F") }
    #expect(try both.sync(startedBy: starter) == "F(a, d), H(b, c)")
    #expect(try both.p.conflicts() + both.q.conflicts() == [])
  }

  @Test func aMoveAmongSiblingsKeepsNoNode() throws {
    let both = try Devices("F(a, b), H")
    try both.p.remove("F")
    try both.q.edit { try $0.move("b", to: .before("a")) }
    #expect(try both.sync() == "H")
  }

  @Test func aLostValueNamesTheNodeAndBothEdits() async throws {
    let team = try await Team("a")
    let start = team.clock.read()
    try team.p.rename("a", to: "x")
    let middle = team.clock.read()
    try team.q.rename("a", to: "y")
    let end = team.clock.read()
    team.clock.pass(days: 1)
    try await team.sync()
    let conflict = try #require(team.p.nodes.conflicts().first)
    let edit = try #require(conflict.edit)
    let winner = try #require(conflict.winner)
    #expect(conflict.name == "y")
    #expect(edit.author == "ana")
    #expect((start...middle).contains(edit.time))
    #expect(winner.author == "bo")
    #expect((middle...end).contains(winner.time))
  }

  @Test func aKeptNodeNamesItsRemover() async throws {
    let team = try await Team("F")
    try team.p.rename("F", to: "Fruit")
    try await team.sync()
    try team.p.add("c", under: "F")
    try team.q.remove("F")
    let time = try team.q.lastStep().time
    try await team.sync()
    let conflict = try #require(team.p.nodes.conflicts().first)
    #expect(conflict.name == "Fruit")
    #expect(conflict.edit == Conflict.Edit(author: "bo", time: time))
  }
}
