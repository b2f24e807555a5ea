import Espalier
import EspalierFormats
import Foundation

/// Edits of a synced tree, made and merged, against the same on a plain tree and on a small one.
struct TreeEditMeasures {
  /// What an edit does. A removal takes the node that the add of its turn made.
  private enum Kind: CaseIterable {
    case add, rename, move, removal
  }

  /// The times of one edit: made in a store, and merged into another.
  private struct Times {
    let making: Duration
    let merging: Duration
  }

  /// Counts the edits that each side makes before a large merge.
  private static let batch: Int = 5_000

  private let plain: UserTree
  private let trees: [UserTree]
  private let branches: [NodeID]
  private let leaves: [NodeID]

  /// Takes the measures on two stores that both have the subject's tree, synced.
  ///
  /// Those against 10,000 nodes miss their need on the NCBI Taxonomy, but not on the wide tree. The
  /// likely cause is its depth, since an edit updates the counts of every ancestor.
  static func run(_ subject: Subject, synced stores: [Store], firstAt first: String) throws
    -> [Finding]
  {
    let small = try subject.bushyNeighbor(nodes: 10_000)
    let smallStores = try ["small-first.db", "small-second.db"].map {
      try Store(path: subject.scratchPath($0))
    }
    try smallStores[0].user(named: Subject.user).tree().import(
      SourceReader().read(path: small.source).source)
    try smallStores[0].user(named: Subject.user).tree().startSyncing()
    try smallStores[1].user(named: Subject.user).tree().join(from: smallStores[0])
    try stores[0].user(named: Subject.user).sync(with: stores[1])

    let path = try subject.scratchPath("plain.db")
    defer { try? FileManager.default.removeItem(atPath: path) }
    try Shell.run([subject.espalier, "--db", path, "import", subject.source])
    let plain = try Store(path: path).user(named: Subject.user).tree()
    let large = try TreeEditMeasures(subject, plain: plain, synced: stores)
    let little = try TreeEditMeasures(small, plain: plain, synced: smallStores)
    let add = try large.race(.add, against: little)
    let move = try large.race(.move, against: little)
    let removal = try large.race(.removal, against: little)
    func finding(_ measure: String, _ time: Duration, _ baseline: Duration) -> Finding {
      Finding(measure, time, atMost: 2, times: baseline)
    }
    return try [
      finding("Making one add / making it on a plain tree", add.large.making, add.plain),
      finding("Merging one add / making it on a plain tree", add.large.merging, add.plain),
      finding("Making one move / on 10,000 nodes", move.large.making, move.small.making),
      finding("Merging one move / on 10,000 nodes", move.large.merging, move.small.merging),
      finding(
        "Merging one removal / on 10,000 nodes", removal.large.merging, removal.small.merging),
      large.concurrent(), large.opening(paths: [first, path]),
    ]
  }

  /// Chooses the nodes to edit.
  private init(_ subject: Subject, plain: UserTree, synced stores: [Store]) throws {
    self.plain = plain
    trees = stores.map { $0.user(named: Subject.user).tree() }
    branches = try subject.sample(Self.batch, where: "children > 0", seed: 3)
    leaves = try subject.sample(100_000, where: "children = 0", seed: 3)
  }

  /// Makes the edit that belongs to a turn.
  private func edit(_ kind: Kind, turn: Int, with editor: inout TreeEditor) throws {
    let branch = branches[turn % branches.count]
    let leaf = leaves[turn % leaves.count]
    switch kind {
    case .add: try editor.add("Added", id: "added \(turn)", at: .under(branch))
    case .rename: try editor.rename(leaf, to: "Renamed \(turn)")
    case .move: try editor.move(leaf, to: .first(under: branch))
    case .removal: try editor.remove("added \(turn)")
    }
  }

  /// Returns two contenders: making an edit on the first tree, and merging it into the second.
  private func contenders(for kind: Kind) throws -> [Timing.Contender] {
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

  /// Times one kind of edit on this synced tree, on the small one and on the plain one.
  private func race(_ kind: Kind, against small: TreeEditMeasures) throws -> (
    large: Times, small: Times, plain: Duration
  ) {
    let baseline = Timing.Contender(repeats: 100) { turn in
      try plain.edit { try edit(kind, turn: turn, with: &$0) }
    }
    let times = try Timing.race(
      rounds: 5, contenders(for: kind) + small.contenders(for: kind) + [baseline])
    return (
      large: Times(making: times[0], merging: times[1]),
      small: Times(making: times[2], merging: times[3]), plain: times[4]
    )
  }

  /// Makes many edits in one transaction, with equal parts of each kind.
  private func editMany(_ count: Int, round: Int, in tree: UserTree) throws {
    try tree.edit { editor in
      for index in 0..<count {
        let kind = Kind.allCases[index % Kind.allCases.count]
        let turn = (round + 1) * Self.batch + index
        try edit(kind, turn: kind == .removal ? turn - 3 : turn, with: &editor)
      }
    }
  }

  /// Times merging a store's edits into one that has made as many of its own.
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

  /// Times an app's start after many edits. The paths are the synced store's and the plain one's.
  private func opening(paths: [String]) throws -> Finding {
    for tree in [trees[0], plain] {
      try editMany(100_000, round: 10, in: tree)
      try tree.outline().expandAll()
    }
    let times = try Timing.race(
      rounds: 7,
      paths.map { path in
        Timing.Contender(repeats: 200) { _ in
          _ = try Store(path: path).user(named: Subject.user).tree().outline().rows(in: 0..<50)
        }
      })
    return Finding(
      "Opening to the first window, after 100,000 edits / a plain tree", times[0], atMost: 1.1,
      times: times[1])
  }
}
