import Espalier
import TestSupport
import Testing

/// An undo reverses one step, and never overrides later work.
struct UndoStepTests {
  @Test(arguments: KeptTree.Kind.allCases) func eachUndoGoesFurtherBack(kind: KeptTree.Kind) throws
  {
    let tree = try KeptTree(kind, "F(b, a, c), H")
    let edits: [(UserTree) throws -> Void] = [
      { try $0.add("d", under: "F") }, { try $0.rename("d", to: "x") },
      { try $0.rename("d", to: "y") }, { try $0.setData(of: "a", to: #"{"k":1}"#) },
      { try $0.move("a", under: "H") }, { try $0.edit { try $0.move("d", to: .before("b")) } },
      { try $0.edit { try $0.sortChildren(of: "F") } }, { try $0.remove("F") },
    ]
    var states: [[Node]] = []
    for edit in edits {
      states.append(try tree.nodes.descendants(of: nil))
      try edit(tree.ana)
    }
    for state in states.reversed() {
      try tree.ana.undoStep()
      #expect(try tree.nodes.descendants(of: nil) == state)
    }
    try tree.ana.undoStep()
    #expect(try tree.shown() == "")
    #expect(refusal { try tree.ana.undoStep() }?.code == .notAllowed)
  }

  @Test(arguments: KeptTree.Kind.allCases) func undoingAnUndoRedoes(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a), H(b)")
    try tree.ana.edit {
      try $0.add("c", id: "c", at: .under("H"))
      try $0.move("a", to: .under("c"))
      try $0.remove("F")
    }
    let step = try tree.ana.lastStep().number
    #expect(try tree.ana.undoStep().number == step)
    #expect(try tree.shown() == "F(a), H(b)")
    let undo = try tree.ana.lastStep()
    #expect(undo.undoes == step)
    #expect(try tree.nodes.history().first { $0.step.number == step }?.step.isUndone == true)
    #expect(refusal { try tree.ana.undoStep(step) }?.code == .notAllowed)
    try tree.ana.undoStep(undo.number)
    #expect(try tree.shown() == "H(b, c(a))")
    try tree.ana.undoStep()
    #expect(try tree.shown() == "F(a), H(b)")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func anothersStepIsUndoneOnlyByItsNumber(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "a, b")
    try tree.ana.rename("a", to: "x")
    try tree.bo.rename("b", to: "y")
    let step = try tree.bo.lastStep().number
    try tree.ana.undoStep()
    #expect(try tree.nodes.descendants(of: nil).map(\.name) == ["a", "y"])
    try tree.ana.undoStep(step)
    #expect(try tree.ana.name(of: "b") == "b")
    #expect(refusal { try tree.ana.undoStep(1_000) }?.code == .notAllowed)
  }

  /// A step, and later work that its undo would override.
  enum Clash: CaseIterable {
    case name, value, parent, order, orderAfterSort, childOfAdded, nameOfAdded

    func edit(_ tree: UserTree) throws {
      switch self {
      case .name: try tree.rename("a", to: "x")
      case .value: try tree.setData(of: "a", to: #"{"k":1}"#)
      case .parent: try tree.move("a", under: "G")
      case .order: try tree.edit { try $0.move("a", to: .after("b")) }
      case .orderAfterSort: try tree.edit { try $0.sortChildren(of: "F", descending: true) }
      case .childOfAdded, .nameOfAdded: try tree.add("d")
      }
    }

    func editLater(_ tree: UserTree) throws {
      switch self {
      case .name: try tree.rename("a", to: "y")
      case .value: try tree.setData(of: "a", to: #"{"k":2}"#)
      case .parent: try tree.move("a", under: "H")
      case .order: try tree.edit { try $0.move("a", to: .after("c")) }
      case .orderAfterSort: try tree.edit { try $0.move("b", to: .first(under: "F")) }
      case .childOfAdded: try tree.add("e", under: "d")
      case .nameOfAdded: try tree.rename("d", to: "y")
      }
    }
  }

  @Test(arguments: KeptTree.Kind.allCases, Clash.allCases)
  func laterWorkRefusesAnUndo(kind: KeptTree.Kind, clash: Clash) throws {
    let tree = try KeptTree(kind, "F(a, b, c), G, H")
    let first = try tree.nodes.descendants(of: nil)
    try clash.edit(tree.ana)
    try clash.editLater(tree.bo)
    let last = try tree.nodes.descendants(of: nil)
    #expect(refusal { try tree.ana.undoStep() }?.code == .changedSince)
    #expect(try tree.nodes.descendants(of: nil) == last)
    try tree.bo.undoStep()
    try tree.ana.undoStep()
    #expect(try tree.nodes.descendants(of: nil) == first)
  }

  @Test(arguments: Clash.allCases) func laterWorkFromASyncRefusesAnUndo(clash: Clash) async throws {
    let team = try await Team("F(a, b, c), G, H")
    try clash.edit(team.p)
    try await team.sync()
    try clash.editLater(team.q)
    try await team.sync(startedBy: 1)
    #expect(refusal { try team.p.undoStep() }?.code == .changedSince)
  }

  @Test(arguments: [Clash.name, .value, .parent, .order, .childOfAdded, .nameOfAdded])
  func anUndoLosesToLaterWorkThatHasYetToArrive(clash: Clash) async throws {
    let team = try await Team("F(a, b, c), G, H")
    try clash.edit(team.p)
    try await team.sync()
    try clash.editLater(team.q)
    let later = try team.q.nodes.descendants(of: nil)
    try team.p.undoStep()
    try await team.sync()
    #expect(try team.p.nodes.descendants(of: nil) == later)
  }

  @Test(arguments: Clash.allCases) func aStepFromASyncCanBeUndone(clash: Clash) async throws {
    let team = try await Team("F(a, b, c), G, H")
    let first = try team.p.nodes.descendants(of: nil)
    try clash.edit(team.q)
    try await team.sync()
    try team.p.undoStep(team.p.lastStep().number)
    try await team.sync()
    #expect(try team.q.nodes.descendants(of: nil) == first)
  }

  @Test(arguments: KeptTree.Kind.allCases) func dataIsComparedByKey(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "a")
    try tree.ana.setData(of: "a", to: #"{"gone":0,"k":1,"l":1}"#)
    try tree.ana.setData(of: "a", to: #"{"k":2,"l":1,"new":0}"#)
    try tree.bo.setData(of: "a", to: #"{"k":2,"l":3,"new":0}"#)
    try tree.bo.rename("a", to: "x")
    try tree.ana.undoStep()
    let node = try #require(try tree.nodes.node("a"))
    #expect(["gone", "k", "l", "new"].map(node.value) == ["0", "1", "3", nil])
    #expect(node.name == "x")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aRefusedUndoChangesNothing(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "a, b, c")
    try tree.ana.edit { for id: NodeID in ["a", "b", "c"] { try $0.rename(id, to: "x") } }
    try tree.bo.rename("b", to: "y")
    let history = try tree.nodes.history()
    #expect(refusal { try tree.ana.undoStep() }?.code == .changedSince)
    #expect(try tree.nodes.descendants(of: nil).map(\.name) == ["x", "y", "x"])
    #expect(try tree.nodes.history() == history)
  }

  @Test func undoingARemovalKeepsWhatOthersDidInIt() async throws {
    let team = try await Team("F(a, b, c), H")
    try team.p.remove("F")
    try team.q.rename("a", to: "x")
    try team.q.move("b", under: "H")
    #expect(try await team.sync() == "F(a), H(b)")
    try team.p.undoStep()
    #expect(try await team.sync() == "F(a, c), H(b)")
    #expect(try team.q.name(of: "a") == "x")
  }

  @Test(arguments: KeptTree.Kind.allCases) func aSortOfEveryLevelIsUndone(kind: KeptTree.Kind)
    throws
  {
    let tree = try KeptTree(kind, "H(e, c, f, d), F(b(z, y), a), G")
    try tree.ana.edit { try $0.sortChildren(of: nil, recursively: true) }
    #expect(try tree.shown() == "F(a, b(y, z)), G, H(c, d, e, f)")
    try tree.ana.undoStep()
    #expect(try tree.shown() == "H(e, c, f, d), F(b(z, y), a), G")
  }
}
