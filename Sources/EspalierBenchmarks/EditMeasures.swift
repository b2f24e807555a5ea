import Espalier

/// Durable edits, by a user with 20,000 marks, against a durable upsert.
enum EditMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    let user: MarkedUser = try MarkedUser(in: subject)
    let tree: Tree = try Store(path: subject.storePath).tree()
    var builder: TreeSource.Builder = TreeSource.Builder()
    for node in 0..<10_000 {
      try builder.add("moved \(node)", under: "moved \(node / 10)", name: "Moved")
    }
    var options: ImportOptions = ImportOptions()
    options.mode = .under(user.leaf(0))
    try tree.import(builder.build(), options: options)
    func editing(_ edit: @escaping (inout TreeEditor, Int) throws -> Void) -> Timing.Contender {
      Timing.Contender(repeats: 100) { turn in
        try tree.edit(user: MarkedUser.name) { try edit(&$0, turn) }
      }
    }
    let times: [Duration] = try Timing.race(
      rounds: 5,
      editing { try $0.add("First", at: .first(under: user.branch($1))) },
      editing { try $0.add("Last", at: .under(user.branch($1))) },
      editing { try $0.move("moved 0", to: .after(user.leaf($1 + 1))) },
      Timing.Contender(
        repeats: 200, work: UpsertBaseline(beside: subject, synchronous: "FULL").commit))
    return zip(["Add a leaf first", "Add a leaf last", "Move 10,000 nodes"], times).map {
      Finding("\($0) / a durable one-row upsert", $1, atMost: 50, times: times[3])
    }
  }
}
