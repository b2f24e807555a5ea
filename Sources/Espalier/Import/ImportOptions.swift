/// How a source is imported.
public struct ImportOptions: Sendable {
  /// What a source does to the nodes that are there.
  public struct Mode: Hashable, Sendable {
    let replaces: Bool
    let parent: NodeID?

    /// Fills a tree that must be empty.
    public static let fill: Mode = Mode(replaces: false, parent: nil)

    /// Makes the tree like the source, comparing by id, and writes only what differs. A source
    /// without nodes empties it.
    public static let replace: Mode = Mode(replaces: true, parent: nil)

    /// Adds the source's top nodes after a node's children. A lazy node is then loaded.
    public static func under(_ parent: NodeID) -> Mode {
      Mode(replaces: false, parent: parent)
    }

    /// Reloads a node: makes what is under it like the source, comparing by id, and writes only
    /// what differs. A listed node that is elsewhere in the tree moves here, and one that is listed
    /// as lazy keeps what is loaded under it. An id that a reader made from names never takes a node
    /// from elsewhere: it gets the parent's id before it instead.
    public static func replacing(under parent: NodeID) -> Mode {
      Mode(replaces: true, parent: parent)
    }
  }

  /// What the source does to the nodes that are there. The default is ``Mode/fill``.
  public var mode: Mode = .fill

  /// Whether every branch of the source is open until the importing user says otherwise.
  public var expandsAll: Bool = false

  /// Whether to report what would change, and store nothing. It refuses what the import would.
  public var isDryRun: Bool = false

  /// Whether to replace nodes even where that looks like a slip.
  ///
  /// Without it, the import throws ``EspalierError/Code/wouldLose`` if:
  ///
  /// - ids have come back as other spellings of their numbers, as `010` does from a spreadsheet;
  /// - the tree is synced, and the source has none of the nodes that it replaces;
  /// - any user's marks would pass between siblings that only their order tells apart.
  public var force: Bool = false

  /// The number of nodes past which an import into a store without any makes readers wait, to save a fifth of
  /// its time and half of its disk space. That suits a command, but would stall an app.
  package var locksOutReadersPast: Int = .max

  /// The default options.
  public init() {}
}

/// What an import changed.
public struct ImportSummary: Hashable, Sendable {
  /// The number of nodes that the tree did not have.
  public let added: Int
  /// The number of nodes that the tree no longer has.
  public let removed: Int
  /// The number of nodes with a new name, data, parent or place.
  public let changed: Int

  /// The first few of other users' changes that the import overrides, up to ten.
  public internal(set) var overridden: [OverriddenChange]

  /// A summary with these parts, for a preview or a test.
  public init(added: Int, removed: Int = 0, changed: Int = 0, overridden: [OverriddenChange] = []) {
    self.added = added
    self.removed = removed
    self.changed = changed
    self.overridden = overridden
  }
}

/// Another user's change to a node, which an import replaces, removes or brings back.
public struct OverriddenChange: Hashable, Sendable {
  /// What that user did.
  public let kind: HistoryEntry.Kind
  /// The node's id.
  public let id: NodeID
  /// The node's name before the import, or after it if the import adds the node.
  public let name: String
  /// That user's name.
  public let author: String
  /// When they did it.
  public let time: Timestamp

  /// A change with these parts, for a preview or a test.
  public init(kind: HistoryEntry.Kind, id: NodeID, name: String, author: String, time: Timestamp) {
    self.kind = kind
    self.id = id
    self.name = name
    self.author = author
    self.time = time
  }
}
