import Espalier
import Foundation
import TestSupport

/// Work whose cost must not follow a tree's width, its depth or its users. Each is timed on a small
/// case and on a large one.
enum ShapeMeasures {
  static func run(folder: URL) throws -> [Finding] {
    func store() throws -> Store {
      try Store(path: folder.appending(path: "\(UUID()).db").path)
    }
    return try wideParent(store) + deepTree(store) + manyUsers(store)
  }

  /// One device has ticked the parent, and another has unticked 1,000 of its children since.
  private static func wideParent(_ store: @escaping () throws -> Store) throws -> [Finding] {
    func contenders(children: Int) throws -> [Timing.Contender] {
      let p = try store()
      let q = try store()
      let tree = try source(count: children + 2) { $0 < 2 ? nil : 0 }
      for device in [p, q] { try device.defaultUser.tree().import(tree) }
      let some = ids(stride(from: 2, to: children + 2, by: children / 1_000))
      let sync = Timing.Contender(
        prepare: { turn in
          try q.user(named: "\(turn)").tree().outline().select(["0"])
          Thread.sleep(forTimeInterval: 0.002)
          try p.user(named: "\(turn)").tree().outline().deselect(some)
        }, work: { try p.user(named: "\($0)").sync(with: q) })
      let move = Timing.Contender(
        prepare: { turn in
          try p.user(named: "\(turn)").tree().edit { try $0.move("0", to: .top) }
          try p.user(named: "\(turn)").tree().outline().select(["1"])
        },
        work: { turn in
          try p.user(named: "\(turn)").tree().edit { try $0.move("0", to: .under("1")) }
        })
      return [sync, move]
    }
    let times = try Timing.race(
      rounds: 5, contenders(children: 100_000) + contenders(children: 5_000))
    return ["Sync of 1,000 unticked children", "Move of their parent"].enumerated().map {
      Finding("\($1), among 100,000 / among 5,000", times[$0], atMost: 2, times: times[$0 + 2])
    }
  }

  private static func deepTree(_ store: () throws -> Store) throws -> [Finding] {
    func contender(depth: Int) throws -> Timing.Contender {
      let tree = try store().defaultUser.tree()
      try tree.import(source(count: depth + 2_000) { $0 == 0 ? nil : min($0, depth) - 1 })
      let outline = try tree.outline()
      let leaves = ids(depth..<depth + 2_000)
      return Timing.Contender(
        prepare: { _ in try outline.selectAll() }, work: { _ in try outline.deselect(leaves) })
    }
    let times = try Timing.race(rounds: 5, contender(depth: 2_000), contender(depth: 20))
    return [
      Finding(
        "Untick 2,000 leaves, at depth 2,000 / at depth 20", times[0], atMost: 3, times: times[1])
    ]
  }

  private static func manyUsers(_ store: () throws -> Store) throws -> [Finding] {
    let tree = try store().defaultUser.tree()
    let nodes = 100_000
    func bushy(_ count: Int) throws -> TreeSource {
      try source(count: count) { $0 == 0 ? nil : scattered($0, below: min($0, nodes / 10)) }
    }
    var options = ImportOptions()
    options.mode = .replace
    var latest = try bushy(nodes)
    try tree.import(latest)
    for user in 0..<1_000 {
      let outline = try tree.of("\(user)").outline()
      let marked = ids((0..<10).map { scattered(user << 8 + $0, below: nodes) })
      for node in marked { try outline.reveal(node) }
      try outline.select(marked)
    }
    let times = try Timing.race(
      rounds: 5,
      Timing.Contender(
        prepare: { turn in
          if turn > 0 { try tree.edit { try $0.remove("added") } }
          latest = try bushy(nodes + 1 + turn)
        }, work: { _ in try tree.import(latest, options: options) }),
      Timing.Contender { _ in
        try tree.import(latest, options: options)
        try tree.edit { try $0.add("Added", id: "added", at: .under("5000")) }
      })
    return [
      Finding(
        "Re-import with one more leaf, with 1,000 users / an unchanged one and an add", times[0],
        atMost: 1.5, times: times[1])
    ]
  }

  private static func ids(_ numbers: some Sequence<Int>) -> [NodeID] {
    numbers.map { "\($0)" }
  }

  private static func source(count: Int, parent: (Int) -> Int?) throws -> TreeSource {
    var builder = TreeSource.Builder()
    for node in 0..<count {
      try builder.add("\(node)", under: parent(node).map { "\($0)" }, name: "Node \(node)")
    }
    return try builder.build()
  }
}
