import Espalier
import TestSupport

/// Durable edits, by a user with 20,000 marks, against a durable upsert.
enum EditMeasures {
  static let names: [String] = ["Add a leaf first", "Add a leaf last", "Move 10,000 nodes"]

  static func run(_ subject: Subject) throws -> [Finding] {
    let baseline = Timing.Contender(
      repeats: 200, work: try UpsertBaseline(beside: subject, synchronous: "FULL").commit)
    let times = try Timing.race(
      rounds: 5, contenders(in: subject, by: MarkedUser(in: subject)) + [baseline])
    return zip(names, times).map {
      Finding(
        "\($0) / a durable one-row upsert", $1, atMost: $0 == names[2] ? 50 : 30,
        times: times[names.count])
    }
  }

  /// One for each of the names.
  static func contenders(in subject: Subject, by user: MarkedUser) throws -> [Timing.Contender] {
    let tree = try Store(path: subject.storePath).defaultUser.tree()
    var builder = TreeSource.Builder()
    for node in 0..<10_000 {
      try builder.add("moved \(node)", under: "moved \(node / 10)", name: "Moved")
    }
    var options = ImportOptions()
    options.mode = .under(user.leaf(0))
    try tree.import(builder.build(), options: options)
    func editing(_ edit: @escaping (inout TreeEditor, Int) throws -> Void) -> Timing.Contender {
      Timing.Contender(repeats: 100) { turn in
        try tree.of(MarkedUser.name).edit { try edit(&$0, turn) }
      }
    }
    return [
      editing { try $0.add("First", at: .first(under: user.branch($1))) },
      editing { try $0.add("Last", at: .under(user.branch($1))) },
      editing { try $0.move("moved 0", to: .after(user.leaf($1 + 1))) },
    ]
  }
}
