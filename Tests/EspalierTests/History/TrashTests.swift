import Espalier
import TestSupport
import Testing

/// Removed nodes can come back, and can be erased for good.
struct TrashTests {
  @Test(arguments: KeptTree.Kind.allCases)
  func removalsAreListedNewestFirst(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(G(a, b), c), H")
    try tree.ana.rename("G", to: "Grapes")
    try tree.ana.remove("G")
    try tree.bo.remove("H")
    let trash = try tree.nodes.trash()
    #expect(trash.map(\.id) == ["H", "G"])
    #expect(trash.map(\.name) == ["H", "Grapes"])
    #expect(trash.map(\.parent) == [nil, "F"])
    #expect(trash.map(\.nodeCount) == [1, 3])
    #expect(trash.map(\.step.author) == ["bo", "ana"])
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aRestoreBringsBackPlacesAndData(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(x, G(a(b), c), y)")
    try tree.ana.setData(of: "b", to: #"{"k":[1],"l":"m"}"#)
    try tree.ana.rename("c", to: "Cherry")
    let before = try tree.nodes.descendants(of: nil)
    try tree.ana.remove("G")
    #expect(try tree.bo.restore("G") == 4)
    #expect(try tree.shown() == "F(x, G(a(b), c), y)")
    #expect(try tree.nodes.descendants(of: nil) == before)
    #expect(try tree.ana.trashIDs() == [])
    #expect(refusal { try tree.ana.restore("G") }?.code == .nodeNotFound)
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aRemovalWhoseIDIsInUseAgainStaysInTheTrash(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a), H")
    try tree.ana.remove("F")
    let step = try tree.ana.lastStep().number
    try tree.ana.edit { try $0.add("New", id: "F", at: .top) }
    let error = refusal { try tree.ana.restore("F") }
    #expect(error?.code == .duplicateID)
    #expect(error?.description.hasSuffix("and then undo step \(step)") == true)
    #expect(try tree.ana.trashIDs() == ["F"])
    try tree.ana.remove("F")
    try tree.ana.undoStep(step)
    #expect(try tree.shown() == "F(a), H")
    #expect(try tree.ana.name(of: "F") == "F")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aStepWithTheClockAheadKeepsNoLaterOneFromExpiring(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "Secret, Herbs, Early")
    tree.clock.pass(days: 365)
    try tree.ana.remove("Early")
    tree.clock.pass(days: -365)
    try tree.ana.add("Late")
    tree.clock.pass(days: 40)
    try tree.ana.add("Later")
    try tree.ana.remove("Secret")
    tree.clock.pass(days: 40)
    try tree.ana.add("Last")
    try tree.store.close()
    #expect(try tree.sandbox.words(among: "Secret", "Herbs") == ["Herbs"])
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aFolderIsRestoredBeforeWhatLeftItEarlier(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a, b)")
    try tree.ana.remove("a")
    try tree.ana.remove("F")
    #expect(refusal { try tree.ana.restore("a") }?.code == .nodeNotFound)
    #expect(refusal { try tree.ana.restore("b") }?.code == .nodeNotFound)
    try tree.ana.restore("F")
    #expect(try tree.shown() == "F(b)")
    try tree.ana.restore("a")
    #expect(try tree.shown() == "F(a, b)")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func whatAnImportRemovesCanBeRestored(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a, b), H")
    try tree.ana.import(TreeSource("H(b)"), options: .with(.replace))
    #expect(try tree.nodes.trash().map(\.nodeCount) == [2])
    #expect(try tree.ana.restore("F") == 2)
    #expect(try tree.shown() == "F(a), H(b)")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func anEmptiedTrashLeavesNoText(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "Fruit(apple), Herbs")
    try tree.ana.rename("apple", to: "Russet")
    try tree.ana.rename("Herbs", to: "x")
    try tree.ana.remove("Fruit")
    #expect(try tree.nodes.emptyTrash().map(\.id) == ["Fruit"])
    #expect(try tree.ana.trashIDs() == [])
    #expect(refusal { try tree.ana.restore("Fruit") }?.code == .nodeNotFound)
    #expect(try tree.nodes.history(limit: 1).lines == ["renamed Herbs Herbs>x"])
    #expect(try tree.shown() == "Herbs")
    try tree.store.close()
    #expect(try tree.sandbox.words(among: "Fruit", "apple", "Russet", "Herbs") == ["Herbs"])
  }

  @Test func anotherDeviceKeepsItsOwnTrash() throws {
    let both = try Devices("F(a), H")
    try both.p.remove("F")
    try both.sync()
    try both.p.nodes.emptyTrash()
    try both.sync()
    #expect(try both.q.restore("F") == 2)
    #expect(try both.sync() == "F(a), H")
  }

  @Test(arguments: KeptTree.Kind.allCases, [false, true])
  func aPurgeLeavesNoByteOfTheText(kind: KeptTree.Kind, isInTrash: Bool) throws {
    let tree = try KeptTree(kind, "Fruit(apple, banana), Herbs(thyme)")
    try tree.ana.setData(of: "apple", to: #"{"grower":"Hillside"}"#)
    try tree.ana.rename("apple", to: "Russet")
    try tree.ana.rename("apple", to: "Pippin")
    try tree.bo.outline().select(["apple"])
    try tree.ana.remove("banana")
    try tree.ana.remove("thyme")
    if isInTrash { try tree.ana.remove("Fruit") }
    #expect(try tree.ana.purge("Fruit") == 3)
    #expect(try tree.shown() == "Herbs")
    #expect(try tree.ana.trashIDs() == ["thyme"])
    #expect(refusal { try tree.ana.restore("Fruit") }?.code == .nodeNotFound)
    try tree.store.close()
    #expect(
      try tree.sandbox.words(
        among: "Fruit", "apple", "banana", "grower", "Hillside", "Russet", "Pippin", "thyme") == [
          "thyme"
        ])
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aPurgeSparesWhatWasMovedOut(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "Fruit(tomato), Herbs")
    try tree.ana.move("tomato", under: "Herbs")
    #expect(try tree.ana.purge("Fruit") == 1)
    #expect(try tree.shown() == "Herbs(tomato)")
    try tree.store.close()
    #expect(try tree.sandbox.words(among: "Fruit", "tomato") == ["tomato"])
  }

  @Test(arguments: KeptTree.Kind.allCases) func aPurgeIsFinal(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a), H")
    try tree.ana.purge("F")
    let step = try tree.ana.lastStep()
    #expect(try tree.nodes.history(limit: 1).lines == ["purged  >"])
    #expect(refusal { try tree.ana.undoStep(step.number) }?.code == .notAllowed)
    #expect(refusal { try tree.ana.purge("unknown") }?.code == .nodeNotFound)
    try tree.ana.add("F")
    #expect(try tree.shown() == "H, F")
  }

  @Test(arguments: [KeptTree.Kind.syncedWithBase, .syncedFromEmpty])
  func theTrashOutlivesTheSync(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a, b), H")
    try tree.ana.setData(of: "a", to: #"{"k":1}"#)
    let before = try tree.nodes.descendants(of: nil)
    try tree.ana.remove("F")
    try tree.nodes.stopSyncing()
    #expect(try tree.ana.restore("F") == 3)
    #expect(try tree.nodes.descendants(of: nil) == before)
  }

  @Test func anothersRemovalOutlivesTheSyncToo() throws {
    let both = try Devices("F(a, b), H")
    try both.q.remove("F")
    try both.sync()
    try both.p.nodes.stopSyncing()
    try both.p.restore("F")
    #expect(try both.p.nodes.notation() == "F(a, b), H")
  }

  @Test func aRemovalFromBeforeTheSyncCanBeRestored() throws {
    let both = try Devices(nil)
    try both.p.import(TreeSource("F(a), H"))
    try both.p.remove("F")
    try both.p.startSyncing()
    try both.q.join(from: both.stores[0])
    try both.p.restore("F")
    #expect(try both.sync() == "F(a), H")
  }

  @Test(arguments: [KeptTree.Kind.syncedWithBase, .syncedFromEmpty])
  func noJoinCarriesTheTrashOrTheHistory(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "Fruit(apple), H")
    try tree.ana.add("quince", under: "Fruit")
    try tree.ana.setData(of: "apple", to: #"{"grower":"Hillside"}"#)
    try tree.ana.rename("H", to: "Weeds")
    try tree.ana.rename("H", to: "Spices")
    try tree.ana.remove("Fruit")
    let joined = try Sandbox()
    try joined.store().user(named: "ana").tree().join(from: tree.store)
    #expect(
      try joined.words(among: "Fruit", "apple", "quince", "grower", "Hillside", "Weeds", "Spices")
        == ["Spices"])
    #expect(try tree.ana.restore("Fruit") == 3)
  }
}
