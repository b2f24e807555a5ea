import Espalier

/// Durable edits, by a user with 20,000 marks, against a durable upsert.
enum EditMeasures {
  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    let findings = try measure(subject)
    return [findings.addFirst, findings.addLast, findings.move]
  }

  /// Times adding a leaf at each end of a branch, and moving a subtree of 10,000 nodes.
  ///
  /// The adds miss their need on the wide tree with `--users 1000`. An edit recounts each user whose
  /// counts it can change, and there all have a mark on the one parent. The baseline waits for the
  /// disk, so the ratio also rises on a busy processor.
  static func measure(_ subject: Subject) throws -> (
    addFirst: Finding, addLast: Finding, move: Finding
  ) {
    let upsert = try UpsertBaseline(beside: subject, synchronous: "FULL")
    let user = try MarkedUser(in: subject)
    let store = try Store(path: subject.storePath)
    var builder = TreeSource.Builder()
    for node in 0..<10_000 {
      try builder.add("moved \(node)", under: "moved \(node / 10)", name: "Moved")
    }
    var options = ImportOptions()
    options.mode = .under(user.leaf(0))
    try store.user(named: Subject.user).tree().import(builder.build(), options: options)
    func editing(_ edit: @escaping (inout TreeEditor, Int) throws -> Void) -> Timing.Contender {
      Timing.Contender(repeats: 100) { turn in
        try store.user(named: MarkedUser.name).tree().edit { try edit(&$0, turn) }
      }
    }
    let times = try Timing.race(
      rounds: 5, editing { try $0.add("First", at: .first(under: user.branch($1))) },
      editing { try $0.add("Last", at: .under(user.branch($1))) },
      editing { try $0.move("moved 0", to: .after(user.leaf($1 + 1))) },
      Timing.Contender(repeats: 200, work: upsert.commit))
    func finding(_ edit: String, _ time: Duration, atMost limit: Double) -> Finding {
      Finding("\(edit) / a durable one-row upsert", time, atMost: limit, times: times[3])
    }
    return (
      addFirst: finding("Add a leaf first", times[0], atMost: 30),
      addLast: finding("Add a leaf last", times[1], atMost: 30),
      move: finding("Move 10,000 nodes", times[2], atMost: 50)
    )
  }
}
