/// A node's data, key by key.
struct DataMembers {
  private var members: [(key: ExactText, value: String)]

  init(_ data: String?) {
    members = data?.withBytes { CompactJSON($0).members } ?? []
  }

  /// The data as compact JSON, or nil if it has no keys.
  var json: String? { CompactJSON.object(of: members) }

  /// The keys that other data has another value for, with that value. Nil is a key that it lacks.
  func changes(to other: DataMembers) -> [(key: ExactText, value: String?)] {
    var old = Dictionary(uniqueKeysWithValues: members.map { ($0.key, ExactText($0.value)) })
    let set = other.members.filter { old.removeValue(forKey: $0.key) != ExactText($0.value) }
    return set.map { ($0.key, $0.value) } + old.keys.sorted().map { ($0, nil) }
  }

  /// Sets or removes some keys. New ones go last.
  mutating func apply(_ changes: [(key: ExactText, value: String?)]) {
    var pending = Dictionary(changes.map { ($0.key, $0.value) }) { _, last in last }
    let kept = members.map { ($0.key, pending.removeValue(forKey: $0.key) ?? $0.value) }
    let added = changes.filter { pending[$0.key] != nil }.map { ($0.key, $0.value) }
    members = (kept + added).compactMap { key, value in value.map { (key, $0) } }
  }

  /// Whether two objects differ in nothing but the order of their keys.
  static func areEquivalent(_ one: String?, _ other: String?) -> Bool {
    (one ?? "").isExactly(other ?? "") || DataMembers(one).changes(to: DataMembers(other)).isEmpty
  }
}
