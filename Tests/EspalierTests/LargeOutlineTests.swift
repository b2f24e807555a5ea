import Espalier
import TestSupport
import Testing

/// What only a tree of some size reaches: bulk actions, and the lists that windows keep.
struct LargeOutlineTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree(
      TreeSource(count: 24_000) { $0 == 0 ? nil : $0 <= 150 ? 0 : ($0 - 150) / 2 + 1 })
  }

  @Test func openingToALevelReplacesOlderMarksAndKeepsTheCounts() throws {
    let outline = try tree.outline()
    try outline.expand(["0", "5"], recursively: true)
    try outline.collapse(["7", "9000"])
    var table = try TableDouble(outline)
    try table.apply(outline.expand(toLevel: tree.nodes.statistics().depth), from: outline)
    #expect(outline.count == 24_000)
    try table.apply(outline.collapse(["7"]), from: outline)
    #expect(try sandbox.store().check().isEmpty)
  }

  @Test func aLargeSelectionMovesNoRow() throws {
    let outline = try tree.outline()
    try outline.expandAll()
    let changes = try outline.select((13_000..<24_000).map { NodeID(String($0)) })
    #expect(changes.removed.isEmpty)
    #expect(changes.inserted.isEmpty)
    #expect(!changes.updated.isEmpty)
  }

  @Test(arguments: [(2, false), (3, true)])
  func openingToALevelReachesALazyNodeAmongManyLeaves(level: Int, isOpened: Bool) throws {
    let flat = try sandbox.store().defaultUser.tree(named: "flat")
    try flat.import(TreeSource(count: 100) { $0 == 0 ? nil : 0 })
    try flat.edit { try $0.add("Unloaded", id: "lazy", at: .after("50"), isLazy: true) }
    let outline = try flat.outline()
    try outline.expand(toLevel: level)
    #expect(
      try outline.rows(in: 0...).filter(\.isExpanded).map(\.id)
        == (isOpened ? ["0", "lazy"] : ["0"]))
  }

  /// So many marks are logged in the order of their ids, which is not that of their stamps.
  @Test func theLastOfManySingleSelectionsWinsHereAndAtAPeer() throws {
    let outline = try tree.outline()
    try outline.updateSettings { $0.selection = .single }
    try outline.select((13_000..<24_000).reversed().map { NodeID(String($0)) })
    let other = try Sandbox()
    let copy = try other.tree(TreeSource(count: 24_000) { $0 == 0 ? nil : 0 }).outline()
    try copy.updateSettings { $0.selection = .single }
    _ = try sandbox.store().defaultUser.sync(with: other.store())
    try copy.refresh()
    #expect(
      try [outline, copy].map { try $0.selectedNodes().map(\.id) } == [["13000"], ["13000"]])
  }

  @Test(arguments: [nil, 2, 3, 6])
  func windowsFollowActionsAndEdits(maxLevel: Int?) throws {
    let outline = try tree.outline()
    try outline.expandAll()
    try outline.updateSettings { $0.maxLevel = maxLevel }
    func expectWindows() throws {
      let all = try outline.rows(in: 0...)
      #expect(all.map(\.level).max() == maxLevel ?? 9)
      for start in stride(from: 0, to: all.count, by: all.count / 17) {
        #expect(try outline.rows(in: start..<start + 9) == Array(all[start...].prefix(9)))
        #expect(try outline.index(of: all[start].id) == start)
      }
    }
    try expectWindows()
    try outline.collapse(["3", "200"])
    try tree.edit { try $0.move("4", to: .after("140")) }
    try outline.refresh()
    try expectWindows()
  }
}
