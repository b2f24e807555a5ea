import Espalier

/// A finished document, with what each of its keys usually means.
final class LabelledDocument {
  /// Field names come early. A document with more keys than this uses them as names.
  private static let fieldLimit: Int = 5_000

  let slots: [Document.Slot]
  let keys: Interner
  let unit: String
  /// Whether every object describes a node.
  let holdsOnlyRecords: Bool
  /// The objects whose one key is a name, whatever else it could mean.
  private(set) var namedByKey: Set<Int> = []
  private let parsed: Document
  private let roles: [KeyRole]

  init(_ parsed: Document) {
    (self.parsed, slots, keys, unit) = (parsed, parsed.slots, parsed.keys, parsed.unit)
    roles = (0..<min(parsed.keys.count, Self.fieldLimit)).map {
      KeyRole(FieldName(parsed.keys[$0].text))
    }
    holdsOnlyRecords = parsed.holdsOnlyRecords
    if !holdsOnlyRecords { findNamesAsKeys() }
  }

  var root: Value { Value(document: self, index: 0) }

  func text(of slot: Document.Slot) -> Bytes { parsed.text(of: slot) }

  func role(of key: Document.Key?) -> KeyRole {
    guard let key, key < roles.count else { return KeyRole.none }
    return roles[key]
  }

  /// The key that an option names, in that spelling or else in another.
  func key(named name: String) -> Document.Key? {
    let wanted = FieldName(name).key
    return name.withBytes { keys.number(of: $0) }
      ?? roles.indices.first { !wanted.isEmpty && FieldName(keys[$0].text).key == wanted }
  }

  /// In `[{"usage": "a.md"}, {"title": "b.md"}]` no key is a field, since no two objects share one.
  private func findNamesAsKeys() {
    var holders: Set<Int> = []
    for index in slots.indices where slots[index].kind == .array {
      let list = Value(document: self, index: index)
      guard list.items.allSatisfy({ $0.kind != .array && ($0.kind != .object || $0.count == 1) })
      else { continue }
      let members = list.items.compactMap(\.first)
      let isClear = members.count > 1 || holders.remove(index) != nil
      guard isClear, Set(members.map(\.key)).count == members.count,
        !members.allSatisfy({ $0.role.nameRank > 2 })
      else { continue }
      for member in members {
        if member.kind == .array { holders.insert(member.index) }
        if member.hasFieldKey
          || member.role.nameRank + member.role.idRank + member.role.childrenRank > 0
          || member.role.isPath
        {
          namedByKey.insert(member.index - 1)
        }
      }
    }
  }
}
