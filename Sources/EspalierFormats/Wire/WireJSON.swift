import Espalier

// The wire format without Foundation. Its coders took a sixth of a busy hub's time.
// `ChangeFileTests` holds this coding equal to the `Codable` one.

extension Change {
  init(_ members: JSONMembers) throws {
    try self.init(
      Fields(
        kind: members.string("kind"), tree: members.string("tree"),
        node: members.optionalString("node"), flag: members.string("flag"),
        reach: members.string("reach"), on: members.bool("on"), stamp: members.string("stamp")))
  }
}

extension TreeChange {
  init(_ members: JSONMembers) throws {
    guard try members.string("kind") == Self.kind else {
      try self.init(ReleasedChange(ReleasedChange.Fields(members)))
      return
    }
    try self.init(
      node: members.string("node"), entries: members.objects("entries", as: EntryFields.init))
  }
}

extension TreeChange.EntryFields {
  fileprivate init(_ members: JSONMembers) throws {
    func optional<Value>(_ key: String, _ read: (String) throws -> Value) rethrows -> Value? {
      members.hasValue(key) ? try read(key) : nil
    }
    try self.init(field: members.string("field"), stamp: members.string("stamp"))
    turn = try optional("turn", members.integer)
    source = try optional("source", members.string)
    of = try optional("of", members.string)
    key = try optional("key", members.string)
    value = try optional("value", members.string)
    order = try optional("order", members.integers)
    past = try optional("past", members.strings)
    ownPast = try optional("ownPast", members.integer)
    by = try optional("by", members.integer)
    sender = try optional("sender", members.integer)
    time = try optional("time", members.integer)
  }
}

extension ReleasedChange.Fields {
  fileprivate init(_ members: JSONMembers) throws {
    try self.init(
      kind: members.string("kind"), node: members.string("node"),
      field: members.hasValue("field") ? members.string("field") : nil,
      value: members.hasValue("value") ? members.string("value") : nil,
      order: members.hasValue("order") ? members.integers("order") : nil,
      stamp: members.string("stamp"), stamps: members.strings("stamps"))
  }
}

extension SyncRequest {
  package init(json text: Bytes) throws {
    guard text.firstNotUTF8() == nil else {
      throw EspalierError(.invalidInput, "this is not UTF-8 text")
    }
    let members = try JSONMembers(text)
    // The version comes first, since another version's request may look malformed.
    try SyncFormat.check(version: members.integer("version"))
    try self.init(
      id: members.string("id"), user: members.string("user"), kinds: members.strings("kinds"),
      cursor: members.has("cursor") ? members.optionalString("cursor") : nil,
      limit: members.integer("limit"), changes: members.objects("changes", as: Change.init))
  }
}

extension ByteBuffer {
  package mutating func append(json change: Change) {
    let fields = change.fields
    append(#"{"kind":"\#(fields.kind)","tree":"#)
    append(jsonString: fields.tree)
    append(#","node":"#)
    if let node = fields.node { append(jsonString: node) } else { append("null") }
    append(
      #","flag":"\#(fields.flag)","reach":"\#(fields.reach)","on":\#(fields.on),"stamp":"\#(fields.stamp)"}"#
    )
  }

  mutating func append(json change: TreeChange) throws {
    append(#"{"kind":"\#(TreeChange.kind)","node":"\#(change.node.hex)","entries":["#)
    for (index, entry) in try change.entryFields().enumerated() {
      if index > 0 { append(",") }
      append(json: entry)
    }
    append("]}")
  }

  private mutating func append(json entry: TreeChange.EntryFields) {
    append(#"{"field":"\#(entry.field)""#)
    let texts = [
      ("key", entry.key), ("value", entry.value), ("of", entry.of), ("stamp", entry.stamp),
      ("source", entry.source),
    ]
    for case (let key, let text?) in texts {
      append(#","\#(key)":"#)
      append(jsonString: text)
    }
    if let order = entry.order {
      append(#","order":[\#(order.map { String($0) }.joined(separator: ","))]"#)
    }
    if let past = entry.past {
      append(#","past":[\#(past.map { #""\#($0)""# }.joined(separator: ","))]"#)
    }
    let numbers = [
      ("turn", entry.turn), ("ownPast", entry.ownPast), ("by", entry.by), ("sender", entry.sender),
      ("time", entry.time),
    ]
    for case (let key, let number?) in numbers { append(#","\#(key)":\#(number)"#) }
    append("}")
  }

  package mutating func append(json response: SyncResponse) {
    append(#"{"changes":["#)
    for (index, change) in response.changes.enumerated() {
      if index > 0 { append(",") }
      append(json: change)
    }
    append(#"],"cursor":"#)
    append(jsonString: response.cursor)
    append(#","id":"#)
    append(jsonString: response.id)
    append(#","kinds":["#)
    for (index, kind) in response.kinds.enumerated() {
      if index > 0 { append(",") }
      append(jsonString: kind)
    }
    append(
      #"],"more":\#(response.more),"restarted":\#(response.restarted),"time":\#(response.time),"version":\#(response.version)}"#
    )
  }
}
