import Espalier
import TestSupport
import Testing

struct QueryTests {
  @Test(arguments: 0..<5)
  func queriesAgreeWithAPlainModel(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let parents = (0..<120).map { $0 == 0 || random.oneIn(30) ? nil : random.below($0) }
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: parents.count) { parents[$0] })
    let paths = parents.indices.map { Array(sequence(first: $0) { parents[$0] }.reversed()) }
    let ordered = paths.sorted { $0.lexicographicallyPrecedes($1) }
    func expected(_ number: Int) throws -> Node { try #require(try tree.node("\(number)")) }

    #expect(
      try tree.nodes.children(of: nil) == paths.filter { $0.count == 1 }.map { try expected($0[0]) }
    )
    for (number, path) in paths.enumerated().prefix(40) {
      let id: NodeID = "\(number)"
      #expect(try tree.nodes.nodes([id]) == [expected(number)])
      #expect(try tree.nodes.ancestors(of: id) == path.dropLast().map(expected))

      let other = random.below(paths.count)
      let shared = zip(path, paths[other]).prefix { $0 == $1 }.last?.0
      #expect(try tree.nodes.commonAncestor(of: [id, "\(other)"]) == shared.map(expected))

      let under = ordered.filter { $0.dropLast().contains(number) }
      let depth = random.pick([0, 1, 2, 3, .max])
      let leavesOnly = random.oneIn(2)
      let wanted = under.filter { $0.count - path.count <= depth }.compactMap(\.last).filter {
        !leavesOnly || !parents.contains($0)
      }
      #expect(
        try tree.nodes.descendants(of: id, maxDepth: depth, leavesOnly: leavesOnly)
          == wanted.map(expected))
      #expect(
        try tree.nodes.descendantCount(of: id, maxDepth: depth, leavesOnly: leavesOnly)
          == wanted.count)
      #expect(
        try tree.nodes.nodes(matching: "DE 1", under: id)
          == under.compactMap(\.last).filter { "\($0)".hasPrefix("1") }.map(expected))
    }
  }

  @Test(arguments: [
    ("STRASSE", "Straße"), ("straß", "STRASSE"), ("ΟΔΟΣ", "οδοσήμανση"), ("москва", "МОСКВА"),
    ("北京", "在北京市"),
    ("istanbul", "İSTANBUL"), ("CAFÉ", "cafe\u{301}"), ("cafe\u{301}", "Café"),
    ("żubr", "Z\u{307}UBR"), ("100%_", "a 100%_b"),
  ])
  func findIgnoresCaseInAnyScript(text: String, name: String) throws {
    var builder = TreeSource.Builder()
    try builder.add("other", name: "100 caffs")
    try builder.add("match", name: name)
    let sandbox = try Sandbox()
    #expect(try sandbox.tree(builder.build()).nodes.nodes(matching: text).map(\.id) == ["match"])
  }

  @Test func aSearchStopsAtItsLimitOrWhenCancelled() async throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: 5_000) { _ in nil })
    #expect(try tree.nodes.nodes(matching: "node", limit: 2).map(\.id) == ["0", "1"])
    let search = Task {
      withUnsafeCurrentTask { $0?.cancel() }
      return try tree.nodes.nodes(matching: "nowhere")
    }
    await #expect(throws: CancellationError.self) { try await search.value }
  }

  @Test func aLazyNodeIsNoLeaf() throws {
    var builder = TreeSource.Builder()
    try builder.add("A", name: "A")
    try builder.add("b", under: "A", name: "b", isLazy: true)
    try builder.add("c", under: "A", name: "c")
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(builder.build())
    #expect(try tree.nodes.descendants(of: "A", leavesOnly: true).map(\.id) == ["c"])
    #expect(try tree.nodes.descendantCount(of: "A", leavesOnly: true) == 1)
  }

  @Test func aMissingNodeIsRefusedAlsoInAnEmptyTree() throws {
    let sandbox = try Sandbox()
    let empty = try sandbox.store().defaultUser.tree(named: "empty")
    #expect(try empty.nodes.children(of: nil).isEmpty)
    for tree in [empty, try sandbox.tree("A")] {
      #expect(refusal { try tree.nodes.ancestors(of: "x") }?.code == .nodeNotFound)
      #expect(refusal { try tree.nodes.children(of: "") }?.code == .nodeNotFound)
    }
  }

  /// The larger tree has matches too far apart to be stepped to.
  @Test(arguments: [(40, "7"), (9_000, "777")])
  func nextMatchesComeInTreeOrderAndGoRound(count: Int, text: String) throws {
    var random = SeededRandom(seed: count)
    let parents = (0..<count).map { $0 < 2 ? nil : random.below($0) }
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: count) { parents[$0] })
    try tree.edit { try $0.move(NodeID(text), to: .first(under: "0")) }
    for (root, wanted) in [(nil, text), ("0", text), (nil, "Node 1\(text)")] as [(NodeID?, String)]
    {
      let order = try tree.nodes.descendants(of: root)
      for start in stride(from: 0, to: order.count, by: count / 8) {
        let ahead = order[(start + 1)...] + order[...start]
        let behind = (order[start...] + order[..<start]).reversed()
        #expect(
          try tree.nodes.nextNode(matching: wanted, from: order[start].id, under: root)
            == ahead.first { $0.name.contains(wanted) })
        #expect(
          try tree.nodes.nextNode(
            matching: wanted, from: order[start].id, backwards: true, under: root)
            == behind.first { $0.name.contains(wanted) })
      }
      #expect(
        try tree.nodes.makeFilter(matching: wanted, under: root).matchCount
          == order.count { $0.name.contains(wanted) })
    }
  }
}
