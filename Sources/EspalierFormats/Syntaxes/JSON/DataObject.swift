import Espalier

/// A node's data, built member by member as compact JSON.
struct DataObject: ~Copyable {
  /// The JSON so far, to which a member's value is appended after ``begin(_:)``.
  var json: ByteBuffer = ByteBuffer()

  mutating func removeAll() {
    json.removeAll()
  }

  mutating func begin(_ key: Bytes) {
    json.append(json.count == 0 ? UInt8(ascii: "{") : UInt8(ascii: ","))
    json.append(jsonString: key)
    json.append(UInt8(ascii: ":"))
  }

  mutating func add(_ key: Bytes, text: Bytes) {
    begin(key)
    json.append(jsonString: text)
  }

  mutating func add(_ key: StaticString, text: Bytes) {
    add(key.bytes, text: text)
  }

  /// Adds a value that is compact JSON, or returns false if it is not.
  mutating func add(_ key: Bytes, json value: Bytes) -> Bool {
    guard CompactJSON(value).isValue, let canonical = CanonicalJSON.respell(value) else {
      return false
    }
    begin(key)
    canonical.withUnsafeBufferPointer { json.append($0) }
    return true
  }

  /// Adds a list of texts, each of them once, and returns how many that is. There must be at least one.
  mutating func add(_ key: StaticString, distinct texts: [String]) -> Int {
    var seen: Set<ExactText> = []
    begin(key.bytes)
    for text in texts where seen.insert(ExactText(text)).inserted {
      json.append(seen.count == 1 ? UInt8(ascii: "[") : UInt8(ascii: ","))
      json.append(jsonString: text)
    }
    json.append(UInt8(ascii: "]"))
    return seen.count
  }

  /// Adds a number. One that JSON can't write, such as `.5`, is added as text.
  mutating func add(_ key: StaticString, number: Bytes) {
    begin(key.bytes)
    if number.isJSONNumber { json.append(number) } else { json.append(jsonString: number) }
  }

  /// Closes the object and returns it, or nothing if it has no members. It is valid until the next change.
  mutating func finish() -> Bytes {
    if json.count > 0 { json.append(UInt8(ascii: "}")) }
    return json.bytes
  }

  /// Takes the whole object from its text, as an export writes it. False if that is not one.
  mutating func replace(withJSON text: Bytes) -> Bool {
    // An export spreads data that is past the limit over several lines.
    guard text.count > Limits.dataBytes else { return replace(withCompactJSON: text) }
    return text.filter { !$0.isLineEnd }.withUnsafeBufferPointer { replace(withCompactJSON: $0) }
  }

  private mutating func replace(withCompactJSON text: Bytes) -> Bool {
    guard text.equals("{}") || CompactJSON(text).isObject,
      let canonical = CanonicalJSON.respell(text)
    else { return false }
    json.removeAll()
    if text.count > 2 { canonical.dropLast().withUnsafeBufferPointer { json.append($0) } }
    return true
  }
}
