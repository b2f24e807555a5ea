import Espalier
import EspalierFormats
import Foundation
import TestSupport

/// Edits of a synced tree, made and merged, against the same on a plain tree and on a small one.
struct TreeEditMeasures {
  private static let kinds: [String] = ["add", "rename", "move", "removal"]
  private static let batch: Int = 5_000

  private let subject: Subject
  private let plain: UserTree
  private let trees: [UserTree]
  private let branches: [NodeID]
  private let leaves: [NodeID]

  /// `stores` both have the subject's tree, synced.
  static func run(_ subject: Subject, synced stores: [Store], firstAt first: String) throws
    -> [Finding]
  {
    let small = try Subject(
      source: SyntheticTree.bushy.write(nodes: 9_999, in: subject.folder), folder: subject.folder,
      espalier: subject.espalier)
    let smallStores = try ["small-first.db", "small-second.db"].map {
      try Store(path: subject.scratchPath($0))
    }
    try smallStores[0].defaultUser.tree().import(SourceReader().read(path: small.source).source)
    try smallStores[0].defaultUser.tree().startSyncing()
    try smallStores[1].defaultUser.tree().join(from: smallStores[0])
    try stores[0].defaultUser.sync(with: stores[1])

    let path = try subject.scratchPath("plain.db")
    defer { try? FileManager.default.removeItem(atPath: path) }
    try Shell.run([subject.espalier, "--db", path, "import", subject.source])
    let plain = try Store(path: path).defaultUser.tree()
    let large = try TreeEditMeasures(subject, plain: plain, synced: stores)
    let little = try TreeEditMeasures(small, plain: plain, synced: smallStores)
    return try kinds.indices.flatMap { try large.single($0, against: little) } + [
      large.concurrent(), large.opening(paths: [first, path]),
    ]
  }

  private init(_ subject: Subject, plain: UserTree, synced stores: [Store]) throws {
    self.subject = subject
    self.plain = plain
    trees = stores.map { $0.defaultUser.tree() }
    branches = try subject.sample(Self.batch, where: "children > 0", seed: 3)
    leaves = try subject.sample(100_000, where: "children = 0", seed: 3)
  }

  /// A removal takes the node that the add of its turn made.
  private func edit(_ kind: Int, turn: Int, with editor: inout TreeEditor) throws {
    let branch = branches[turn % branches.count]
    let leaf = leaves[turn % leaves.count]
    switch kind {
    case 0: try editor.add("Added", id: "added \(turn)", at: .under(branch))
    case 1: try editor.rename(leaf, to: "Renamed \(turn)")
    case 2: try editor.move(leaf, to: .first(under: branch))
    default: try editor.remove("added \(turn)")
    }
  }

  /// Making an edit on the first tree, and merging it into the second.
  private func contenders(for kind: Int) throws -> [Timing.Contender] {
    var (cursor, origin) = try trees[0].nodes.forEachChange { _ in }
    var pending: [[TreeChange]] = []
    func collect() throws {
      var changes: [TreeChange] = []
      cursor = try trees[0].nodes.forEachChange(since: cursor.cursor) { changes.append($0) }.end
      if !changes.isEmpty { pending.append(changes) }
    }
    return [
      Timing.Contender(
        repeats: 100, prepare: { _ in try collect() },
        work: { turn in try trees[0].edit { try edit(kind, turn: turn, with: &$0) } }),
      Timing.Contender(
        repeats: 100, prepare: { _ in try collect() },
        work: { try trees[1].nodes.apply(pending[$0], origin: origin) }),
    ]
  }

  private func single(_ kind: Int, against small: TreeEditMeasures) throws -> [Finding] {
    let baseline = Timing.Contender(repeats: 100) { turn in
      try plain.edit { try edit(kind, turn: turn, with: &$0) }
    }
    let times = try Timing.race(
      rounds: 5, contenders(for: kind) + small.contenders(for: kind) + [baseline])
    return ["Making", "Merging"].enumerated().flatMap { index, verb in
      [
        Finding(
          "\(verb) one \(Self.kinds[kind]) / making it on a plain tree", times[index], atMost: 2,
          times: times[4]),
        Finding(
          "\(verb) one \(Self.kinds[kind]) / on 10,000 nodes", times[index], atMost: 2,
          times: times[index + 2]),
      ]
    }
  }

  /// In equal parts adds, renames, moves, and removals of earlier adds, in one transaction.
  private func editMany(_ count: Int, round: Int, in tree: UserTree) throws {
    try tree.edit { editor in
      for index in 0..<count {
        let kind = index % 4
        let turn = (round + 1) * Self.batch + index
        try edit(kind, turn: kind == 3 ? turn - 3 : turn, with: &editor)
      }
    }
  }

  private func concurrent() throws -> Finding {
    var changes: [TreeChange] = []
    var origin: String = ""
    let merge = Timing.Contender(
      prepare: { round in
        let cursor = try trees[0].nodes.forEachChange { _ in }.end.cursor
        for (index, tree) in trees.enumerated() {
          try editMany(Self.batch, round: 2 * round + index, in: tree)
        }
        changes = []
        origin = try trees[0].nodes.forEachChange(since: cursor) { changes.append($0) }.origin
      }, work: { _ in try trees[1].nodes.apply(changes, origin: origin) })
    let times = try Timing.race(
      rounds: 5, merge, Timing.Contender { try editMany(Self.batch, round: 2 * $0, in: plain) })
    return Finding(
      "Merging 5,000 edits with 5,000 others / making them on a plain tree", times[0], atMost: 3,
      times: times[1])
  }

  /// The paths are those of the first synced tree and of the plain one.
  private func opening(paths: [String]) throws -> Finding {
    for tree in [trees[0], plain] {
      try editMany(100_000, round: 10, in: tree)
      try tree.outline().expandAll()
    }
    let times = try Timing.race(
      rounds: 7,
      paths.map { path in
        Timing.Contender(repeats: 200) { _ in
          _ = try Store(path: path).defaultUser.tree().outline().rows(in: 0..<50)
        }
      })
    return Finding(
      "Opening to the first window, after 100,000 edits / a plain tree", times[0], atMost: 1.1,
      times: times[1])
  }
}
