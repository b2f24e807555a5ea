import Espalier
import Foundation
import TestSupport
import Testing

struct OutlineTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  @Test func innerStateSurvivesACollapseAndAReopening() throws {
    do {
      let outline = try sandbox.tree("A(B(c)), D").outline()
      try outline.expand(["A", "B"])
      try outline.collapse(["A"])
      #expect(try outline.ids() == "A D")
    }
    let outline = try sandbox.store().defaultUser.tree().outline()
    let changes = try outline.expand(["A"])
    #expect(changes.inserted == [1..<3])
    #expect(changes.removed == [])
    #expect(changes.updated == [0..<1])
    #expect(try outline.ids() == "A B c D")
  }

  @Test func repeatingAnActionChangesNoRows() throws {
    let outline = try sandbox.tree("A(B(c)), D(d)").outline()
    let actions = [
      { try outline.expand(["A"]) }, { try outline.expand(["A"], recursively: true) },
      outline.expandAll,
      { try outline.collapse(["D"]) }, outline.collapseAll, { try outline.reveal("c") },
      { try outline.expand(toLevel: 2) },
    ]
    for action in actions {
      #expect(try !action().isEmpty)
      #expect(try action().isEmpty)
    }
  }

  @Test func aSmallBulkChangeKeepsTheRowsThatStay() throws {
    let outline = try sandbox.tree("A(B(c)), D(d), E").outline()
    try outline.expand(["A"])
    let changes = try outline.expandAll()
    #expect(changes.removed == [])
    #expect(changes.inserted == [2..<3, 4..<5])
    #expect(try outline.collapseAll().removed == [1..<3, 4..<5])
  }

  @Test func aLeafIsActivatedAndNothingIsWritten() throws {
    let outline = try sandbox.tree("A(a)").outline()
    #expect(try outline.toggle("a").effect == .activated)
    #expect(try outline.expand(["a"]).isEmpty)
    #expect(try sandbox.connection().integer("SELECT count(*) FROM user") == 0)
  }

  @Test func oneUnknownIDRefusesTheWholeAction() throws {
    let outline = try sandbox.tree("A(a)").outline()
    for unknown: NodeID in ["missing", ""] {
      #expect(refusal { try outline.expand(["A", unknown]) }?.code == .nodeNotFound)
    }
    #expect(try outline.refresh().isEmpty)
    #expect(try outline.ids() == "A")
  }

  @Test func aRootedOutlineKeepsToItsSubtree() throws {
    let tree = try sandbox.tree("A(B(C(c))), D(d)")
    let outline = try tree.outline(root: "B")
    #expect(
      try outline.rows(in: 0...).map { "\($0.id) \($0.level) \($0.parent ?? "")" } == ["C 1 B"])
    for outside: NodeID in ["A", "B", "D"] {
      #expect(refusal { try outline.toggle(outside) }?.code == .nodeNotFound)
    }
    try outline.reveal("c")
    #expect(try tree.outline().ids() == "A D")
    #expect(refusal { try tree.outline(root: "missing") }?.code == .nodeNotFound)
  }

  @Test func anyRangeMayBeAskedFor() throws {
    let outline = try sandbox.tree("A, B, C").outline()
    #expect(try outline.rows(in: -5..<2).count == 2)
    #expect(try outline.rows(in: 10...).isEmpty)
    #expect(try outline.rows(in: 1...Int.max).map(\.index) == [1, 2])
    #expect(try outline.rows(in: ...Int.max).count == 3)
    #expect(try outline.rows(in: ..<Int.min).isEmpty)
  }

  @Test func idsAreComparedByTheirBytes() throws {
    let composed: NodeID = "\u{E9}"
    let decomposed: NodeID = "e\u{301}"
    #expect(composed != decomposed)
    #expect(Set([composed, decomposed]).count == 2)
    let outline = try sandbox.tree("\(composed)(a), \(decomposed)(b)").outline()
    try outline.expand([decomposed])
    #expect(try outline.rows(in: 0...).map(\.id) == [composed, decomposed, "b"])
  }

  @Test func anOutlineCannotChangeWhileItStreams() throws {
    let outline = try sandbox.tree("A(a), B").outline()
    var seen = 0
    try outline.forEachRow(in: 0...) { row in
      seen += 1
      let reread = try outline.rows(in: row.index...row.index)
      #expect(reread == [row])
      #expect(refusal { try outline.toggle("A") }?.code == .notAllowed)
    }
    #expect(seen == 2)
  }

  @Test func marksWaitForTheirNodes() throws {
    let tree = try sandbox.store().defaultUser.tree()
    let outline = try tree.outline()
    #expect(try outline.expandAll().count == 0)
    try tree.import(TreeSource("A(B(c))"))
    #expect(outline.count == 0)
    #expect(try outline.refresh().inserted == [0..<3])
  }

  @Test func theLogStaysShortUnderManyActions() throws {
    let outline = try sandbox.tree("A(a)").outline()
    for _ in 0..<2_000 { try outline.toggle("A") }
    #expect(try Data(contentsOf: URL(filePath: sandbox.storePath + "-wal")).count < 5_000_000)
    #expect(try sandbox.connection().integer("SELECT count(*) FROM change_log") == 1)
  }

  @Test func concurrentWritersLoseNothing() async throws {
    _ = try sandbox.tree(TreeSource(count: 320) { $0 < 160 ? nil : $0 - 160 })
    try await withThrowingDiscardingTaskGroup { group in
      for writer in 0..<4 {
        group.addTask {
          let outline = try sandbox.store().defaultUser.tree().outline()
          for node in stride(from: writer, to: 160, by: 4) { try outline.toggle("\(node)") }
        }
      }
    }
    #expect(try sandbox.store().defaultUser.tree().outline().count == 320)
    #expect(try sandbox.store().check() == [])
  }
}
