import Espalier
import Foundation

/// How the times grow from a million nodes to ten million. The two trees are measured in turns.
enum ScaleMeasures {
  private typealias Operation = (name: String, contender: Timing.Contender)

  static func run(folder: URL, espalier: String) throws -> [Finding] {
    let subjects = try [10, 1].map {
      try Subject(
        source: SyntheticTree.bushy.write(nodes: $0 * SyntheticTree.million, in: folder),
        folder: folder, espalier: espalier)
    }
    let imports = try Timing.race(
      rounds: 3,
      subjects.map { subject in
        Timing.Contender(prepare: { _ in _ = try subject.scratchPath("import.db") }) { _ in
          try Shell.run([
            espalier, "import", subject.source, "--db", folder.appending(path: "import.db").path,
          ])
        }
      })
    return try [Finding("Import", imports[0], atMost: 12, times: imports[1])]
      + zip(operations(on: subjects[0]), operations(on: subjects[1])).map { large, small in
        let times = try Timing.race(rounds: 5, large.contender, small.contender)
        return Finding(large.name, times[0], atMost: 2, times: times[1])
      }
  }

  /// Those of a user with 20,000 marks.
  private static func operations(on subject: Subject) throws -> [Operation] {
    let user = try MarkedUser(in: subject)
    let edits = try EditMeasures.contenders(in: subject, by: user)
    let outline = try subject.outline(user: MarkedUser.name)
    let other = try subject.outline(user: MarkedUser.name)
    func inProcess(_ name: String, _ work: @escaping (Int) throws -> Void) -> Operation {
      (name, Timing.Contender(repeats: 400, work: work))
    }
    func command(_ name: String, _ words: @escaping (Int) -> [String]) -> Operation {
      let start = subject.command(name, "--user", MarkedUser.name)
      return ("`\(name)`", Timing.Contender(repeats: 20) { try Shell.run(start + words($0)) })
    }
    let rows = outline.count
    let refresh = Timing.Contender(
      repeats: 400, prepare: { try other.toggle(user.branch($0 / 2)) },
      work: { _ in try ToggleMeasures.requireRowsMoved(outline.refresh()) })
    return [
      inProcess("Window") { try WindowMeasures.readWindow(of: outline, turn: $0) },
      inProcess("A node's row number") { _ = try outline.index(of: user.leaf($0)) },
      inProcess("Toggle") { try outline.toggle(user.branch($0 / 2)) },
      inProcess("Tick") { try outline.select([user.leaf($0)]) },
      inProcess("Untick") { try outline.deselect([user.leaf($0)]) },
      ("Refresh after another connection's toggle", refresh),
      command("show") { ["--limit", "50", "--offset", String(scattered($0, below: rows - 50))] },
      command("toggle") { [user.branch($0 / 2).text] },
      command("ancestors") { [user.leaf($0).text] },
    ] + zip(EditMeasures.names, edits).map { ($0, $1) } + [
      inProcess("Expand-all and collapse-all") {
        _ = try $0 % 2 == 0 ? outline.collapseAll() : outline.expandAll()
      }
    ]
  }
}
