import Espalier
import EspalierFormats
import Foundation
import TestSupport
import Testing

struct ChangeFileTests {
  static let mark =
    #"{"kind":"mark","tree":"main","node":"A","flag":"open","reach":"self","on":true,"stamp":"77"}"#
  static let closing = #"{"version":1,"count":1,"cursor":"1-1"}"#

  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  func read(_ text: String) throws -> ChangeFile {
    try sandbox.write("changes.jsonl", text)
    return try ChangeFile(path: sandbox.path("changes.jsonl"))
  }

  @Test(arguments: 0..<5)
  func anyIDComesBackWholeAndAsCodableHasIt(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let pieces = ["a", "\"", "\\", "\n", "\0", "\u{1F}", "e\u{301}", "é", "🌳", "\u{2028}", "/"]
    let store = try sandbox.store()
    let tree = store.defaultUser.tree(named: random.pick(pieces))
    let ids = (0..<20).map { NodeID((0..<4).map { _ in random.pick(pieces) }.joined() + "\($0)") }
    try tree.edit { editor in for id in ids { try editor.add("", id: id) } }
    try tree.outline().deselectAll()
    try tree.outline().select(ids)
    var lines: [String] = []
    var changes: [Change] = []
    try ChangeFile.write(from: store, user: "default") { lines.append($0) }
    _ = try store.forEachChange(user: "default") { changes.append($0) }
    #expect(try read(lines.joined(separator: "\n")).changes == changes)
    #expect(changes.count == 41)
    #expect(
      try lines.dropLast().map { try JSONDecoder().decode(Change.self, from: Data($0.utf8)) }
        == changes)
  }

  @Test func otherWritersSpellingsAndLaterAdditionsAreRead() throws {
    let respelled =
      #" { "stamp" : "77", "on":true, "later":[{"kind":-1.5e+3}], "reach":"self", "flag":"open", "node":"\u0041", "tree":"m\u0061in", "kind":"mark" }"#
    let file = try read(
      "\u{FEFF}\(respelled)\r\n\r\n{\"kind\":\"later\"}\r\n"
        + #"{"cursor":"x","count":2,"version":1}"#)
    #expect(file.skippedCount == 1)
    #expect(try file.changes == read("\(Self.mark)\n\(Self.closing)").changes)
  }

  @Test func aFileCutAtAnyByteIsRefused() throws {
    let whole = "\(Self.mark)\n\(Self.closing)"
    for length in 0..<whole.count {
      #expect(
        refusal { try read(String(whole.prefix(length))) }?.description.contains(
          length == 0 ? "cut off" : "line") == true)
    }
  }

  @Test(arguments: [
    (#""version":1"#, #""version":2"#, "version 2"),
    (#""count":1"#, #""count":2"#, "should close 2"),
    (#""77""#, "77", "as a string"), (#""77""#, #""-77""#, "stamp"),
    (#""77""#, #""4611686018427387904""#, "stamp"),
    (#""node":"A","#, "", "\"node\" must be given"), (#""A""#, "null", "without a node"),
    (#""A""#, #""""#, "empty"),
    (#""A""#, #""\ud800""#, "half"), ("open", "starred", "flag"), ("true", "1", "true or false"),
    ("true", #"true,"on":false"#, "twice"), ("true", "true,", "not valid JSON"),
  ])
  func aMalformedLineRefusesTheFile(old: String, new: String, cause: String) {
    let error = refusal {
      try read("\(Self.mark)\n\(Self.closing)\n".replacingOccurrences(of: old, with: new))
    }
    #expect(error?.description.contains(cause) == true)
  }

  @Test(arguments: 0..<50)
  func messagesAreReadAndWrittenAsFoundationWould(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    func text() -> String {
      (0...random.below(5)).map { _ in
        random.pick(["a", "\"", "\\", "\n", "\0", "é", "🌳", "]", "}", "/"])
      }.joined()
    }
    let changes = try (0..<random.below(4)).map { _ in
      try Change(
        Change.Fields(
          kind: "mark", tree: text(), node: random.oneIn(3) ? nil : text(),
          flag: random.pick(["open", "selected"]), reach: "below", on: random.oneIn(2),
          stamp: "\(1 + random.below(1 << 50))"))
    }
    let request = SyncRequest(
      id: text(), user: text(), kinds: ["mark", text()], cursor: random.oneIn(2) ? nil : text(),
      limit: 9, changes: changes)
    let encoder = JSONEncoder()
    encoder.outputFormatting = random.oneIn(2) ? .prettyPrinted : []
    let json = Array(try encoder.encode(request))
    #expect(try json.withUnsafeBufferPointer(SyncRequest.init(json:)) == request)
    let cutOff = Array(json.prefix(random.below(json.count)))
    #expect(
      refusal { try cutOff.withUnsafeBufferPointer(SyncRequest.init(json:)) }?.code == .invalidInput
    )

    for change in changes {
      var line = ByteBuffer()
      line.append(json: change)
      #expect(try JSONDecoder().decode(Change.self, from: Data(buffer: line.bytes)) == change)
    }

    let peer = try Sandbox()
    var response = try withExtendedLifetime(peer) { try peer.store().database.answer(request) }
    response.changes = changes
    var written = ByteBuffer()
    written.append(json: response)
    #expect(
      try JSONDecoder().decode(SyncResponse.self, from: Data(buffer: written.bytes)) == response)
  }

  /// Each member is left out, or given each wrong kind of value, in a request and in its change.
  @Test func theTwoCodingsTakeAndRefuseTheSameRequests() throws {
    let mark = try #require(
      JSONSerialization.jsonObject(with: Data(Self.mark.utf8)) as? [String: Any])
    let whole: [String: Any] = [
      "version": 1, "id": "i", "user": "u", "kinds": ["mark"], "cursor": "0-0", "limit": 9,
      "changes": [mark],
    ]
    let values: [Any?] = [nil, NSNull(), "", "x", "7", 1, 1.5, true, [Any](), [1], ["a": 1]]
    func variants(of object: [String: Any]) -> [[String: Any]] {
      (object.keys + ["later"]).flatMap { key in
        values.map { value in
          var changed = object
          changed[key] = value
          return changed
        }
      }
    }
    var taken = 0
    let requests =
      variants(of: whole) + variants(of: mark).map { whole.merging(["changes": [$0]]) { $1 } }
    for request in requests {
      let json = try JSONSerialization.data(withJSONObject: request)
      let ours = try? Array(json).withUnsafeBufferPointer(SyncRequest.init(json:))
      #expect(ours == (try? JSONDecoder().decode(SyncRequest.self, from: json)), "\(request)")
      if ours != nil { taken += 1 }
    }
    #expect((30..<requests.count / 2).contains(taken))
  }

  /// The pieces that are read end within lines, and within characters.
  @Test(arguments: [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian, .utf32LittleEndian])
  func aLongFileWithAByteOrderMarkIsReadWhole(encoding: String.Encoding) throws {
    let id = String(repeating: "🌳", count: 1_000)
    let mark = Self.mark.replacing(#""A""#, with: "\"\(id)\"") + "\r\n\r\n"
    let text = "\u{FEFF}" + String(repeating: mark, count: 600)
    let closing = Self.closing.replacing(#""count":1"#, with: #""count":600"#)
    let file = try ChangeFile(bytes: #require((text + closing).data(using: encoding)))
    #expect(file.changes.map(\.fields.node) == Array(repeating: id, count: 600))
    let cutOff = try #require((text + "{").data(using: encoding))
    #expect(refusal { try ChangeFile(bytes: cutOff) }?.description.hasPrefix("line 1201,") == true)
  }
}
