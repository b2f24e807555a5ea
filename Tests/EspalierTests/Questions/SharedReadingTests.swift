import EspalierSQLite
import TestSupport
import Testing

@testable import Espalier

/// Queries that share their reading with a second thread.
struct SharedReadingTests {
  private let sandbox: Sandbox
  private let alone: Tree
  private let shared: Tree

  init() throws {
    sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: 9_000) { $0 == 0 ? nil : ($0 - 1) / 7 })
    try tree.edit { try $0.move("3", to: .first(under: "5000")) }
    alone = tree.nodes
    shared = try sandbox.store { $0.tuning.sharedRows = 0 }.defaultUser.tree().nodes
  }

  private func sums(in tree: Tree, during body: () throws -> Void = {}) throws -> [String] {
    var lines: [String] = []
    func fill(_ collector: inout AmountCollector) throws {
      for number in 0..<9_000 { try collector.add(1, to: "\(number)", column: number % 2) }
      try collector.add(5, to: "Node 8999")
    }
    try tree.forEachSum(columns: 2, branchNumbers: .own, adding: fill) {
      if lines.isEmpty { try body() }
      lines.append("\($0.node.name) \($0.depth) \($0.sums)")
    }
    return lines
  }

  @Test(arguments: [1, 700, .max]) func aSearchFindsTheSameInTheSameOrder(limit: Int) throws {
    let found = try shared.nodes(matching: "7", limit: limit)
    #expect(found.count == min(limit, 3_168))
    #expect(try found == alone.nodes(matching: "7", limit: limit))
  }

  @Test func sumsAreTheSame() throws {
    let lines = try sums(in: shared)
    #expect(lines.first == "Node 0 0 [4505, 4500]")
    #expect(try lines == sums(in: alone))
  }

  @Test func aWriteMeanwhileDoesNotShow() throws {
    let before = try sums(in: alone)
    let writer = try sandbox.store().defaultUser.tree()
    let during = try sums(in: shared) {
      try writer.edit {
        for id in 8_000..<9_000 { try $0.rename(NodeID("\(id)"), to: "Late") }
      }
    }
    #expect(during == before)
  }

  @Test func aMatchIsFoundAtEveryOffsetOfAName() {
    for text in ["Q", "qZ", "q@z", "quite a long Z"] {
      for (before, after) in (0..<20).flatMap({ before in (0..<20).map { (before, $0) } }) {
        let padding = [before, after].map { String(repeating: "`", count: $0) }
        let test = NameMatcher(text).makeTest()
        #expect(padding.joined(separator: text.uppercased()).withBytes(test))
        #expect(!padding.joined(separator: String(text.dropLast())).withBytes(test))
      }
    }
  }
}
