import Espalier
import EspalierFormats
import Foundation

/// What it costs to turn a tree's sync on, to join it, and to carry its changes.
enum TreeSyncMeasures {
  /// Takes every measure of the group, with those of `TreeEditMeasures`.
  static func run(_ subject: Subject) throws -> [Finding] {
    let paths = try ["first.db", "second.db"].map(subject.scratchPath)
    defer { for path in paths { try? FileManager.default.removeItem(atPath: path) } }
    let joining = try startAndJoin(subject, first: paths[0], second: paths[1])
    let stores = try paths.map { try Store(path: $0) }
    let sizes = try changeSizes(subject, tree: stores[0].user(named: Subject.user).tree())
    return try joining + sizes + TreeEditMeasures.run(subject, synced: stores, firstAt: paths[0])
  }

  /// Times `tree sync on` and `tree join` against the import, and leaves a synced tree at each path.
  private static func startAndJoin(_ subject: Subject, first: String, second: String) throws
    -> [Finding]
  {
    var importPeak: Double = 0
    var joinPeak: Double = 0
    func peakMegabytes(of arguments: String..., on path: String) throws -> Double {
      try Shell.peakMegabytes(
        [subject.espalier, "--db", path] + arguments, scratch: subject.folder)
    }
    func remove(_ path: String) throws {
      _ = try subject.scratchPath(URL(filePath: path).lastPathComponent)
    }
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender(
        prepare: { _ in try remove(first) },
        work: { _ in importPeak = try peakMegabytes(of: "import", subject.source, on: first) }),
      Timing.Contender { _ in
        try Shell.run([subject.espalier, "--db", first, "tree", "sync", "on"])
      },
      Timing.Contender(
        prepare: { _ in try remove(second) },
        work: { _ in joinPeak = try peakMegabytes(of: "tree", "join", first, on: second) }))
    return [
      Finding("`tree sync on` / the import", times[1], atMost: 1, times: times[0]),
      Finding("`tree join` / the import", times[2], atMost: 2, times: times[0]),
      Finding(
        "`tree join`, peak memory / the import's", megabytes: joinPeak, atMost: 1, times: importPeak
      ),
    ]
  }

  /// Finds the bytes that a first move, a rename and a subtree's removal add to a change file.
  /// The edits are undone, so that the tree is as the other measures expect it.
  private static func changeSizes(_ subject: Subject, tree: UserTree) throws -> [Finding] {
    let leaves = try subject.distinctSample(3, where: "children = 0")
    let removed = (try? subject.sample(1, where: "size BETWEEN 100 AND 1000")[0]) ?? leaves[2]
    var cursor: String? = nil
    var undos: [TreeUndo] = []
    func bytes(of edit: (inout TreeEditor) throws -> Void) throws -> Double {
      undos.append(try tree.undoableEdit(edit).undo)
      var lineLengths: [Int] = []
      cursor = try ChangeFile.write(nodesOf: tree.nodes, since: cursor) {
        lineLengths.append($0.utf8.count + 1)
      }.cursor
      // The last line ends the file, and is no change.
      return Double(lineLengths.dropLast().reduce(0, +))
    }
    // A user's first edit also writes their name, which no later one repeats.
    _ = try bytes { try $0.rename(leaves[1], to: "A first name") }
    let move = try bytes { try $0.move(leaves[0], to: .after(leaves[1])) }
    let rename = try bytes { try $0.rename(leaves[2], to: "Another name") }
    let removal = try bytes { try $0.remove(removed, recursively: true) }
    for undo in undos.reversed() { try tree.undo(undo) }
    return [
      Finding(
        "The larger change of a first move and a rename", max(move, rename), atMost: 250, unit: "B"),
      Finding("The changes of a subtree's removal", removal, atMost: 499, unit: "B"),
    ]
  }
}
