import Espalier

/// Takes a node's data apart into columns or attributes, where reading those gives the same data.
final class PlainData {
  /// A value is a text that is not empty, or else is held as JSON.
  typealias Member = (key: Int, value: Range<Int>, isJSON: Bool)

  @exclusivity(unchecked) private var values: ByteBuffer = ByteBuffer()
  @exclusivity(unchecked) private var rebuilt: DataObject = DataObject()
  @exclusivity(unchecked) private(set) var members: [Member] = []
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

  /// Splits data into `members`, or returns false unless its keys are distinct and allowed.
  func split(_ data: Bytes) -> Bool {
    members.removeAll(keepingCapacity: true)
    values.removeAll()
    rebuilt.removeAll()
    return CompactJSON(data).allMembersSatisfy(add) && rebuilt.finish().equals(data)
  }

  private func add(_ title: Bytes, value: Bytes) -> Bool {
    guard let key = allowedKey(title), !members.contains(where: { $0.key == key }) else {
      return false
    }
    let start = values.count
    let isJSON = !value.has("\"") || value.count == 2
    if isJSON {
      values.append(value)
      rebuilt.begin(keys[key])
      rebuilt.json.append(value)
    } else {
      CompactJSON(value).withText { values.append($0) }
      rebuilt.add(keys[key], text: values.bytes.part(from: start))
    }
    members.append((key, start..<values.count, isJSON))
    return true
  }

  private func allowedKey(_ text: Bytes) -> Int? {
    guard keys.count < 150 || keys.number(of: text) != nil else { return nil }
    let (key, isNew) = keys.intern(text)
    if isNew {
      let field = FieldName(text.text)
      isAllowed.append(
        !text.isEmpty && !field.isExpanded && !field.isSelected && text.text.lowercased() != "data"
          && ![FieldName.lazy, FieldName.json, FieldName.order].contains(text.text.lowercased())
          && allowsKey(text.text))
    }
    return isAllowed[key] ? key : nil
  }
}
