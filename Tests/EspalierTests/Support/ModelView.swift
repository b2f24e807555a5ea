import Espalier
import Foundation
import TestSupport

/// A view by the plain rules, worked out afresh from a whole tree. The data holds whole numbers, in `k` and `n`, or a `k` of "many".
struct ModelView {
  /// The nodes that it has, in its order.
  private(set) var tree: ModelTree
  private(set) var sums: [NodeID: [String: Int]] = [:]

  static func randomDefinition(_ random: inout SeededRandom) -> ViewDefinition {
    ViewDefinition(
      where: random.pick([[], [], ["k>2"], ["k>1", "k!=5"], ["n>=20"]]),
      hiding: random.pick([[], [], ["k=1"], ["k=7", "n<3"]]),
      sums: random.pick([[], ["k"], ["n", "k"]]),
      sort: random.pick([nil, .name, .data("k"), .sum("k"), .sum("k")]), descending: random.oneIn(2)
    )
  }

  init(_ definition: ViewDefinition, of whole: ModelTree) {
    tree = whole
    let numbers = whole.nodes.mapValues { Self.numbers(in: $0.data) }
    func hasText(_ id: NodeID) -> Bool { whole.nodes[id]?.data?.contains("many") == true }
    func passes(_ test: DataCondition, _ id: NodeID) -> Bool {
      if hasText(id), test.key == "k" { return test.relation == .unequal }
      guard let own = numbers[id]?[test.key], let given = Int(test.value) else { return false }
      let relations: [String: (Int, Int) -> Bool] = [
        "=": (==), "!=": (!=), "<": (<), ">": (>), ">=": (>=),
      ]
      return relations[test.relation.description]?(own, given) == true
    }
    for (id, _) in whole.walk() where definition.hiding.contains(where: { passes($0, id) }) {
      tree.remove(id)
    }
    let keys = Set(definition.sums + (definition.sort == .sum("k") ? ["k"] : []))
    for id in tree.walk().map(\.id).reversed() + [ModelTree.top] {
      let children = tree[childrenOf: id]
      guard
        id == ModelTree.top || !children.isEmpty
          || definition.conditions.allSatisfy({ passes($0, id) })
      else {
        tree.remove(id)
        continue
      }
      sums[id] = Dictionary(
        uniqueKeysWithValues: keys.map { key in
          (key, children.reduce(numbers[id]?[key] ?? 0) { $0 + (sums[$1]?[key] ?? 0) })
        })
      guard let sort = definition.sort else { continue }
      func value(_ id: NodeID) -> (Substring, UInt64)? {
        if sort == .data("k"), hasText(id) { return ("many", 0) }
        guard sort == .name else {
          return (sort == .data("k") ? numbers[id]?["k"] : sums[id]?["k"]).map {
            ("", UInt64($0 + 10_000))
          }
        }
        let words = (whole.nodes[id]?.name ?? "").lowercased().split(separator: " ")
        return (words[0], words.dropFirst().first.flatMap { UInt64($0) } ?? 0)
      }
      tree.children[id] = children.sorted {
        guard let left = value($0), let right = value($1) else { return value($0) != nil }
        return definition.isDescending ? right < left : left < right
      }
    }
  }

  private static func numbers(in data: String?) -> [String: Int] {
    let members =
      data?.dropFirst().dropLast().split(separator: ",").map { $0.split(separator: ":") } ?? []
    return Dictionary(
      uniqueKeysWithValues: members.compactMap { member in
        Int(member[1]).map { (String(member[0].dropFirst().dropLast()), $0) }
      })
  }
}
