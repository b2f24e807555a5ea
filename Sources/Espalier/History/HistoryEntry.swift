/// One transaction of edits to a tree, such as one command or one import.
public struct HistoryStep: Hashable, Sendable {
  /// Its number, which counts up in this store. Another device has its own number for it.
  public let number: Int
  /// When it was taken, by its author's clock.
  public let time: Timestamp
  /// The user who took it, or nil if it came from before there were authors.
  public let author: String?
  /// The user who brought it to a hub, if that was not its author.
  public let sender: String?
  /// The number of the step that it reverses, if it is an undo.
  public let undoes: Int?
  /// Whether it has been undone in this store.
  public let isUndone: Bool

  /// A step with these parts, for a preview or a test.
  public init(
    number: Int, time: Timestamp, author: String?, sender: String? = nil, undoes: Int? = nil,
    isUndone: Bool = false
  ) {
    self.number = number
    self.time = time
    self.author = author
    self.sender = sender
    self.undoes = undoes
    self.isUndone = isUndone
  }
}

/// What a step did to one node.
public struct HistoryEntry: Hashable, Sendable {
  /// What happened to the node. Later versions may add kinds.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    /// A stable name for it.
    public let description: String

    /// It is new. ``HistoryEntry/new`` is its parent's id.
    public static let added: Kind = Kind(description: "added")
    /// It was removed with its subtree. ``HistoryEntry/old`` is its parent's id.
    public static let removed: Kind = Kind(description: "removed")
    /// It has another name.
    public static let renamed: Kind = Kind(description: "renamed")
    /// It has another parent. Both values are ids, or nil for the top.
    public static let moved: Kind = Kind(description: "moved")
    /// It has another place among its siblings.
    public static let reordered: Kind = Kind(description: "reordered")
    /// It has other data. Both values are JSON objects, or nil for none.
    public static let data: Kind = Kind(description: "data")
    /// It came back from the trash. ``HistoryEntry/new`` is its parent's id.
    public static let restored: Kind = Kind(description: "restored")
    /// It had no children, and an import gave it too many to list. For the top level, the id is nil.
    public static let imported: Kind = Kind(description: "imported")
    /// Nodes were erased for good, so the entry has no id and no name.
    public static let purged: Kind = Kind(description: "purged")
    /// It became lazy, or ceased to be. Only an undo looks at that.
    static let laziness: Kind = Kind(description: "laziness")

    /// Stands in for a removal whose nodes are gone for good, so that no undo does only the rest of its step.
    static let forgotten: Kind = Kind(description: "forgotten")

    var isListed: Bool { self != .laziness && self != .forgotten }

    /// The kinds by the numbers that they are stored as.
    static let stored: [Kind] = [
      added, removed, renamed, moved, reordered, data, restored, imported, purged, laziness,
      forgotten,
    ]
  }

  /// The step that it is part of.
  public let step: HistoryStep
  /// What happened.
  public let kind: Kind
  /// The node's id.
  public let id: NodeID?
  /// The node's name after the step, or before it if it was removed.
  public let name: String
  /// The value before the step.
  public let old: String?
  /// The value after the step.
  public let new: String?
  /// How many nodes it stands for. That is over 1 for a subtree that came or went as a whole.
  public let nodeCount: Int

  /// An entry with these parts, for a preview or a test.
  public init(
    step: HistoryStep, kind: Kind, id: NodeID?, name: String, old: String? = nil,
    new: String? = nil,
    nodeCount: Int = 1
  ) {
    self.step = step
    self.kind = kind
    self.id = id
    self.name = name
    self.old = old
    self.new = new
    self.nodeCount = nodeCount
  }
}

/// A removal whose nodes this store can still bring back.
public struct TrashItem: Hashable, Sendable {
  /// The id of the top of what was removed.
  public let id: NodeID
  /// That node's name.
  public let name: String
  /// The id of its parent, or nil for a top node.
  public let parent: NodeID?
  /// How many nodes went.
  public let nodeCount: Int
  /// The step that removed them.
  public let step: HistoryStep

  /// An item with these parts, for a preview or a test.
  public init(id: NodeID, name: String, parent: NodeID?, nodeCount: Int, step: HistoryStep) {
    self.id = id
    self.name = name
    self.parent = parent
    self.nodeCount = nodeCount
    self.step = step
  }
}
