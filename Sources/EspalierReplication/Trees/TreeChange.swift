import EspalierBase

/// One entry of a synced tree's log, as it travels: a new value for one field of a node, or a removal.
public struct TreeChange: Hashable, Sendable {
  /// What a change is about. Each but a removal is a *register*, which keeps only its newest value.
  package enum Field: Hashable, Sendable {
    case place, name, lazy
    /// A register without a value, which keeps its node from being hidden.
    case keep
    case data(ExactText)
    case removal

    package static let dataPrefix: String = "data."

    package init?(_ name: String) {
      switch name {
      case "place": self = .place
      case "name": self = .name
      case "lazy": self = .lazy
      case "keep": self = .keep
      default:
        guard name.utf8.starts(with: Self.dataPrefix.utf8) else { return nil }
        self = .data(
          ExactText(String(decoding: name.utf8.dropFirst(Self.dataPrefix.count), as: UTF8.self)))
      }
    }

    /// The field of a stored entry, by its name or its `slot`.
    package init(stored text: String) throws {
      let isRemoval = text == "removal" || text.hasPrefix("removal.")
      guard let field = isRemoval ? .removal : Field(text) else {
        throw EspalierError.damaged("a tree's log has the unknown field \(quoted(text))")
      }
      self = field
    }

    package var name: String {
      switch self {
      case .place: "place"
      case .name: "name"
      case .lazy: "lazy"
      case .keep: "keep"
      case .data(let key): Self.dataPrefix + key.text
      case .removal: "removal"
      }
    }
  }

  /// How many of the values that it descends from a register remembers.
  package static let ancestryLimit: Int = 8
  /// How many stamps one removal may list.
  package static let removalLimit: Int = 10_000

  package let node: NodeID
  package let field: Field
  /// The parent's id, the name, `true` or `false`, or JSON. Nil is the top, or no value.
  package let value: String?
  /// The node's order among its siblings. It is empty unless the field is `place`.
  package let order: OrderKey
  package var stamp: Int64
  /// For a register, the values that it descends from, newest first. For a removal, those it strikes.
  package var stamps: [Int64]

  package init(
    node: NodeID, field: Field, value: String? = nil, order: OrderKey = OrderKey([]),
    stamp: Int64 = 0, stamps: [Int64] = []
  ) {
    self.node = node
    self.field = field
    self.value = value
    self.order = order
    self.stamp = stamp
    self.stamps = stamps
  }

  package init(placing node: NodeID, under parent: NodeID, at order: OrderKey) {
    self.init(node: node, field: .place, value: parent == .anchor ? nil : parent.text, order: order)
  }

  /// What tells it from its node's other entries. A log keeps every removal, so theirs is their content.
  package var slot: String {
    field == .removal ? "removal." + SHA256.hex(of: "\(stamp) \(stamps)").prefix(32) : field.name
  }

  /// About its size in a message or a log.
  package var bytes: Int {
    node.text.utf8.count + field.name.utf8.count + (value?.utf8.count ?? 0)
      + 20 * (1 + stamps.count + order.parts.count)
  }

  /// The newest stamp in it. Later ones must beat that, or a removal could strike a value yet to be written.
  package var newestStamp: Int64 { max(stamp, stamps.max() ?? 0) }

  /// Whether it wins over another value of its register. This is the whole merge rule for those.
  package func beats(_ other: TreeChange) -> Bool {
    guard stamp == other.stamp else { return stamp > other.stamp }
    guard !hasSameValue(as: other) else { return order > other.order }
    guard let value, let rival = other.value else { return value != nil }
    return ExactText(rival) < ExactText(value)
  }

  /// Whether it replaces a different name, parent or data value, which its author never saw.
  package func overrules(_ old: TreeChange) -> Bool {
    let isTooOldToTell = stamps.count == Self.ancestryLimit && stamps.allSatisfy { old.stamp < $0 }
    return field != .lazy && !hasSameValue(as: old) && !stamps.contains(old.stamp)
      && !isTooOldToTell
  }

  private func hasSameValue(as other: TreeChange) -> Bool {
    value.map { ExactText($0) } == other.value.map { ExactText($0) }
  }
}
