import EspalierBase

extension TreeChange {
  package static let kinds: [String] = ["register", "removal"]

  /// A change's members, as the wire format spells them. Those that are nil are left out.
  package struct Fields: Codable {
    package let kind: String
    package let node: String
    package let field: String?
    package let value: String?
    package let order: [Int64]?
    package let stamp: String
    package let stamps: [String]

    package init(
      kind: String, node: String, field: String?, value: String?, order: [Int64]?, stamp: String,
      stamps: [String]
    ) {
      self.kind = kind
      self.node = node
      self.field = field
      self.value = value
      self.order = order
      self.stamp = stamp
      self.stamps = stamps
    }
  }

  package var fields: Fields {
    Fields(
      kind: field == .removal ? "removal" : "register", node: node.text,
      field: field == .removal ? nil : field.name, value: value,
      order: field == .place ? order.parts : nil, stamp: String(stamp),
      stamps: stamps.map { String($0) })
  }

  package init(_ fields: Fields) throws {
    try Self.require(Self.kinds.contains(fields.kind), "the kind \(quoted(fields.kind)) is unknown")
    guard let field = fields.kind == "removal" ? .removal : fields.field.flatMap(Field.init) else {
      throw EspalierError(.invalidInput, "the field \(quoted(fields.field ?? "")) is unknown")
    }
    let limit = field == .removal ? Self.removalLimit : Self.ancestryLimit
    guard fields.stamps.count <= limit else {
      throw EspalierError(.limitExceeded, "a \(fields.kind) lists at most \(limit) stamps")
    }
    try Limits.checkIdentifier("the id", bytes: fields.node.utf8.count)
    try self.init(
      node: NodeID(fields.node), field: field, value: fields.value,
      order: OrderKey(fields.order ?? []),
      stamp: SyncFormat.stamp(fields.stamp), stamps: fields.stamps.map(SyncFormat.stamp))
    try Self.require(
      field == .place ? order.isValid : order.parts.isEmpty,
      "a place, and nothing else, has an order of 1 to \(OrderKey.longest) integers between -2^53 and 2^53"
    )
    try checkValue()
  }

  private func checkValue() throws {
    let size = value?.utf8.count ?? 0
    switch field {
    case .place:
      if value != nil { try Limits.checkIdentifier("the parent's id", bytes: size) }
    case .name:
      try Self.require(value != nil, "a name must have a value")
      try Limits.check("the name", bytes: size, limit: Limits.nameBytes)
    case .lazy:
      try Self.require(value == "true" || value == "false", #"lazy must be "true" or "false""#)
    case .keep, .removal:
      try Self.require(value == nil, "a \(field.name) has no value")
    case .data(let key):
      try Limits.check("the data", bytes: key.text.utf8.count + size, limit: Limits.dataBytes)
      try Self.require(
        value?.withBytes { CompactJSON($0).isValue } ?? true,
        "the value of \(quoted(field.name)) is not JSON without white space, with valid escapes and within \(Limits.dataDepth) levels"
      )
    }
  }

  private static func require(_ isValid: Bool, _ problem: @autoclosure () -> String) throws {
    guard isValid else { throw EspalierError(.invalidInput, problem()) }
  }
}

extension TreeChange: Codable {
  /// Decodes a change, and refuses a malformed one.
  public init(from decoder: any Decoder) throws {
    try self.init(Fields(from: decoder))
  }

  /// Encodes the change as the wire format has it.
  public func encode(to encoder: any Encoder) throws {
    try fields.encode(to: encoder)
  }
}
