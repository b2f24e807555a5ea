import Espalier
import TestSupport
import Testing

struct DifferenceTests {
  private func differences(of tree: UserTree, from source: TreeSource, under parent: NodeID? = nil)
    throws -> [String]
  {
    var lines: [String] = []
    try tree.nodes.forEachDifference(from: source, under: parent) {
      lines.append("\($0.kind) \($0.id) \($0.old ?? "-") \($0.new ?? "-")")
    }
    return lines
  }

  @Test(arguments: [
    ("A(a, b, c), B(d)", []), ("A(c, a, b), B(d)", ["reordered c - -"]),
    ("A(x, a, b, c), B(d)", ["added x - A"]), ("A(a, c), B(d), b", ["moved b A -"]),
    ("A(a, b, c)", ["removed B - -", "removed d B -"]),
  ])
  func onlyWhatChangedIsListed(edition: String, expected: [String]) throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(a, b, c), B(d)")
    #expect(try differences(of: tree, from: TreeSource(edition)).sorted() == expected)
    #expect(try tree.nodes.notation() == "A(a, b, c), B(d)")
  }

  @Test func aNodeMayDifferInSeveralWaysWithinASubtree() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(a, b), B")
    var builder = TreeSource.Builder()
    try builder.add("a", name: "a")
    try builder.add("b", under: "a", name: "Bee", data: #"{"x":1}"#)
    #expect(
      try differences(of: tree, from: builder.build(), under: "A").sorted()
        == [#"data b - {"x":1}"#, "moved b A a", "renamed b b Bee"])
  }

  @Test(arguments: 0..<10)
  func theyAreWhatAnImportDoes(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let parents = (0..<80).map { $0 < 2 ? nil : random.below($0) }
    let later = (0..<60 + random.below(40)).map {
      $0 >= 80 || $0 > 1 && random.oneIn(8) ? random.below($0) : parents[$0]
    }
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: parents.count) { parents[$0] })
    let edition = try TreeSource(count: later.count) { later[$0] }
    var stored = Dictionary(
      uniqueKeysWithValues: try tree.nodes.descendants(of: nil).map {
        ($0.id, $0.parent?.text ?? "")
      })
    var changed: Set<NodeID> = []
    try tree.nodes.forEachDifference(from: edition) {
      if $0.kind != .reordered { stored[$0.id] = $0.kind == .removed ? nil : $0.new ?? "" }
      changed.insert($0.id)
    }
    let summary = try tree.import(edition, options: .with(.replace))
    #expect(
      try stored
        == Dictionary(
          uniqueKeysWithValues: tree.nodes.descendants(of: nil).map {
            ($0.id, $0.parent?.text ?? "")
          }))
    #expect(changed.count == summary.added + summary.removed + summary.changed)
    #expect(try differences(of: tree, from: edition).isEmpty)
  }
}
