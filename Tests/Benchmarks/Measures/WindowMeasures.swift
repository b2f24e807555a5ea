import Espalier
import EspalierSQLite

/// Reading a window, which is fifty rows at a random offset.
enum WindowMeasures {
  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    try [inProcess(subject), asCommand(subject)]
  }

  /// Reads the window that belongs to a turn, and throws if it is short.
  static func readWindow(of outline: Outline, turn: Int) throws {
    let offset = scattered(turn, below: outline.count - 50)
    guard try outline.rows(in: offset..<offset + 50).count == 50 else {
      throw BenchmarkError("the window at \(offset) is short")
    }
  }

  /// Times a window against the textbook CTE at the middle row, which is its average case.
  static func inProcess(_ subject: Subject) throws -> Finding {
    let outline = try subject.tree().outline()
    let connection = try Connection(path: subject.storePath, mode: .readWrite, busyTimeout: .zero)
    let middle = outline.count / 2
    var textbookIDs: [NodeID] = []
    let times = try Timing.race(
      rounds: 3, Timing.Contender(repeats: 1_000) { try readWindow(of: outline, turn: $0) },
      Timing.Contender { _ in
        textbookIDs = try connection.all("\(Subject.textbookWalk) LIMIT 50 OFFSET ?", middle) {
          NodeID($0.string(1))
        }
      })
    guard try outline.rows(in: middle..<middle + 50).map(\.id) == textbookIDs else {
      throw BenchmarkError("the textbook CTE gives other rows")
    }
    return Finding(
      "Window, in process / the textbook CTE", times[0], atLeast: subject.isReal ? 10_000 : 1_000,
      fasterThan: times[1])
  }

  /// Times `show` of a window against the shell's start-up.
  ///
  /// Its need is what it takes today. Loading the Swift runtime takes 1.5x the baseline, and
  /// opening the store and reading its schema 0.45x, so 2x is gone before the first query.
  static func asCommand(_ subject: Subject) throws -> Finding {
    let rows = subject.statistics.nodeCount
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender(repeats: 100) {
        try Shell.run(
          subject.command(
            "show", "--limit", "50", "--offset", String(scattered($0, below: rows - 50))))
      }, .shellStartUp(repeats: 100))
    return Finding(
      "Window, as a command / the shell's `select 1`", times[0], atMost: subject.isReal ? 4 : 5,
      times: times[1])
  }
}
