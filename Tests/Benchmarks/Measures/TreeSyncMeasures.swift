import Espalier
import EspalierFormats
import Foundation
import TestSupport

/// What it costs to turn a tree's sync on, to join it, and to carry its changes.
enum TreeSyncMeasures {
  /// Counts the bytes that pass to and from a store, as JSON.
  private actor Meter: TreeSyncTransport {
    let peer: Store
    private(set) var bytes: Int = 0

    init(peer: Store) {
      self.peer = peer
    }

    func response(to request: SyncRequest) async throws -> SyncResponse {
      try await counted(peer.response(to: counted(request)))
    }

    func response(to request: TreeRequest) async throws -> TreeResponse {
      try await counted(peer.response(to: counted(request)))
    }

    private func counted<Message: Encodable>(_ message: Message) throws -> Message {
      bytes += try JSONEncoder().encode(message).count
      return message
    }
  }

  static func run(_ subject: Subject) async throws -> [Finding] {
    let paths = try ["first.db", "second.db"].map(subject.scratchPath)
    defer { for path in paths { try? FileManager.default.removeItem(atPath: path) } }
    let start = try start(subject, paths: paths)
    let stores = try paths.map { try Store(path: $0) }
    let meter = Meter(peer: stores[1])
    guard
      try await stores[0].defaultUser.sync(through: meter, peer: "second").trees == [
        TreeSyncSummary(tree: "main")
      ]
    else {
      throw BenchmarkError("two equal trees did not sync")
    }
    return try start + [
      Finding("First sync of two equal trees", Double(await meter.bytes), atMost: 2_000, unit: "B")
    ]
      + sizes(subject, tree: stores[0].defaultUser.tree())
      + TreeEditMeasures.run(subject, synced: stores, firstAt: paths[0])
  }

  /// Leaves a synced tree at each path.
  private static func start(_ subject: Subject, paths: [String]) throws -> [Finding] {
    var peaks: [Double] = [0, 0, 0]
    var sizes: [Double] = [0, 0, 0]
    func contender(_ index: Int, _ words: String..., on path: String) -> Timing.Contender {
      Timing.Contender(
        prepare: { _ in
          if index != 1 { _ = try subject.scratchPath(URL(filePath: path).lastPathComponent) }
        },
        work: { _ in
          peaks[index] = try Shell.peakMegabytes(
            [subject.espalier, "--db", path] + words, scratch: subject.folder)
          sizes[index] =
            Double(try FileManager.default.attributesOfItem(atPath: path)[.size] as? Int ?? 0) / 1e6
        })
    }
    let times = try Timing.race(
      rounds: 3, contender(0, "import", subject.source, on: paths[0]),
      contender(1, "tree", "sync", "on", on: paths[0]),
      contender(2, "tree", "join", paths[0], on: paths[1]))
    return [
      Finding("`tree sync on` / the import", times[1], atMost: 1, times: times[0]),
      Finding(
        "`tree sync on`, peak memory / the import's", megabytes: peaks[1], atMost: 1,
        times: peaks[0]),
      Finding(
        "The store after `tree sync on` / before", megabytes: sizes[1], atMost: 1.2, times: sizes[0]
      ),
      Finding("`tree join` / the import", times[2], atMost: 2, times: times[0]),
      Finding(
        "`tree join`, peak memory / the import's", megabytes: peaks[2], atMost: 1, times: peaks[0]),
    ]
  }

  /// The edits are undone, so that the tree is as the other measures expect it.
  private static func sizes(_ subject: Subject, tree: UserTree) throws -> [Finding] {
    let leaves = try subject.distinctSample(3, where: "children = 0")
    let removed = (try? subject.sample(1, where: "size BETWEEN 100 AND 1000")[0]) ?? leaves[2]
    var cursor: String? = nil
    var lengths: [Int] = []
    var undos: [TreeUndo] = []
    let edits: [(inout TreeEditor) throws -> Void] = [
      { try $0.move(leaves[0], to: .after(leaves[1])) },
      { try $0.rename(leaves[1], to: "Another name") },
      { try $0.remove(removed, recursively: true) },
    ]
    for edit in edits {
      undos.append(try tree.undoableEdit(edit).undo)
      cursor = try ChangeFile.write(nodesOf: tree.nodes, since: cursor) {
        lengths.append($0.utf8.count + 1)
      }.cursor
      lengths.removeLast()
    }
    for undo in undos.reversed() { try tree.undo(undo) }
    return [
      Finding(
        "A first move, a rename and a removal, changes", Double(lengths.count), atMost: 3, unit: ""),
      Finding("The largest of those changes", Double(lengths.max() ?? 0), atMost: 250, unit: "B"),
    ]
  }
}
