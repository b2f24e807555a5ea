import Espalier

/// Committed actions with their row changes. The means include the checkpoints that they cause.
enum ToggleMeasures {
  private static let rounds: Int = 5
  private static let repeats: Int = 1_000

  static func run(_ subject: Subject) throws -> [Finding] {
    let upsert = try UpsertBaseline(beside: subject, synchronous: "NORMAL")
    let branches = try subject.sample(rounds * repeats, where: "children > 0")
    let baseline = Timing.Contender(repeats: 5 * repeats, work: upsert.commit)
    let outline = try subject.outline(user: "toggler")
    try outline.expandAll()
    // Each branch is closed and opened again, so every toggle is of a visible row, and moves rows.
    let toggles = try Timing.race(
      rounds: rounds,
      Timing.Contender(repeats: repeats) {
        try requireRowsMoved(outline.toggle(branches[$0 / 2]).changes)
      }, baseline)
    let expansions = try Timing.race(
      rounds: rounds,
      Timing.Contender(repeats: repeats) { turn in
        try requireRowsMoved(turn % 2 == 0 ? outline.collapseAll() : outline.expandAll())
      }, baseline)
    return [
      Finding(
        "Toggle / a one-row upsert", toggles[0], atMost: subject.isReal ? 10 : 25, times: toggles[1]
      ),
      Finding(
        "Expand-all and collapse-all / a one-row upsert", expansions[0], atMost: 25,
        times: expansions[1]),
    ]
  }

  static func requireRowsMoved(_ changes: RowChanges) throws {
    guard !changes.inserted.isEmpty || !changes.removed.isEmpty else {
      throw BenchmarkError("an action moved no rows")
    }
  }
}
