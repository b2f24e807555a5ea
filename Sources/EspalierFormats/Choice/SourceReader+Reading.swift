import Espalier

extension SourceReader {
  /// A source, and how it was understood.
  public struct Reading: Sendable {
    /// The checked nodes. A tree that imports them remembers how they were read.
    public internal(set) var source: TreeSource
    /// The name of the rule that found this way to read it, such as "a column of parents".
    public internal(set) var rule: String
    /// The encoding, format and columns that were chosen, and what was skipped, for people to verify.
    public let summary: String
    /// What would read the source in the other ways that the summary hints at, as with its headings.
    public let remedies: [Remedy]
    /// A reader that states what was found out, and so reads this source in the same way.
    public let reader: SourceReader

    /// The tree's top nodes, its depth and one of its paths, at which a misreading shows.
    public var shape: String {
      let figures = source.statistics
      guard figures.nodeCount > 0 else { return "no nodes" }
      let tops =
        source.topNodes(3).map { quoted($0.name) }.joined(separator: ", ")
        + (figures.topNodeCount > 3 ? ", …" : "")
      let path = source.deepestPath.map { quoted($0) }
      let steps = path.count > 7 ? path.prefix(3) + ["…"] + path.suffix(3) : path[...]
      return
        "\(counted(figures.nodeCount, "node")), with \(counted(figures.topNodeCount, "top node")) (\(tops)) and a depth of \(figures.depth)"
        + (path.count > 1 ? ", such as " + steps.joined(separator: " > ") : "")
    }
  }

  /// One of the ways to read a source, with what a person needs to choose among them.
  public struct Candidate: Sendable {
    /// A reader that reads the source in this way, without a question.
    public var reader: SourceReader { reading.reader }
    /// The name of the rule that proposes it.
    public var rule: String { reading.rule }
    /// Whether the source states or proves it, so that a reader takes it without being told.
    public let isStated: Bool
    /// Whether its figures and nodes are those of the first rows alone, as they are for text of over 8 MiB.
    public let isPartial: Bool
    /// The encoding, format and columns, and what is skipped.
    public var summary: String { reading.summary }
    /// The tree's top nodes, its depth and one of its paths.
    public var shape: String { reading.shape }
    /// The tree's figures.
    public var statistics: Tree.Statistics { reading.source.statistics }
    /// The tree's first 20 nodes, in tree order.
    public var firstNodes: [Node] { reading.source.firstNodes(20) }

    package let reading: Reading
  }
}
