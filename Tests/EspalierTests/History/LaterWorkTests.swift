import Espalier
import TestSupport
import Testing

/// An undo must see later work, and reverse a step whole or not at all, whatever has come between.
struct LaterWorkTests {
  @Test(arguments: KeptTree.Kind.allCases)
  func emptyingTheTrashHidesNoLaterMove(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a), H")
    try tree.ana.add("G")
    let step = try tree.ana.lastStep()
    try tree.bo.move("a", under: "G")
    try tree.ana.remove("F")
    try tree.nodes.emptyTrash()
    #expect(refusal { try tree.ana.undoStep(step.number) }?.code == .changedSince)
    #expect(try tree.shown() == "H, G(a)")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aStepWhoseRemovalIsForgottenIsNotHalfUndone(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a), H")
    try tree.ana.import(TreeSource("H(z)"), options: .with(.replace))
    try tree.nodes.emptyTrash()
    #expect(refusal { try tree.ana.undoStep() }?.code == .notAllowed)
    #expect(try tree.shown() == "H(z)")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aNameThatWasChangedBackIsLaterWork(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "a")
    try tree.ana.rename("a", to: "x")
    try tree.bo.rename("a", to: "y")
    try tree.bo.rename("a", to: "x")
    #expect(refusal { try tree.ana.undoStep() }?.code == .changedSince)
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func undoingALargeImportSparesWhatAnUndoHasBroughtBack(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a)")
    try tree.ana.remove("F")
    let removal = try tree.ana.lastStep()
    try tree.ana.import(TreeSource(count: 30) { _ in nil })
    let filling = try tree.ana.lastStep()
    try tree.ana.undoStep(removal.number)
    #expect(refusal { try tree.ana.undoStep(filling.number) }?.code == .changedSince)
    #expect(try tree.nodes.statistics().nodeCount == 32)
  }

  @Test(arguments: KeptTree.Kind.allCases, ["F", "a"] as [NodeID])
  func undoGoesBackPastAnIDThatWasUsedAgain(kind: KeptTree.Kind, id: NodeID) throws {
    let tree = try KeptTree(kind, "F(a, b), H")
    let before = try tree.nodes.descendants(of: nil)
    try tree.ana.remove("F")
    try tree.ana.edit { try $0.add("New", id: id, at: .under("H")) }
    try tree.ana.undoStep()
    try tree.ana.undoStep()
    #expect(try tree.shown() == "F(a, b), H")
    #expect(try tree.nodes.descendants(of: nil) == before)
  }

  @Test(arguments: [JoinMode.replace, .merge])
  func noUndoReachesPastAJoin(mode: JoinMode) throws {
    let both = try Devices(nil)
    try both.p.import(TreeSource("F(a, z)"))
    try both.p.startSyncing()
    try both.q.import(TreeSource("F(a)"))
    try both.q.join(from: both.stores[0], mode: mode)
    #expect(refusal { try both.q.undoStep() }?.code == .notAllowed)
    #expect(try both.sync() == "F(a, z)")
  }

  @Test func workThatArrivesWithAnAddKeepsItsOwnAuthor() throws {
    let both = try Devices("F")
    try both.p.of("bo").add("c", under: "F")
    try both.p.of("cy").rename("c", to: "Cy's")
    try both.sync()
    let entries = try both.q.nodes.history(of: "c")
    #expect(entries.map { "\($0.kind) \($0.step.author ?? "")" } == ["renamed cy", "added bo"])
    #expect(refusal { try both.q.undoStep(entries[1].step.number) }?.code == .changedSince)
  }

  @Test(arguments: ["a", "added"] as [NodeID]) func aPurgeReachesADeviceAfterItsIDIsUsedAgain(
    id: NodeID
  ) throws {
    let both = try Devices("F(a)")
    try both.p.add("added")
    try both.p.setData(of: id, to: #"{"k":"secret"}"#)
    try both.sync()
    try both.p.purge(id)
    try both.p.add(id)
    try both.sync()
    try both.stores[1].close()
    #expect(try both.sandboxes[1].words(among: "secret", "added") == ["added"])
  }

  @Test func aMarkOnARemovedNodeStaysHomeUntilTheNodeIsBack() throws {
    let both = try Devices("F")
    try both.p.add("secret")
    try both.p.outline().select(["secret"])
    try both.p.remove("secret")
    try both.sync()
    #expect(try both.sandboxes[1].words(among: "secret") == [])
    try both.p.restore("secret")
    try both.sync()
    #expect(try both.q.outline().check(of: "secret") == .on)
  }
}
