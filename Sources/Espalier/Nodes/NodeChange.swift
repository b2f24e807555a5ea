/// Something that happened to a tree's nodes, whoever did it.
public struct NodeChange: Hashable, Sendable {
  /// What happened. Later versions may add kinds.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    /// The kind's name.
    public let description: String

    /// The node is new, with all that is under it.
    public static let added: Kind = Kind(description: "added")
    /// The node has another name or other data, or has become lazy or ceased to be.
    public static let changed: Kind = Kind(description: "changed")
    /// The node has another parent, or another place among its siblings.
    public static let moved: Kind = Kind(description: "moved")
    /// The node is gone, with all that was under it.
    public static let removed: Kind = Kind(description: "removed")
    /// Too much has changed under the node to be listed. Read that part of the tree again.
    public static let replaced: Kind = Kind(description: "replaced")

    /// The kinds, indexed by the numbers that the journal stores.
    static let stored: [Kind] = [.added, .changed, .moved, .removed, .replaced]
  }

  /// What happened.
  public let kind: Kind
  /// The node. It is nil only where the whole tree was ``Kind/replaced``.
  public let id: NodeID?

  /// A change with these parts, for a test.
  public init(_ kind: Kind, id: NodeID?) {
    self.kind = kind
    self.id = id
  }
}

/// What happened to a tree's nodes between two revisions. A revision is a number that grows with
/// each change, in one store file.
public struct NodeChanges: Hashable, Sendable {
  /// The changes, oldest first.
  public let changes: [NodeChange]
  /// The revision that they lead to.
  public let revision: Int64
}
