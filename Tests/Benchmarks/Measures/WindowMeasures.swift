import Espalier
import EspalierSQLite

/// Fifty rows at a random offset, against the textbook CTE at the middle one, its average case.
enum WindowMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    try inProcess(subject) + asCommand(subject)
  }

  static func readWindow(of outline: Outline, turn: Int) throws {
    let offset = scattered(turn, below: outline.count - 50)
    guard try outline.rows(in: offset..<offset + 50).count == 50 else {
      throw BenchmarkError("the window at \(offset) is short")
    }
  }

  private static func inProcess(_ subject: Subject) throws -> [Finding] {
    let outline = try subject.outline()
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
    return [
      Finding(
        "Window, in process / the textbook CTE", times[0], atLeast: subject.isReal ? 10_000 : 1_000,
        fasterThan: times[1])
    ]
  }

  private static func asCommand(_ subject: Subject) throws -> [Finding] {
    let rows = subject.figures.nodeCount
    func show(_ turn: Int) -> [String] {
      subject.command(
        "show", "--limit", "50", "--offset", String(scattered(turn, below: rows - 50)))
    }
    let textbook = "\(Subject.textbookWalk.text) LIMIT 50 OFFSET \(rows / 2)"
    let times = try Timing.race(
      rounds: 3, Timing.Contender(repeats: 100) { try Shell.run(show($0)) },
      Timing.Contender(repeats: 100) { _ in try Shell.run(["sqlite3", ":memory:", "select 1"]) },
      Timing.Contender { _ in try Shell.run(["sqlite3", subject.storePath, textbook]) })
    return [
      Finding(
        "Window, as a command / that CTE in the shell", times[0], atLeast: 75, fasterThan: times[2]),
      Finding(
        "Window, as a command / the shell's `select 1`", times[0], atMost: subject.isReal ? 2.2 : 5,
        times: times[1]),
      Finding(
        "Window, as a command, peak memory",
        try Shell.peakMegabytes(show(0), scratch: subject.folder), atMost: 40, unit: "MB"),
    ]
  }
}
