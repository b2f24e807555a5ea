/// Fetches the children of lazy nodes, a level and a page at a time.
public protocol ChildProvider: Sendable {
  /// Fetches one page of a node's children. It is asked for up to eight nodes at a time, and once at a time
  /// for each, apart from calls that have been cancelled.
  func children(for request: ChildRequest) async throws -> ChildPage

  /// How long one call may take. After that it is cancelled, and its node shows a failure. The
  /// default is a minute.
  var timeout: Duration { get }
}

extension ChildProvider {
  /// The default timeout, which is a minute.
  public var timeout: Duration { .seconds(60) }
}

/// What a ``ChildProvider`` is asked for.
public struct ChildRequest: Hashable, Sendable {
  /// The tree's name.
  public let tree: String
  /// The lazy node. For the top nodes it is a stand-in at level 0, whose id is empty.
  public let parent: Node
  /// The last page's ``ChildPage/nextPageToken``, or nil for the first page.
  public let pageToken: String?

  /// The lazy node's id, or nil if the top nodes are asked for.
  public var parentID: NodeID? { parent.id == .anchor ? nil : parent.id }

  /// A request with these parts, to test a provider with.
  public init(tree: String = "main", parent: Node, pageToken: String? = nil) {
    self.tree = tree
    self.parent = parent
    self.pageToken = pageToken
  }
}

/// Some of a lazy node's children, in order.
public struct ChildPage: Hashable, Sendable {
  /// One child.
  public struct Child: Hashable, Sendable {
    /// Its id, which is unique in the tree. A child that an earlier page listed is skipped, and one that is
    /// elsewhere in the tree moves here.
    public var id: NodeID
    /// Its name.
    public var name: String
    /// Its data, as the text of a JSON object.
    public var data: String?
    /// Whether it has children of its own to load.
    public var isLazy: Bool

    /// A child with these parts.
    public init(id: NodeID, name: String, data: String? = nil, isLazy: Bool = false) {
      self.id = id
      self.name = name
      self.data = data
      self.isLazy = isLazy
    }
  }

  /// The children, which go after any that the node has.
  public var children: [Child]
  /// What to ask for next, or nil if this page is the last. It is stored with the node.
  public var nextPageToken: String?

  /// A page with these parts.
  public init(children: [Child], nextPageToken: String? = nil) {
    self.children = children
    self.nextPageToken = nextPageToken
  }
}
