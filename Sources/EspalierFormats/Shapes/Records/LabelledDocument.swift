import Espalier

/// A finished document, with what each of its keys usually means.
final class LabelledDocument {
  /// Field names come early. A document with more keys than this uses them as names.
  private static let fieldLimit: Int = 5_000

  let slots: [Document.Slot]
  let keys: Interner
  let unit: String
  private let parsed: Document
  private let roles: [KeyRole]

  init(_ parsed: Document) {
    (self.parsed, slots, keys, unit) = (parsed, parsed.slots, parsed.keys, parsed.unit)
    roles = (0..<min(parsed.keys.count, Self.fieldLimit)).map {
      KeyRole(FieldName(parsed.keys[$0].text))
    }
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
}
