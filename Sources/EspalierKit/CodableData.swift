import Espalier
import Foundation

extension Node {
  /// The node's data as a value of your own type, or nil if it has none.
  public func decodedData<Value: Decodable>(as type: Value.Type = Value.self) throws -> Value? {
    try data.map(decode)
  }
}

extension Row {
  /// The node's data as a value of your own type, or nil if it has none.
  public func decodedData<Value: Decodable>(as type: Value.Type = Value.self) throws -> Value? {
    try data.map(decode)
  }
}

extension TreeEditor {
  /// Adds a node whose data is a value that encodes as a JSON object.
  @discardableResult
  public mutating func add(
    _ name: String, id: NodeID? = nil, at place: Place = .top, encoding value: some Encodable,
    isLazy: Bool = false
  ) throws -> NodeID {
    try add(name, id: id, at: place, data: encode(value), isLazy: isLazy)
  }

  /// Replaces a node's data with a value that encodes as a JSON object.
  public mutating func setData(of id: NodeID, encoding value: some Encodable) throws {
    try setData(of: id, to: encode(value))
  }

  /// Sets one key of a node's data to a value, and leaves the others.
  public mutating func setData(of id: NodeID, key: String, encoding value: some Encodable) throws {
    try setData(of: id, key: key, to: encode(value))
  }
}

extension TreeSource.Builder {
  /// Adds a node whose data is a value that encodes as a JSON object.
  public mutating func add(
    _ id: NodeID, under parent: NodeID? = nil, name: String, encoding value: some Encodable,
    isLazy: Bool = false,
    isExpanded: Bool = false, isSelected: Bool = false
  ) throws {
    try add(
      id, under: parent, name: name, data: encode(value), isLazy: isLazy, isExpanded: isExpanded,
      isSelected: isSelected)
  }
}

extension ChildPage.Child {
  /// Makes a child whose data is a value that encodes as a JSON object.
  public init(id: NodeID, name: String, encoding value: some Encodable, isLazy: Bool = false) throws
  {
    self.init(id: id, name: name, data: try encode(value), isLazy: isLazy)
  }
}

/// Encodes a value as JSON with sorted keys, so that a reload of an equal value finds nothing to write.
private func encode(_ value: some Encodable) throws -> String {
  let encoder = JSONEncoder()
  encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
  return String(decoding: try encoder.encode(value), as: UTF8.self)
}

private func decode<Value: Decodable>(_ json: String) throws -> Value {
  try JSONDecoder().decode(Value.self, from: Data(json.utf8))
}
