import Espalier

/// Takes a node's data apart into columns or attributes, where reading those gives the same data.
final class PlainData {
  @exclusivity(unchecked) private var values: ByteBuffer = ByteBuffer()
  @exclusivity(unchecked) private var rebuilt: DataObject = DataObject()
  @exclusivity(unchecked) private(set) var members: [(key: Int, value: Range<Int>)] = []
  let keys: Interner = Interner()

  private let allowsKey: (String) -> Bool
  private var isAllowed: [Bool] = []

  /// Takes the test for keys. Those that a reader would take for a flag or for whole data are never allowed.
  init(allowingKeys allowsKey: @escaping (String) -> Bool) {
    self.allowsKey = allowsKey
  }

  /// A member's value, which is valid until the next split.
  func text(of value: Range<Int>) -> Bytes { values.bytes.part(value) }

  /// Whether the members are this data's already. Neighbours often have the same.
  func wasSplitLast(_ data: Bytes) -> Bool { rebuilt.json.bytes.equals(data) }

  /// Splits data into `members`, or returns false unless all are non-empty strings under distinct allowed keys.
  func split(_ data: Bytes) -> Bool {
    members.removeAll(keepingCapacity: true)
    values.removeAll()
    rebuilt.removeAll()
    guard !data.isEmpty else { return true }
    var scanner = JSONScanner(data)
    // Data that the scanner refuses is written whole, like any other that is not plain.
    guard (try? scanner.next()) == .openObject else { return false }
    while (try? scanner.next()) == .key {
      guard let key = allowedKey(scanner.text), !members.contains(where: { $0.key == key }),
        (try? scanner.next()) == .string, !scanner.text.isEmpty
      else { return false }
      members.append((key, values.count..<values.count + scanner.text.count))
      values.append(scanner.text)
      rebuilt.add(keys[key], text: scanner.text)
    }
    return rebuilt.finish().equals(data)
  }

  private func allowedKey(_ text: Bytes) -> Int? {
    guard keys.count < 150 || keys.number(of: text) != nil else { return nil }
    let (key, isNew) = keys.intern(text)
    if isNew {
      let field = FieldName(text.text)
      isAllowed.append(
        !text.isEmpty && !field.isExpanded && !field.isSelected && text.text.lowercased() != "data"
          && text.text.lowercased() != FieldName.lazy && allowsKey(text.text))
    }
    return isAllowed[key] ? key : nil
  }
}
