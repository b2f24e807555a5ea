import Espalier
import TestSupport
import Testing

/// A whole import is one step, and its summary names others' changes that it overrides.
struct ImportHistoryTests {
  @Test(
    arguments: KeptTree.Kind.allCases,
    [
      (ImportOptions.Mode.replace, "H(n(a), F), c"), (.replace, "b(G(F(a))), H(c)"), (.replace, ""),
      (.under("F"), "n(m), o"), (.under("c"), "n(m)"), (.replacing(under: "F"), "n(b), c, a"),
    ])
  func anImportIsUndoneAndRedone(kind: KeptTree.Kind, work: (ImportOptions.Mode, String)) throws {
    let tree = try KeptTree(kind, "F(a, G(b)), H(c)")
    try tree.ana.rename("a", to: "x")
    try tree.ana.setData(of: "b", to: #"{"k":1}"#)
    try expectUndoAndRedo(of: TreeSource(work.1), mode: work.0, in: tree)
  }

  @Test(arguments: KeptTree.Kind.allCases, [false, true])
  func aLargeImportIsUndoneAndRedone(kind: KeptTree.Kind, isFlat: Bool) throws {
    let source = try TreeSource(count: 60) { isFlat || $0 < 3 ? nil : $0 / 3 - 1 }
    try expectUndoAndRedo(of: source, mode: .fill, in: KeptTree(kind, ""))
    try expectUndoAndRedo(of: source, mode: .under("a"), in: KeptTree(kind, "F(a)"))
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aLargeReplacementIsUndoneAndRedone(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, TreeSource(count: 30) { $0 < 3 ? nil : $0 / 3 - 1 })
    let source = try TreeSource(count: 90) { $0 < 7 ? nil : $0 / 7 - 1 }
    try expectUndoAndRedo(of: source, mode: .replace, in: tree)
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func workInALargeImportRefusesItsUndo(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, TreeSource(count: 60) { $0 == 0 ? nil : $0 / 3 })
    try tree.bo.rename("50", to: "x")
    #expect(refusal { try tree.ana.undoStep() }?.code == .changedSince)
  }

  @Test func anImportsUndoTravels() async throws {
    let team = try await Team("F(a, b), H")
    try team.p.import(TreeSource("H(n(a))"), options: .with(.replace))
    #expect(try await team.sync() == "H(n(a))")
    #expect(try Set(team.q.nodes.history().map(\.step)).count == 1)
    try team.p.undoStep()
    #expect(try await team.sync() == "F(a, b), H")
  }

  @Test(arguments: KeptTree.Kind.allCases, [false, true])
  func aSummaryNamesOthersChanges(kind: KeptTree.Kind, isDryRun: Bool) throws {
    let notation = "F(a, b, c, d, e), H"
    let tree = try KeptTree(kind, notation)
    try tree.bo.rename("a", to: "x")
    try tree.bo.move("b", under: "H")
    try tree.bo.setData(of: "c", to: #"{"k":1}"#)
    try tree.bo.remove("d")
    try tree.bo.add("n", under: "H")
    try tree.ana.rename("e", to: "y")
    var options = ImportOptions.with(.replace)
    options.isDryRun = isDryRun
    let overridden = try tree.ana.import(TreeSource(notation), options: options).overridden
    #expect(
      overridden.map { "\($0.id) \($0.kind) by \($0.author)" }.sorted() == [
        "a renamed by bo", "b moved by bo", "c data by bo", "d removed by bo", "n added by bo",
      ])
  }

  @Test func aSummaryNamesTenChangesFromASync() async throws {
    let notation = (0..<12).map { "n\($0)" }.joined(separator: ", ")
    let team = try await Team(notation)
    try team.q.edit { for node in 0..<12 { try $0.rename("n\(node)", to: "x") } }
    let time = try team.q.lastStep().time
    try await team.sync()
    let summary = try team.p.import(TreeSource(notation), options: .with(.replace))
    #expect(summary.changed == 12)
    #expect(
      summary.overridden.map { "\($0.name) \($0.author)" } == Array(repeating: "x bo", count: 10))
    #expect(Set(summary.overridden.map(\.time)) == [time])
  }

  private func expectUndoAndRedo(
    of source: TreeSource, mode: ImportOptions.Mode, in tree: KeptTree,
    at location: SourceLocation = #_sourceLocation
  ) throws {
    let before = try tree.nodes.descendants(of: nil)
    try tree.ana.import(source, options: .forcing(mode))
    let after = try tree.nodes.descendants(of: nil)
    try #require(after != before, sourceLocation: location)
    try tree.ana.undoStep()
    #expect(try tree.nodes.descendants(of: nil) == before, sourceLocation: location)
    try tree.ana.undoStep(tree.ana.lastStep().number)
    #expect(try tree.nodes.descendants(of: nil) == after, sourceLocation: location)
    #expect(try tree.store.check().isEmpty, sourceLocation: location)
  }
}
