/// Which nodes of a tree to list or count. All of its parts must hold.
///
/// Without a text, the nodes come in tree order. With one, they come as they are stored, which after an
/// import is tree order too.
public struct NodeQuery: Hashable, Sendable {
  /// What a query has found.
  public struct Outcome: Hashable, Sendable {
    /// The number of nodes.
    public internal(set) var count: Int = 0
    /// By key, a text, of a node or of the test, that made a node fail because the other side was a number.
    public internal(set) var nonNumbers: [String: String] = [:]
    /// Whether there may be more among nodes that are not loaded yet.
    public internal(set) var isPartial: Bool = false
  }

  /// The node to look under, or nil for the whole tree.
  public var root: NodeID?
  /// How many levels to go down. 1 gives the children.
  public var maxDepth: Int = .max
  /// Whether to leave out the branches.
  public var leavesOnly: Bool = false
  /// Tests of the nodes' data.
  public var conditions: [DataCondition]
  /// What their name or one of their ``Node/aliases`` must contain, whatever its letter case, accents and Unicode form.
  public var text: String?
  /// Whether the text may also be in any value of a node's data.
  public var searchesData: Bool = false
  /// Whether the node with the text as its id comes first, then those with it as their whole name or as an alias,
  /// then those whose name starts with it, and then the rest.
  public var putsBestFirst: Bool = false
  /// The most nodes to give.
  public var limit: Int = .max

  /// A query for the nodes under `root` that contain `text` and meet `conditions`.
  public init(
    matching text: String? = nil, under root: NodeID? = nil, where conditions: [DataCondition] = []
  ) {
    self.text = text
    self.root = root
    self.conditions = conditions
  }

  /// The first alias of a node that contains the text, if its name doesn't.
  package func matchingAlias(of node: Node) -> String? {
    guard let text, case let aliases = node.aliases, !aliases.isEmpty else { return nil }
    let matcher = NameMatcher(text)
    guard !node.name.withBytes(matcher.matches) else { return nil }
    return aliases.first { $0.withBytes(matcher.matches) }
  }
}
