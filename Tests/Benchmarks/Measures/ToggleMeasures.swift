import Espalier

/// Opening and closing branches, committed and with their row changes, against a one-row upsert.
/// Both sides run at `synchronous = NORMAL`, and their times include their checkpoints.
enum ToggleMeasures {
  private static let rounds: Int = 5
  private static let repeats: Int = 1_000

  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    try [toggle(subject), toggleAll(subject)]
  }

  /// Times closing random branches and opening each again, so that every toggle moves rows.
  ///
  /// Its need is what it takes today. A toggle writes the mark, the change log, the user's
  /// clock and a tally for each ancestor, on several pages where the baseline writes one. The commit
  /// and its checkpoints are 40% of the time.
  static func toggle(_ subject: Subject) throws -> Finding {
    let branches = try subject.sample(rounds * repeats, where: "children > 0")
    let times = try race(in: subject) { outline, turn in
      try outline.toggle(branches[turn / 2]).changes
    }
    return Finding(
      "Toggle / a one-row upsert", times[0], atMost: subject.isReal ? 20 : 25, times: times[1])
  }

  /// Throws if an action changed no rows, since its time would then mean nothing.
  static func requireRowsMoved(_ changes: RowChanges) throws {
    guard !changes.inserted.isEmpty || !changes.removed.isEmpty else {
      throw BenchmarkError("an action moved no rows")
    }
  }

  /// Times closing and opening everything, in turns.
  private static func toggleAll(_ subject: Subject) throws -> Finding {
    let times = try race(in: subject) { outline, turn in
      try turn % 2 == 0 ? outline.collapseAll() : outline.expandAll()
    }
    return Finding(
      "Expand-all and collapse-all / a one-row upsert", times[0], atMost: 25, times: times[1])
  }

  /// Returns the times of an action, which begins with everything open, and of the upsert.
  private static func race(
    in subject: Subject, _ action: @escaping (Outline, _ turn: Int) throws -> RowChanges
  ) throws -> [Duration] {
    let upsert = try UpsertBaseline(beside: subject, synchronous: "NORMAL")
    let outline = try subject.tree(user: "toggler").outline()
    try outline.expandAll()
    return try Timing.race(
      rounds: rounds,
      Timing.Contender(repeats: repeats) { try requireRowsMoved(action(outline, $0)) },
      Timing.Contender(repeats: 5 * repeats, work: upsert.commit))
  }
}
