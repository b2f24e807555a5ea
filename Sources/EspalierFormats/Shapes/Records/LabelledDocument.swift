import Espalier

/// A finished document, with what each of its keys usually means.
final class LabelledDocument {
  /// Field names come early. A document with more keys than this uses them as names.
  static let fieldLimit: Int = 5_000

  let count: Int
  let keys: Interner
  let unit: String
  /// Whether every object describes a node.
  let holdsOnlyRecords: Bool
  /// The objects whose one key is a name, whatever else it could mean.
  private(set) var namedByKey: Set<Int> = []
  /// The slots and text, by a pointer, so that `Value` needn't count a reference at each step.
  let pages: UnsafeMutablePointer<DocumentPages>
  private let roles: UnsafeMutableBufferPointer<KeyRole>

  init(_ parsed: Document) throws {
    let spools = try parsed.finish()
    count = parsed.count
    keys = parsed.keys
    unit = parsed.unit
    holdsOnlyRecords = parsed.holdsOnlyRecords
    roles = .allocate(capacity: min(keys.count, Self.fieldLimit))
    for key in roles.indices {
      roles.initializeElement(at: key, to: KeyRole(FieldName(keys[key].text)))
    }
    pages = .allocate(capacity: 1)
    pages.initialize(
      to: DocumentPages(
        spools, keys: keys, roles: UnsafeBufferPointer(roles), owner: .passUnretained(self)))
    if !holdsOnlyRecords { findNamesAsKeys() }
  }

  deinit {
    pages.deinitialize(count: 1).deallocate()
    roles.deallocate()
  }

  var root: Value { Value(pages: pages, index: 0) }

  func role(of key: Document.Key?) -> KeyRole { pages.pointee.role(of: key) }

  /// The key that an option names, in that spelling or else in another.
  func key(named name: String) -> Document.Key? {
    let wanted = FieldName(name).key
    return name.withBytes { keys.number(of: $0) }
      ?? roles.indices.first { !wanted.isEmpty && FieldName(keys[$0].text).key == wanted }
  }

  /// Fills `namedByKey`. In `[{"usage": "a.md"}, {"title": "b.md"}]` no key is a field, since none is shared.
  private func findNamesAsKeys() {
    var holders: Set<Int> = []
    for index in 0..<count where pages.pointee.slot(index).kind == .array {
      let list = Value(pages: pages, index: index)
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
