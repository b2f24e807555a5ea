import EspalierBase
import EspalierHubCore
import EspalierReplication
import Foundation
import TestSupport
import Testing

/// What every back end of a hub must forget of a tree, and what it must refuse to take.
struct HubForgettingContract {
  private static let added = NodeKey(hashing: "<added>")
  /// The text of the base. Each word is in angle brackets, so that it can be found among packed bytes.
  private static let baseWords: Set = ["top", "Top", "key", "value", "leaf", "Leaf"]

  private static func row(_ id: String, _ name: String, _ data: String = "", up: UInt8 = 0)
    -> [UInt8]
  {
    [0, up] + [id, name, data].flatMap { [UInt8($0.utf8.count)] + $0.utf8 }
  }

  private static func addition(by author: Authorship = Authorship()) -> [Entry] {
    [
      Entry(Entry.Slot(.id), .text("<added>"), stamp: 5, author: author),
      Entry(Entry.Slot(.name), .text("<Added>"), stamp: 5, author: author),
      Entry(
        Entry.Slot(dataKey: "<size>"), .member("<size>", #""<small>""#), stamp: 5, author: author),
    ]
  }

  private static func blanks(turn: Int32) -> TreeChange {
    TreeChange(node: added, entries: addition().map { $0.blanked(turn: turn) })
  }

  private static func range(_ ranks: ClosedRange<Int>, turn: Int32) -> TreeChange {
    TreeChange(blanking: ranks, turn: turn, author: Authorship())
  }

  /// A hub with the base, in which Bo is a writer.
  private func hub(_ backEnd: BackEnd) throws -> BareHub {
    let hub = try BareHub(backEnd)
    let chunks = [
      Self.row("<top>", "<Top>", #"{"<key>":"<value>"}"#), Self.row("<leaf>", "<Leaf>", up: 1),
    ]
    try #require(try hub.upload(chunks: chunks) == nil)
    try hub.ask(.share) {
      $0.member = "bo"
      $0.role = .writer
    }
    return hub
  }

  /// The words in all that the hub hands out: its log, its base and its users' marks.
  private func words(on hub: BareHub) throws -> Set<String> {
    var bytes = try hub.ask(.sync, as: "bo").answer().changes.flatMap(\.body)
    for number in BareHub.base.ends.indices {
      bytes += try #require(hub.ask(.fetch, as: "bo") { $0.chunk = number }.rows).bytes
    }
    for user in ["ana", "bo"] { bytes += try marks(of: user, on: hub).joined().utf8 }
    let text = String(decoding: bytes.filter { $0 < 0x80 }, as: UTF8.self)
    return Set(text.matches(of: /<([A-Za-z]{3,})>/).map { String($0.1) })
  }

  private func marks(of user: String, on hub: BareHub) throws -> [String] {
    try hub.storage.answer(pull: request([], by: user)).changes.map { "\($0.tree) \($0.node.text)" }
  }

  private func request(_ changes: [Change], by user: String) -> SyncRequest {
    SyncRequest(id: "1", user: user, kinds: ["mark"], cursor: nil, limit: 9, changes: changes)
  }

  @Test(arguments: BackEnd.allCases)
  func anUploadThatLacksTextWithoutAReasonGetsARange(backEnd: BackEnd) throws {
    let hub = try BareHub(backEnd)
    let withoutName: [UInt8] = [4] + Self.row("<leaf>", "", up: 1).dropFirst()
    try #require(try hub.upload(chunks: [Self.row("<top>", "<Top>"), withoutName]) == nil)
    let changes = try hub.ask(.sync).answer().changes
    #expect(changes.map(\.node) == [NodeKey(.range, 2)])
    #expect(changes.map(\.body) == [Self.range(2...2, turn: 1).body])
  }

  @Test(arguments: BackEnd.allCases) func textThatIsBeatenIsGone(backEnd: BackEnd) throws {
    let hub = try hub(backEnd)
    #expect(try words(on: hub) == Self.baseWords)
    try hub.push([BareHub.renaming(to: "<First>", at: 5)])
    #expect(try words(on: hub) == ["top", "First", "key", "value", "leaf", "Leaf"])
    let withoutKey = Entry(Entry.Slot(dataKey: "<key>"), stamp: 6)
    try hub.push([
      BareHub.renaming(to: "<Second>", at: 7), BareHub.renaming(to: "<Late>", at: 6),
      TreeChange(node: NodeKey(rank: 1), entries: [withoutKey]),
    ])
    #expect(try words(on: hub) == ["top", "Second", "leaf", "Leaf"])
  }

  @Test(arguments: BackEnd.allCases) func blankedTextIsGoneUntilItIsSupplied(backEnd: BackEnd)
    throws
  {
    let hub = try hub(backEnd)
    let addition = TreeChange(node: Self.added, entries: Self.addition())
    try hub.push([addition])
    #expect(try words(on: hub) == Self.baseWords.union(["added", "Added", "size", "small"]))
    try hub.push([Self.blanks(turn: 1)], as: "bo")
    #expect(try words(on: hub) == Self.baseWords)
    try hub.push([addition])
    #expect(try words(on: hub) == Self.baseWords)
    var supply = Self.addition()[1]
    supply.turn = 2
    try hub.push([TreeChange(node: Self.added, entries: [supply])])
    #expect(try words(on: hub) == Self.baseWords.union(["Added"]))
  }

  @Test(arguments: BackEnd.allCases) func aRangeErasesItsRanksAndNoOthers(backEnd: BackEnd) throws {
    let hub = try hub(backEnd)
    try hub.push([Self.range(2...900, turn: 1)], as: "bo")
    #expect(try words(on: hub) == ["top", "Top", "key", "value"])
    try hub.push([Self.range(1...1, turn: 1)], as: "bo")
    #expect(try words(on: hub) == [])
    #expect(try hub.storage.read(treesOf: "ana") { try $0.trees().map(\.size.text) } == [0])
  }

  @Test(arguments: BackEnd.allCases) func onlyAnOwnersPurgeIsTakenAndNothingUndoesIt(
    backEnd: BackEnd
  )
    throws
  {
    let hub = try hub(backEnd)
    let texts = [
      (Self.added, Self.addition()[1]),
      (NodeKey(rank: 2), Entry(Entry.Slot(.name), .text("<Leaf>"))),
    ]
    func supplies(turn: Int32) -> [TreeChange] {
      texts.map { key, text in
        var supply = text
        supply.turn = turn
        return TreeChange(node: key, entries: [supply])
      }
    }
    let purge = [Self.blanks(turn: Entry.finalTurn), Self.range(2...2, turn: Entry.finalTurn)]
    try hub.push(supplies(turn: 2))
    try hub.push(purge, as: "bo")
    #expect(try words(on: hub) == Self.baseWords.union(["Added"]))
    #expect(
      try hub.ask(.sync).answer().changes.allSatisfy {
        try !$0.entries().contains(where: \.isFinal)
      })
    try hub.push(purge)
    #expect(try words(on: hub) == ["top", "Top", "key", "value"])
    try hub.push(supplies(turn: 4))
    #expect(try words(on: hub) == ["top", "Top", "key", "value"])
  }

  @Test(arguments: BackEnd.allCases) func theSenderOfAnotherAuthorsEntryIsRecorded(backEnd: BackEnd)
    throws
  {
    let hub = try hub(backEnd)
    let ana = Authorship.number(of: "ana")
    let bo = Authorship.number(of: "bo")
    let claims = [Authorship(user: ana), Authorship(user: bo, sender: ana), Authorship()]
    let entries = zip(Self.addition(), claims).map { entry, author in
      Entry(entry.slot, entry.value, stamp: entry.stamp, author: author)
    }
    try hub.push([TreeChange(node: Self.added, entries: entries)], as: "bo")
    #expect(
      try hub.entries().map(\.author) == [
        Authorship(user: ana, sender: bo), Authorship(user: bo), Authorship(sender: bo),
      ])
    #expect(try hub.ask(.sync).answer().changes.contains(TreeChange(author: "bo")))
  }

  @Test(arguments: BackEnd.allCases) func marksOnForgottenIDsGo(backEnd: BackEnd) throws {
    let hub = try hub(backEnd)
    try hub.push([TreeChange(node: Self.added, entries: Self.addition())])
    for (user, tree) in [("ana", "main"), ("bo", "ana/main"), ("bo", "main")] {
      let marks = ["<top>", "<leaf>", "<added>"].map {
        Change(
          tree: tree, node: NodeID($0), flag: $0 == "<leaf>" ? .selected : .open, reach: .own,
          value: MarkValue(stamp: 9, isOn: true))
      }
      _ = try hub.relay.answer([request(marks, by: user)])[0].get()
    }
    let ends = try hub.storage.ends(of: ["ana", "bo"]).map(\.sequence)
    try hub.push([Self.blanks(turn: 1), Self.range(2...2, turn: 1)], as: "bo")
    #expect(try hub.storage.ends(of: ["ana", "bo"]).map(\.sequence) == ends.map { $0 + 1 })
    #expect(try marks(of: "ana", on: hub) == ["main <top>"])
    #expect(
      try Set(marks(of: "bo", on: hub)) == [
        "ana/main <top>", "main <top>", "main <leaf>", "main <added>",
      ])
  }

  @Test(arguments: BackEnd.allCases) func aStampFarAheadIsRefusedOrIfStoredMended(backEnd: BackEnd)
    throws
  {
    let hub = try hub(backEnd)
    let century: Int64 = 36_525 * 86_400_000 << StampClock.randomBits
    let stamp = hub.storage.now << StampClock.randomBits + century + century / 2
    let change = BareHub.renaming(to: "ahead", at: stamp)
    #expect(refusal { try hub.push([change]) }?.code == .limitExceeded)
    let writer = try hub.storage.makeWriter()
    try writer.commit {
      try writer.attempt(treesOf: "ana") { owned in
        var merge = RelayMerge(into: try #require(try owned.tree(named: "main")))
        try merge.merge(EntryGroups([change]))
      }
    }
    let cursor = try hub.ask(.sync).cursor
    try hub.push([BareHub.renaming(to: "behind", at: 5)])
    #expect(try hub.entries().map(\.stamp) == [stamp - century])
    #expect(try hub.ask(.sync) { $0.cursor = cursor }.restarted == true)
    try hub.push([BareHub.renaming(to: "later", at: stamp - century + 1)])
    #expect(try hub.names() == ["later"])
  }

  @Test(arguments: BackEnd.allCases) func malformedEntriesAreRefusedWithTheirBatch(backEnd: BackEnd)
    throws
  {
    let hub = try hub(backEnd)
    let good = BareHub.renaming(to: "x", at: 5)
    let unreadable = [[0x0F], good.body.dropLast(), [0x11] + repeatElement(0xFF, count: 11)].map {
      TreeChange(node: good.node, body: Array($0))
    }
    let impossible = [
      TreeChange(node: good.node, body: []), TreeChange(node: .top, body: good.body),
      TreeChange(node: NodeKey(hashing: "other"), entries: Self.addition()),
      TreeChange(
        node: good.node, entries: [Entry(Entry.Slot(dataKey: "k"), .member("k", "{"), stamp: 5)]),
      TreeChange(
        node: good.node, entries: [Entry(Entry.Slot(.place), .place(.top, OrderKey([])), stamp: 5)]),
      Self.range(0...1, turn: 1), Self.range(1...1, turn: 2),
    ]
    for change in unreadable + impossible {
      var request = TreeRequest(.sync, user: "ana", tree: "main", origin: BareHub.base.origin)
      request.changes = [good, change]
      let message = try JSONEncoder().encode(request)
      let error = refusal { try hub.answer(JSONDecoder().decode(TreeRequest.self, from: message)) }
      #expect(error?.code == .invalidInput, "\(change)")
    }
    #expect(try hub.names() == [])
  }

  @Test(arguments: BackEnd.allCases) func aMalformedChunkIsRefusedAndAskedForAgain(backEnd: BackEnd)
    throws
  {
    let hub = try BareHub(backEnd)
    let good = Self.row("a", "A")
    let malformed: [[UInt8]] = [
      [], good.dropLast(), good + good, Self.row("a", "A", up: 1),
      Self.row("a", "A", "[1]"), [0, 0, 1, 0xFF, 1, 65, 0], [2] + good.dropFirst(),
      [16] + good.dropFirst(),
    ]
    for rows in malformed {
      #expect(refusal { try hub.upload(chunks: [rows]) }?.code == .invalidInput, "\(rows)")
      #expect(try hub.ask(.upload).chunk == 0, "\(rows)")
    }
    #expect(refusal { try hub.upload(chunks: [Self.row("", "A")]) }?.code == .limitExceeded)
    #expect(try hub.upload() == nil)
  }

  @Test(arguments: BackEnd.allCases) func aPeerOfReleaseOneOneIsToldFromOneOfToday(backEnd: BackEnd)
    throws
  {
    let hub = try hub(backEnd)
    for action in ["sync", "fetch", "upload"] {
      let message =
        #"{"version":1,"id":"x","action":"\#(action)","user":"ana","tree":"main","origin":"\#(BareHub.base.origin)"}"#
      var request = try JSONDecoder().decode(TreeRequest.self, from: Data(message.utf8))
      let response = try hub.answer(request)
      #expect(response.error == .noAccess)
      #expect(response.message?.contains("upgrade it") == true)
      request.format = SyncFormat.treeFormat
      let old = #"{"version":1,"id":"x","cursor":"0-0","changes":[]}"#
      #expect(
        try JSONDecoder().decode(TreeResponse.self, from: Data(old.utf8)).refusal(of: request)
          == .oldHub)
    }
    #expect(try hub.ask(.share) { $0.format = nil }.members?.count == 2)
  }
}
