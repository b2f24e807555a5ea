import Foundation

/// What to measure, from the command line.
struct Settings {
  static let usage: String = """
    usage: Scripts/bench [--nodes N] [--users N] [--shrink N] [--only GROUP,...] [REAL.tsv]
      REAL.tsv  a real tree, with the columns id, parent and name; else a bushy one is made
      --nodes   the size of the bushy tree, from 200000 (1000000)
      --users   how many other users have marks in each tree (0)
      --shrink  divides the sizes of the history group's own trees, by up to 50 (1)
      --only    any of: \(Benchmark.groupNames.joined(separator: ", "))
                or \(Benchmark.headline) alone: the ten headline figures, on the first tree only
    """

  private(set) var nodes: Int = SyntheticTree.million
  private(set) var users: Int = 0
  private(set) var divisor: Int = 1
  private(set) var groups: [String] = Benchmark.groupNames
  private(set) var realTree: String?

  /// Locates the `espalier` that was built beside this program.
  let espalier: String = URL(filePath: CommandLine.arguments[0]).deletingLastPathComponent()
    .appending(path: "espalier").path

  /// Reads the arguments, and throws the usage if one is wrong.
  init(_ words: [String]) throws {
    var words = words[...]
    while let word = words.popFirst() {
      switch word {
      case "--nodes":
        nodes = words.popFirst().flatMap { Int($0) } ?? 0
      case "--users":
        users = words.popFirst().flatMap { Int($0) } ?? -1
      case "--shrink":
        divisor = words.popFirst().flatMap { Int($0) } ?? 0
      case "--only":
        groups = (words.popFirst() ?? "").components(separatedBy: ",")
      case _ where !word.hasPrefix("-") && realTree == nil:
        realTree = word
      default:
        throw BenchmarkError(Self.usage)
      }
    }
    let knowsGroups =
      groups == [Benchmark.headline] || groups.allSatisfy(Benchmark.groupNames.contains)
    guard nodes >= 200_000, users >= 0, (1...50).contains(divisor), knowsGroups else {
      throw BenchmarkError(Self.usage)
    }
  }
}
