/// A synced node's name, data and laziness: those of the base, under those of its registers.
struct NodeContents {
  var name: String?
  var isLazy: Bool = false
  var baseData: String?
  /// The registers of its data keys. Nil is a key that was removed.
  private(set) var values: [ExactText: String?] = [:]

  init(name: String? = nil, isLazy: Bool = false, baseData: String? = nil) {
    self.name = name
    self.isLazy = isLazy
    self.baseData = baseData
  }

  /// The data as compact JSON, with the base's keys in their order, and then the others by their bytes.
  var data: String? {
    guard !values.isEmpty else { return baseData }
    var added = values
    let kept = Self.members(of: baseData).map {
      ($0.key, added.removeValue(forKey: $0.key) ?? $0.value)
    }
    return CompactJSON.object(
      of: (kept + added.sorted { $0.key < $1.key }.map { ($0.key, $0.value) }).compactMap {
        key, value in
        value.map { (key, $0) }
      })
  }

  func text(id: NodeID) -> NodeText {
    NodeText(id: id, name: name ?? "", data: data)
  }

  mutating func take(_ change: TreeChange) {
    switch change.field {
    case .name: name = change.value
    case .lazy: isLazy = change.value == "true"
    case .data(let key): values[key] = .some(change.value)
    case .place, .keep, .removal: break
    }
  }

  /// The registers that would give it other data.
  func changes(toDataOf text: NodeText) -> [TreeChange] {
    let current = data
    guard !(current ?? "").isExactly(text.data ?? "") else { return [] }
    var old = Dictionary(
      uniqueKeysWithValues: Self.members(of: current).map { ($0.key, ExactText($0.value)) })
    let set = Self.members(of: text.data).filter {
      old.removeValue(forKey: $0.key) != ExactText($0.value)
    }
    return set.map { TreeChange(node: text.id, field: .data($0.key), value: $0.value) }
      + old.keys.map { TreeChange(node: text.id, field: .data($0)) }
  }

  private static func members(of data: String?) -> [(key: ExactText, value: String)] {
    data?.withBytes { CompactJSON($0).members } ?? []
  }
}
