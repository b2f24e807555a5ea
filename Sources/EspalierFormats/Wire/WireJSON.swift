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
    try self.init(
      Fields(
        kind: members.string("kind"), node: members.string("node"),
        field: members.hasValue("field") ? members.string("field") : nil,
        value: members.hasValue("value") ? members.string("value") : nil,
        order: members.hasValue("order") ? members.integers("order") : nil,
        stamp: members.string("stamp"),
        stamps: members.strings("stamps")))
  }
}

extension SyncRequest {
  package init(json text: Bytes) throws {
    guard UTF8Survey(text).firstInvalid == nil else {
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

  mutating func append(json change: TreeChange) {
    let fields = change.fields
    append(#"{"kind":"\#(fields.kind)""#)
    for case (let key, let text?) in [
      ("node", fields.node), ("field", fields.field), ("value", fields.value),
    ] {
      append(#","\#(key)":"#)
      append(jsonString: text)
    }
    if let order = fields.order {
      append(#","order":[\#(order.map { String($0) }.joined(separator: ","))]"#)
    }
    let stamps = fields.stamps.map { #""\#($0)""# }.joined(separator: ",")
    append(#","stamp":"\#(fields.stamp)","stamps":[\#(stamps)]}"#)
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
