import Espalier
import Foundation
import TestSupport
import Testing

struct ImportTests {
  /// Pairs of id and parent, such as "1, 2,1".
  func source(_ pairs: String, adoptingOrphans: Bool = false) throws -> TreeSource {
    var builder = TreeSource.Builder()
    for pair in pairs.split(separator: " ") {
      let cells = pair.split(separator: ",", omittingEmptySubsequences: false).map(String.init)
      try builder.add(NodeID(cells[0]), under: NodeID(cells[1]), name: cells[0])
    }
    return try builder.build(adoptingOrphans: adoptingOrphans)
  }

  @Test(arguments: [
    ("1,1 2,1", 1), ("a, b,NULL c,None d,0 e,-1 f,#", 6), ("0, a,0", 1), ("a,x b,x c,a", 2),
    ("c,b b,a a,", 1),
  ])
  func topNodesAreFound(pairs: String, topNodes: Int) throws {
    #expect(try source(pairs).statistics.topNodeCount == topNodes)
  }

  @Test(arguments: [
    ("A, x,A B, x,B", EspalierError.Code.duplicateID, ["\"x\"", "line 2", "line 4"]),
    ("4,5 5,4", .cycle, ["\"4\" (line 1)", "\"5\" (line 2)"]),
    ("t, tail,p p,q q,p", .cycle, ["line 3:", "\"p\" (line 3) → \"q\" (line 4) → \"p\""]),
    ("a, b,x", .missingParent, ["line 2", "\"x\"", "\"b\""]),
    ("a,x b,y", .missingParent, ["line 1"]),
    ("a, ,a", .limitExceeded, ["line 2", "empty"]),
  ])
  func aBrokenSourceIsRefused(pairs: String, code: EspalierError.Code, mentions: [String]) throws {
    let error = try #require(refusal { try source(pairs) })
    #expect(error.code == code)
    for mention in mentions { #expect(error.description.contains(mention)) }
  }

  @Test(arguments: [3, 3_000])
  func aSourceWithoutNodesEmptiesTheTree(count: Int) throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: count) { $0 % 3 == 0 ? nil : $0 - 1 })
    let outline = try tree.outline()
    try outline.select(["1"])
    let summary = try tree.import(TreeSource.Builder().build(), options: .with(.replace))
    #expect(summary == ImportSummary(added: 0, removed: count))
    #expect(try tree.outline().ids() == "")
    #expect(try tree.import(TreeSource.Builder().build()) == ImportSummary(added: 0))
    #expect(try sandbox.store().check().isEmpty)
  }

  @Test func expandingUnderANodeOpensOnlyWhatIsImported() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(B(b)), C(c)")
    var options = ImportOptions.with(.under("A"))
    options.expandsAll = true
    try tree.import(TreeSource("N(M(m))"), options: options)
    let outline = try tree.outline()
    try outline.expand(["A"])
    #expect(try outline.ids() == "A B N M m C")
  }

  @Test func orphansMayBecomeTopNodes() throws {
    let sandbox = try Sandbox()
    #expect(
      try sandbox.tree(source("a,x b, c,y d,c", adoptingOrphans: true)).outline().ids() == "a b c")
  }

  @Test(arguments: [0, 1])
  func limitsHoldToTheByte(excess: Int) throws {
    func text(_ bytes: Int) -> String { String(repeating: "x", count: bytes + excess) }
    let nodes: [(id: String, name: String, data: String?)] = [
      (text(Limits.idBytes), "", nil), ("a", text(Limits.nameBytes), nil),
      ("a", "", #"{"k":"\#(text(Limits.dataBytes - 8))"}"#),
    ]
    let expected: EspalierError.Code? = excess == 0 ? nil : .limitExceeded
    for node in nodes {
      var builder = TreeSource.Builder()
      #expect(
        refusal { try builder.add(NodeID(node.id), name: node.name, data: node.data) }?.code
          == expected)
    }
    #expect(
      refusal { try TreeSource(count: Limits.depth + excess) { $0 == 0 ? nil : $0 - 1 } }?.code
        == expected)
  }

  @Test(arguments: ["", "[1]", "3", "{", "{}\0x", #"{"a":1}x"#])
  func dataMustBeAJSONObject(data: String) {
    var builder = TreeSource.Builder()
    #expect(refusal { try builder.add("a", name: "a", data: data) }?.code == .invalidInput)
  }

  @Test func aNodeKeepsItsTextAndItsFigures() throws {
    let sandbox = try Sandbox()
    var builder = TreeSource.Builder()
    try builder.add("b\0", under: "a", name: "", data: "{ \"n\":\n 12345678901234567890.10 }")
    try builder.add("a", name: "A")
    let tree = try sandbox.tree(builder.build())
    let node = try #require(try tree.node("b\0"))
    #expect(node.data == #"{"n":12345678901234567890.10}"#)
    #expect(node.name == "")
    #expect(node.parent == "a")
    #expect(node.level == 2)
    #expect(try tree.node("a")?.descendantCount == 1)
    #expect(try tree.node("b") == nil)
    let figures = try tree.nodes.statistics()
    let counts: [Int] = [figures.nodeCount, figures.topNodeCount, figures.leafCount, figures.depth]
    #expect(counts == [2, 1, 1, 2])
  }

  @Test func aTreeWithNodesIsNotOverwritten() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A")
    #expect(refusal { try tree.import(TreeSource("B")) }?.code == .treeNotEmpty)
    #expect(try tree.outline().ids() == "A")
  }

  @Test func aCancelledImportLeavesTheStoreAsItWas() throws {
    struct Cancelled: Error {}
    let sandbox = try Sandbox()
    _ = try sandbox.tree("A")
    let store = try sandbox.store()
    let large = try TreeSource(count: 20_000) { _ in nil }
    #expect(throws: Cancelled.self) {
      try store.defaultUser.tree(named: "large").import(large) { if $0 > 0.6 { throw Cancelled() } }
    }
    #expect(try store.treeNames() == ["main"])
    #expect(
      try sandbox.connection().integer(
        "SELECT count(*) FROM sqlite_schema WHERE name LIKE 'node_by%'") == 2)
    #expect(try store.defaultUser.tree(named: "large").import(large).added == 20_000)
    #expect(try store.check() == [])
  }

  @Test(arguments: [false, true])
  func anImportThatBypassesTheLogRestoresIt(hasReader: Bool) throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.store().defaultUser.tree()
    let reader = hasReader ? try sandbox.store().defaultUser.tree().outline() : nil
    var options = ImportOptions()
    options.locksOutReadersPast = 20_000
    var usedJournal = false
    let crash = try Sandbox()
    try tree.import(TreeSource(count: 150_000) { _ in nil }, options: options) { done in
      guard done == 1, FileManager.default.fileExists(atPath: sandbox.storePath + "-journal") else {
        return
      }
      usedJournal = true
      for (name, data) in try sandbox.contents() {
        try data.write(to: crash.folder.appending(path: name))
      }
    }
    #expect(usedJournal == !hasReader)
    let count = try reader?.refresh().count ?? tree.outline().count
    #expect(count == 150_000)
    for place in [sandbox, crash] {
      #expect(try place.store().check() == [])
      #expect(try place.connection().first("PRAGMA journal_mode") { $0.string(0) } == "wal")
    }
    #expect(try crash.store().treeNames() == [])
  }

  @Test func defaultsBelongToTheImportingUserAndStayOutOfTheLog() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.store().defaultUser.tree()
    var options = ImportOptions()
    options.expandsAll = true
    try tree.of("ana").import(TreeSource("A(B(c))"), options: options)
    #expect(try sandbox.connection().integer("SELECT count(*) FROM change_log") == 0)
    #expect(try tree.of("bo").outline().ids() == "A")
    #expect(try tree.of("ana").outline().toggle("B").changes.removed == [2..<3])
  }

  @Test func aReferenceIsAnIDOrElseAUniqueName() throws {
    let sandbox = try Sandbox()
    var builder = TreeSource.Builder()
    for (id, name) in [("1", "Twin"), ("2", "Twin"), ("3", "1"), ("4", "Only")] {
      try builder.add(NodeID(id), name: name)
    }
    let tree = try sandbox.tree(builder.build())
    #expect(try tree.nodes.resolve(["Only", "1"]) == ["4", "1"])
    #expect(
      refusal { try tree.nodes.resolve(["Twin"]) }?.description.contains(#""1" (at the top), "2""#)
        == true)
    #expect(refusal { try tree.nodes.resolve([""]) }?.code == .nodeNotFound)
  }
}
