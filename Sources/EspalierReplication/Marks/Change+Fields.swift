import EspalierBase

extension Change {
  /// A change's members, as the wire format spells them.
  package struct Fields: Codable {
    package var kind: String
    package var tree: String
    package var node: String?
    package var flag: String
    package var reach: String
    package var on: Bool
    package var stamp: String

    package init(
      kind: String, tree: String, node: String?, flag: String, reach: String, on: Bool,
      stamp: String
    ) {
      self.kind = kind
      self.tree = tree
      self.node = node
      self.flag = flag
      self.reach = reach
      self.on = on
      self.stamp = stamp
    }

    /// Decodes the members. The node may be null but not missing, lest a lost member become a mark on everything.
    package init(from decoder: any Decoder) throws {
      let members = try decoder.container(keyedBy: CodingKeys.self)
      try self.init(
        kind: members.decode(String.self, forKey: .kind),
        tree: members.decode(String.self, forKey: .tree),
        node: members.decode(String?.self, forKey: .node),
        flag: members.decode(String.self, forKey: .flag),
        reach: members.decode(String.self, forKey: .reach),
        on: members.decode(Bool.self, forKey: .on),
        stamp: members.decode(String.self, forKey: .stamp))
    }

    package func encode(to encoder: any Encoder) throws {
      var members = encoder.container(keyedBy: CodingKeys.self)
      for (key, text) in [
        (CodingKeys.kind, kind), (.tree, tree), (.node, node), (.flag, flag), (.reach, reach),
        (.stamp, stamp),
      ] { try members.encode(text, forKey: key) }
      try members.encode(on, forKey: .on)
    }

    private enum CodingKeys: CodingKey { case kind, tree, node, flag, reach, on, stamp }
  }

  package var fields: Fields {
    Fields(
      kind: Self.markKind, tree: tree, node: node == .anchor ? nil : node.text,
      flag: flag == .open ? "open" : "selected", reach: reach == .own ? "self" : "below",
      on: value.isOn, stamp: String(value.stamp))
  }

  package init(_ fields: Fields) throws {
    func require(_ isValid: Bool, _ problem: @autoclosure () -> String) throws {
      guard isValid else { throw EspalierError(.invalidInput, problem()) }
    }
    try require(fields.kind == Self.markKind, "the kind \(quoted(fields.kind)) is unknown")
    try require(
      fields.flag == "open" || fields.flag == "selected",
      "the flag \(quoted(fields.flag)) is unknown")
    try require(
      fields.reach == "self" || fields.reach == "below",
      "the reach \(quoted(fields.reach)) is unknown")
    try require(
      fields.node != nil || fields.reach == "below",
      #"a mark without a node must have the reach "below""#)
    let stamp = try SyncFormat.stamp(fields.stamp)
    try Limits.checkIdentifier("the tree's name", bytes: fields.tree.utf8.count)
    if let node = fields.node { try Limits.checkIdentifier("the id", bytes: node.utf8.count) }
    self.init(
      tree: fields.tree, node: fields.node.map { NodeID($0) } ?? .anchor,
      flag: fields.flag == "open" ? .open : .selected,
      reach: fields.reach == "self" ? .own : .below, value: MarkValue(stamp: stamp, isOn: fields.on)
    )
  }
}

extension Change: Codable {
  /// Decodes a change, and refuses a malformed one.
  public init(from decoder: any Decoder) throws {
    try self.init(Fields(from: decoder))
  }

  /// Encodes the change as the wire format has it.
  public func encode(to encoder: any Encoder) throws {
    try fields.encode(to: encoder)
  }
}
