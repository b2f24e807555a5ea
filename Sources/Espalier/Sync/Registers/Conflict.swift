/// Something that a merge of a synced tree decided, and that a person may want to look at.
public struct Conflict: Hashable, Sendable, CustomStringConvertible {
  /// What happened. Later versions may add kinds.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    /// A stable name for the kind.
    public let description: String

    /// A name, parent or data value was replaced by another, whose author had not seen it.
    public static let lost: Kind = Kind(description: "lost")
    /// The node is further up, because its parent has not arrived, or has been forgotten or purged.
    public static let orphan: Kind = Kind(description: "orphan")
    /// The node is at the top, because two moves would have put it under itself.
    public static let cycle: Kind = Kind(description: "cycle")
    /// The node is at the top, because two edits would have put it past the depth limit.
    public static let depth: Kind = Kind(description: "depth")
    /// The node was removed, but stays for work in it that the remover had not seen.
    public static let kept: Kind = Kind(description: "kept")
  }

  /// Who made an edit, and when.
  public struct Edit: Hashable, Sendable {
    /// The user's name.
    public let author: String
    /// When they made it, by their device's clock.
    public let time: Timestamp

    /// An edit with these parts, for a preview or a test.
    public init(author: String, time: Timestamp) {
      self.author = author
      self.time = time
    }
  }

  /// What happened.
  public let kind: Kind
  /// The node that it happened to.
  public let node: NodeID
  /// The field of a lost value: `name`, `place`, or `data.` and a key.
  public let field: String?
  /// The lost name, the lost parent's id, or the lost value as JSON. It is nil if what was lost is a
  /// place at the top, or the removal of a key.
  public let value: String?

  /// The node's name, if the store still had that.
  public let name: String?
  /// Who wrote the lost value, removed the kept node, or placed the node that is elsewhere, if that is known.
  public let edit: Edit?
  /// For a lost value, who wrote the one that replaced it, if that is known.
  public let winner: Edit?

  /// Whether the node of a lost value is no longer in the tree.
  public internal(set) var isRemoved: Bool = false

  /// A conflict with these parts, for a preview or a test.
  public init(
    _ kind: Kind, node: NodeID, field: String? = nil, value: String? = nil, name: String? = nil,
    edit: Edit? = nil, winner: Edit? = nil
  ) {
    self.name = name
    self.edit = edit
    self.winner = winner
    self.kind = kind
    self.node = node
    self.field = field
    self.value = value
  }

  /// What happened to the node, for people.
  public var description: String {
    switch (kind, field) {
    case (.orphan, _): "it is further up, since its parent has not arrived or has been erased"
    case (.cycle, _): "it is at the top, since two moves would have put it under itself"
    case (.depth, _): "it is at the top, since it would have been too deep"
    case (.kept, _): "it was removed, but stays for work that the remover had not seen"
    case (_, "name") where isRemoved: "it is removed, and the name \(quoted(value ?? "")) is lost"
    case (_, "name"): "another rename replaced the name \(quoted(value ?? ""))"
    case (_, "place") where value == "": "another move took it from under a node that is gone"
    case (_, "place"):
      "another move took it from \(value.map { "under \(quoted($0))" } ?? "the top")"
    default:
      "another edit replaced \(value.map { "the value \($0)" } ?? "the removal") of \(field ?? "its data")"
    }
  }
}
