import Espalier
import Foundation

/// Views, against the same work on a store that has none: a filter with a sort by name on the subject's tree, and a
/// sort by sum on a million nodes.
struct ViewMeasures {
  private static let repeats: Int = 200

  /// Two stores of one source. Only the second has the view.
  private let plain: Subject
  private let viewed: Subject
  private let label: String

  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    let kind: (key: String, kept: String, other: String) =
      subject.isReal ? ("rank", "species", "strain") : ("kind", "kind 3", "kind 4")
    let filter = try ViewMeasures(subject.source, beside: subject, label: "filter")
    let sums = try ViewMeasures(
      counts(nodes: SyntheticTree.million, beside: subject), beside: subject, label: "sums")
    let small = try ViewMeasures(
      counts(nodes: 10_000, beside: subject), beside: subject, label: "sums")
    let bySum = ["--sum", "count", "--sort", "sum.count", "--descending"]
    try Shell.run(small.viewed.command("view", "add", "mine") + bySum)
    var findings =
      try filter.making(["--where", "\(kind.key)=\(kind.kept)", "--sort", "name"])
      + filter.reading()
    findings += try sums.making(bySum) + sums.reading()

    // Each leaf leaves the view or comes into it, and then goes back.
    let leaves = try subject.sample(5 * repeats, where: "children = 0")
    let entering = try filter.race { editor, turn in
      try editor.setData(
        of: leaves[turn / 2], key: kind.key, to: "\"\(turn % 2 == 0 ? kind.other : kind.kept)\"")
    }
    let adding = try filter.race { editor, turn in
      try editor.add(
        "Added \(turn)", at: .after(leaves[turn]), data: #"{"\#(kind.key)":"\#(kind.kept)"}"#)
    }
    let counting = try Timing.race(
      rounds: 5, [sums.viewed, sums.plain, small.viewed].map(changingCounts(in:)))
    return findings + [
      Finding(
        "View (filter): a changed key / with no view", entering[0], atMost: 2, times: entering[1]),
      Finding("View (filter): an add / with no view", adding[0], atMost: 2, times: adding[1]),
      Finding(
        "View (sums): a count that reorders its ancestors / with no view", counting[0], atMost: 4,
        times: counting[1]),
      Finding(
        "View (sums): that at a million nodes / at 10,000", counting[0], atMost: 2,
        times: counting[2]),
    ]
  }

  private init(_ source: String, beside subject: Subject, label: String) throws {
    plain = try Subject(source: source, folder: subject.folder, espalier: subject.espalier)
    viewed = try Subject(source: source, folder: subject.folder, espalier: subject.espalier)
    self.label = label
  }

  /// Writes a bushy tree in which each node has a count below 100, and returns its path.
  private static func counts(nodes: Int, beside subject: Subject) throws -> String {
    var text = "id\tparent\tname\tcount\n0\t\tTop\t0\n"
    for node in 1..<nodes {
      text +=
        "\(node)\t\(scattered(node, below: min(node, nodes / 10)))\tFeed \(node)\t\(scattered(nodes + node, below: 100))\n"
    }
    return try subject.write(text, to: "counts-\(nodes).tsv")
  }

  /// Gives leaves counts that are so large that each of their ancestors comes first, and then small ones again.
  private static func changingCounts(in subject: Subject) throws -> Timing.Contender {
    let leaves = try subject.sample(5 * repeats, where: "children = 0")
    let tree = try subject.tree()
    return Timing.Contender(repeats: repeats) { turn in
      try tree.edit {
        try $0.setData(of: leaves[turn / 2], key: "count", to: turn % 2 == 0 ? "1000000000" : "1")
      }
    }
  }

  /// Times making the view against the import, and compares their peak memory. The view stays.
  private func making(_ options: [String]) throws -> [Finding] {
    var peaks: [Double] = [0, 0]
    func measure(_ command: [String], as index: Int) throws {
      peaks[index] = max(peaks[index], try Shell.peakMegabytes(command, scratch: plain.folder))
    }
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender(
        prepare: { if $0 > 0 { try Shell.run(viewed.command("view", "remove", "mine")) } },
        work: { _ in try measure(viewed.command("view", "add", "mine") + options, as: 0) }),
      Timing.Contender { _ in try measure(plain.importCommand(for: plain.source), as: 1) })
    return [
      Finding("View (\(label)): making it / the import", times[0], atMost: 1.5, times: times[1]),
      Finding(
        "View (\(label)): its peak memory / the import's", megabytes: peaks[0], atMost: 1,
        times: peaks[1]),
    ]
  }

  /// Times windows and toggles in the view, in the tree of the store without it, and toggles in the tree beside it.
  private func reading() throws -> [Finding] {
    var outlines = try [viewed.tree().outline(view: "mine"), plain.tree().outline()]
    let windows = try Timing.race(
      rounds: 5,
      outlines.map { outline in
        Timing.Contender(repeats: 1_000) { try WindowMeasures.readWindow(of: outline, turn: $0) }
      })
    let branches = try plain.sample(5_000, where: "children > 0").filter { id in
      try outlines[0].index(nearest: id).map(outlines[0].row(at:)).map { $0.id == id && !$0.isLeaf }
        ?? false
    }
    // An outline that is open and never refreshed would keep the log from starting again.
    outlines = []
    let toggles = try Timing.race(
      rounds: 5,
      [(viewed, "mine"), (plain, nil), (viewed, nil)].map { (subject: Subject, view: String?) in
        var outline: Outline?
        return Timing.Contender(
          repeats: 1_000,
          prepare: { if $0 % 1_000 == 0 { outline = try subject.tree().outline(view: view) } },
          work: { turn in
            try outline.map {
              try ToggleMeasures.requireRowsMoved(
                $0.toggle(branches[turn / 2 % branches.count]).changes)
            }
            if turn % 1_000 == 999 { outline = nil }
          })
      })
    return [
      Finding(
        "View (\(label)): a window / in the tree", windows[0], atMost: 1.5, times: windows[1]),
      Finding(
        "View (\(label)): a toggle / in the tree", toggles[0], atMost: 1.5, times: toggles[2]),
      Finding(
        "View (\(label)): a toggle / in a tree with no view", toggles[0], beside: toggles[1]),
    ]
  }

  /// Times an edit, with its commit, in the store with the view and in the one without.
  private func race<Value>(_ edit: @escaping (inout TreeEditor, _ turn: Int) throws -> Value) throws
    -> [Duration]
  {
    try Timing.race(
      rounds: 5,
      [viewed.tree(), plain.tree()].map { tree in
        Timing.Contender(repeats: Self.repeats) { turn in _ = try tree.edit { try edit(&$0, turn) }
        }
      })
  }
}
