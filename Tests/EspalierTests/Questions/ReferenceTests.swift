import Espalier
import TestSupport
import Testing

/// Finding a node by its name or its path.
struct ReferenceTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  /// Each node's id is its index.
  private func tree(_ nodes: [(parent: Int?, name: String)], isOptimized: Bool) throws -> UserTree {
    var builder = TreeSource.Builder()
    for (index, node) in nodes.enumerated() {
      try builder.add("\(index)", under: node.parent.map { "\($0)" }, name: node.name)
    }
    let tree = try sandbox.tree(builder.build())
    if isOptimized { try tree.nodes.buildIndexes() }
    return tree
  }

  @Test(arguments: [false, true])
  func aPathDoesNotSettleANameThatTwoNodesHave(isOptimized: Bool) throws {
    let tree = try tree(
      [(nil, "AC/DC"), (0, "AC/DC"), (nil, "AC"), (2, "DC")], isOptimized: isOptimized)
    let error = try #require(refusal { try tree.nodes.resolve(["AC/DC"]) })
    #expect(error.code == .invalidInput)
    #expect(error.description.hasSuffix(#""0" (at the top), "1" (under "0"), "3" (under "2")"#))
  }

  @Test(arguments: [false, true])
  func aNameIsFoundInAnyUnicodeForm(isOptimized: Bool) throws {
    let tree = try tree(
      [(nil, "Caf\u{E9}"), (0, "Menu"), (0, "The\u{301}"), (nil, "\u{D55C}")],
      isOptimized: isOptimized)
    let references = [
      "Cafe\u{301}", "Cafe\u{301}/Menu", "/Cafe\u{301}/Th\u{E9}", "\u{1112}\u{1161}\u{11AB}",
    ]
    #expect(try tree.nodes.resolve(references) == ["0", "1", "2", "3"])
    #expect(refusal { try tree.nodes.resolve(["Cafe"]) }?.code == .nodeNotFound)
  }

  @Test(arguments: 0..<6)
  func pathsAgreeWithAPlainModel(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let names = ["a", "a", "b", "c", "a/b", "b/a/a"]
    let nodes = (0..<60).map { index in
      (parent: index == 0 ? nil : max(index - 1 - random.below(4), 0), name: random.pick(names))
    }
    let tree = try tree(nodes, isOptimized: seed % 2 == 0)
    var ends: [String: [NodeID]] = [:]
    for index in nodes.indices {
      var path = nodes[index].name
      for ancestor in sequence(first: index, next: { nodes[$0].parent }).dropFirst() {
        path = nodes[ancestor].name + "/" + path
        ends[path, default: []].append("\(index)")
      }
      ends["/" + path, default: []].append("\(index)")
    }
    // A path that starts inside a name leads nowhere.
    let cut = ends.keys.map { String($0.dropFirst(2)) }
    let paths = Set(ends.keys).union(cut).subtracting(names).sorted()
    for (path, result) in try zip(paths, tree.nodes.resolveEach(paths)) {
      #expect((try? result.get()) == (ends[path]?.count == 1 ? ends[path]?[0] : nil), "\(path)")
    }
  }
}
