import Espalier
import TestSupport
import Testing

/// What real stores can do at a hub's quota, on every back end. Ana owns the tree, and Bo is a member.
struct TreeQuotaContract {
  private struct Group {
    let sandbox: Sandbox
    let hub: DirectHub
    let ana: Member
    let bo: Member

    /// Shares `A(a), B(b)` under a quota that has room for about 12 more nodes. A batch holds 4 changes.
    init(_ backEnd: BackEnd, role: TreeRole = .writer) async throws {
      sandbox = try Sandbox()
      hub = try DirectHub(backEnd.storage(in: sandbox), bytes: 900, batchSize: 4)
      ana = try Member("ana", at: sandbox.path("ana.db"))
      bo = try Member("bo", at: sandbox.path("bo.db"))
      try ana.tree.import(TreeSource("A(a), B(b)"))
      try ana.tree.startSyncing()
      try await ana.sync(with: hub)
      try hub.give(role, to: "bo")
      try await bo.join(hub)
    }

    /// Has Ana import `A(a), B(b)` with a further branch of so many leaves, and returns that tree.
    @discardableResult
    func replace(adding branch: String, leaves: Int) throws -> String {
      let notation =
        "A(a), B(b), \(branch)(\((1...leaves).map { "\(branch)\($0)" }.joined(separator: ", ")))"
      var options = ImportOptions.with(.replace)
      options.force = true
      try ana.tree.import(TreeSource(notation), options: options)
      return notation
    }

    /// The tree that Bo has after a sync.
    func received() async throws -> String {
      #expect(try await bo.sync(with: hub) == nil)
      return try bo.tree.nodes.notation()
    }
  }

  @Test(arguments: BackEnd.allCases) func removingNodesMakesRoom(backEnd: BackEnd) async throws {
    let group = try await Group(backEnd)
    try group.replace(adding: "C", leaves: 11)
    #expect(try await group.ana.sync(with: group.hub) == nil)
    try group.ana.tree.edit { try $0.add(String(repeating: "d", count: 99), id: "D") }
    #expect(try await group.ana.sync(with: group.hub) == .quotaExceeded)
    try group.ana.tree.edit { try $0.remove("C", recursively: true) }
    #expect(try await group.ana.sync(with: group.hub) == nil)
    #expect(try await group.received() == "A(a), B(b), D")
  }

  @Test(arguments: BackEnd.allCases) func othersGetNoneOfARefusedImportButALaterRemoval(
    backEnd: BackEnd
  ) async throws {
    let group = try await Group(backEnd)
    var options = ImportOptions.with(.replace)
    options.force = true
    let leaves = (1...20).map { "C\($0)" }.joined(separator: ", ")
    try group.ana.tree.import(TreeSource("A(a), B, C(\(leaves))"), options: options)
    #expect(try await group.ana.sync(with: group.hub) == .quotaExceeded)
    #expect(try await group.received() == "A(a), B(b)")
    try group.ana.tree.edit { try $0.remove("A", recursively: true) }
    #expect(try await group.ana.sync(with: group.hub) == .quotaExceeded)
    #expect(try await group.received() == "B(b)")
  }

  @Test(arguments: BackEnd.allCases) func anImportThatFitsALoweredLimitGoesThrough(backEnd: BackEnd)
    async throws
  {
    let group = try await Group(backEnd)
    try group.replace(adding: "C", leaves: 11)
    #expect(try await group.ana.sync(with: group.hub) == nil)
    let lowered = try DirectHub(group.hub.storage, bytes: 400, batchSize: 2)
    let smaller = try group.replace(adding: "D", leaves: 3)
    #expect(try await group.ana.sync(with: lowered) == nil)
    #expect(try await group.received() == smaller)
  }

  @Test(arguments: BackEnd.allCases) func whatDependsOnARefusedStepWaitsForIt(backEnd: BackEnd)
    async throws
  {
    let group = try await Group(backEnd)
    let leaves = (1...20).map { "C\($0)" }.joined(separator: ", ")
    try group.ana.tree.import(TreeSource("A, B(b, a), C(\(leaves))"), options: .with(.replace))
    try group.ana.tree.edit { try $0.remove("A") }
    try group.ana.tree.edit { try $0.move("b", to: .under("C")) }
    #expect(try await group.ana.sync(with: group.hub) == .quotaExceeded)
    #expect(try await group.received() == "A(a), B(b)")
  }

  @Test(arguments: BackEnd.allCases) func undoingARefusedImportEndsTheRefusal(backEnd: BackEnd)
    async throws
  {
    let group = try await Group(backEnd)
    try group.replace(adding: "C", leaves: 40)
    #expect(try await group.ana.sync(with: group.hub) == .quotaExceeded)
    try group.ana.tree.undoStep()
    try group.ana.tree.edit { try $0.add("D", id: "D") }
    #expect(try await group.ana.sync(with: group.hub) == nil)
    #expect(try await group.received() == "A(a), B(b), D")
  }

  @Test(arguments: BackEnd.allCases) func aReplacingImportGoesThroughIfItsOutcomeFits(
    backEnd: BackEnd
  )
    async throws
  {
    let group = try await Group(backEnd)
    for branch in ["C", "D", "E"] {
      let notation = try group.replace(adding: branch, leaves: 11)
      #expect(try await group.ana.sync(with: group.hub) == nil)
      #expect(try await group.received() == notation)
    }
  }

  @Test(arguments: BackEnd.allCases) func aReaderWhoSyncsTwoOfTheirStoresIsNotRefused(
    backEnd: BackEnd
  )
    async throws
  {
    let group = try await Group(backEnd, role: .reader)
    let laptop = try Member("bo", at: group.sandbox.path("laptop.db"))
    try await laptop.join(group.hub)
    try group.ana.tree.edit {
      try $0.remove("A", recursively: true)
      try $0.add("C", id: "C")
    }
    try await group.ana.sync(with: group.hub)
    #expect(try await group.received() == "B(b), C")
    let summary = try laptop.user.sync(with: Store(path: group.sandbox.path("bo.db")))
    #expect(summary.trees.map(\.refusal?.code) == [nil])
    #expect(try laptop.tree.nodes.notation() == "B(b), C")
    #expect(try await laptop.sync(with: group.hub) == nil)
    #expect(try await group.received() == "B(b), C")
  }
}
