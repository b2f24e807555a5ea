import Espalier

/// One value of a document, which must outlive it.
struct Value {
  /// A container's items or members.
  struct Items: Sequence, IteratorProtocol {
    fileprivate let pages: UnsafeMutablePointer<DocumentPages>
    fileprivate var index: Int
    fileprivate let end: Int

    @inline(__always)
    mutating func next() -> Value? {
      guard index < end else { return nil }
      let value = Value(pages: pages, index: index)
      index = value.end
      return value
    }
  }

  private let pages: UnsafeMutablePointer<DocumentPages>
  private let shortIndex: Int32
  /// A copy of the slot's key, which like `kind` nearly every step asks for. One too large is read from the slot.
  private let shortKey: Int16
  let kind: Document.Kind

  /// Makes the value at an index. An unkeyed one stands for itself, and not as a member of an object.
  @inline(__always)
  init(pages: UnsafeMutablePointer<DocumentPages>, index: Int, isUnkeyed: Bool = false) {
    let slot = pages.pointee.slot(index)
    self.pages = pages
    shortIndex = Int32(truncatingIfNeeded: index)
    kind = slot.kind
    shortKey = isUnkeyed ? -1 : Int16(clamping: slot.key)
  }

  var index: Int { Int(shortIndex) }
  var document: LabelledDocument { pages.pointee.owner.takeUnretainedValue() }
  @inline(__always) private var slot: Document.Slot { pages.pointee.slot(index) }
  @inline(__always) private var end: Int { isContainer ? Int(slot.bound) : index + 1 }

  var line: Int { Int(slot.line) }
  var isContainer: Bool { kind == .array || kind == .object }
  /// Whether it is a string or a number, and so could be a name or an id.
  var isText: Bool { kind == .string || kind == .number }
  var count: Int { isContainer ? Int(slot.count) : 0 }
  /// How many values it is, with all that it holds.
  var size: Int { end - index }
  var items: Items { Items(pages: pages, index: index + 1, end: end) }
  var allItems: [Value] {
    var all: [Value] = []
    all.reserveCapacity(count)
    for item in items { all.append(item) }
    return all
  }
  var first: Value? { count > 0 ? Value(pages: pages, index: index + 1) : nil }
  var text: Bytes { isContainer ? .empty : pages.pointee.text(of: slot) }
  var fractionDone: Double { 0.5 + Double(index) / Double(document.count) / 2 }

  /// Its key in an object, or nil in an array.
  @inline(__always) var key: Document.Key? {
    shortKey < 0 ? nil : shortKey < .max ? Int(shortKey) : Int(slot.key)
  }
  var keyText: Bytes { key.map { pages.pointee.keys[$0] } ?? .empty }
  var role: KeyRole { pages.pointee.role(of: key) }

  /// Whether its key starts in lower case, as field names do and most names of nodes don't.
  var hasFieldKey: Bool { keyText.first.map { $0 < 0x80 && $0 == $0.asciiLowercased } ?? false }

  var unkeyed: Value { Value(pages: pages, index: index, isUnkeyed: true) }

  subscript(key: Document.Key?) -> Value? {
    key == nil || kind != .object ? nil : items.first { $0.key == key }
  }

  /// The text of an id, which may be wrapped as `{"id": 3}` or `[3]`. Nil for any other container.
  var reference: Bytes? {
    guard isContainer else { return kind == .bool && text.equals("false") ? .empty : text }
    guard count > 1 else { return first.map { $0.isContainer ? nil : $0.text } ?? .empty }
    return items.filter { $0.isText && $0.role.idRank > 1 }.max { $0.role.idRank < $1.role.idRank }?
      .text
  }

  /// What it says of its node, or nil unless it is a flag with a yes or a no.
  var trait: SourceTraits? {
    let role = role
    guard role.isExpanded || role.isSelected, !isContainer else { return nil }
    return FieldName.traits(saying: text.text, ofSelection: role.isSelected)
  }

  /// Whether it is an object called `state` with flags in it, as tree widgets keep them.
  var isState: Bool {
    kind == .object && keyText.equals("state") && items.contains { $0.stateTrait != nil }
  }

  /// Its `trait` as a member of a `state` object, where `opened` is a flag too.
  var stateTrait: SourceTraits? {
    kind == .bool && keyText.equals("opened")
      ? FieldName.traits(saying: text.text, ofSelection: false) : trait
  }

  var stateTraits: SourceTraits {
    isState ? items.reduce([]) { $0.union($1.stateTrait ?? []) } : []
  }

  /// Appends it as compact JSON.
  func write(to json: inout ByteBuffer) throws {
    // Whatever is in the buffer is the start of an object around it.
    let deepest = Limits.dataDepth - (json.count > 0 ? 1 : 0)
    guard isContainer else { return writeScalar(to: &json) }
    // Most data is one flat object, for which `outer` stays empty and takes no memory.
    var outer: [(container: Value, items: Items)] = []
    var container: Value = self
    var items: Items = self.items
    json.append(kind == .array ? UInt8(ascii: "[") : UInt8(ascii: "{"))
    while true {
      guard let value = items.next() else {
        json.append(container.kind == .array ? UInt8(ascii: "]") : UInt8(ascii: "}"))
        guard let above = outer.popLast() else { return }
        container = above.container
        items = above.items
        continue
      }
      if container.index + 1 != value.index { json.append(UInt8(ascii: ",")) }
      if container.kind == .object {
        json.append(jsonString: value.keyText)
        json.append(UInt8(ascii: ":"))
      }
      guard value.isContainer else {
        value.writeScalar(to: &json)
        continue
      }
      guard outer.count + 2 <= deepest else { throw value.tooDeepForData }
      json.append(value.kind == .array ? UInt8(ascii: "[") : UInt8(ascii: "{"))
      outer.append((container, items))
      container = value
      items = value.items
    }
  }

  private func writeScalar(to json: inout ByteBuffer) {
    switch kind {
    case .null: json.append("null")
    case .string: json.append(jsonString: text)
    default: json.append(text)
    }
  }

  func malformed(_ problem: String) -> EspalierError {
    EspalierError(.invalidInput, "\(document.unit) \(line): \(problem)")
  }

  private var tooDeepForData: EspalierError {
    EspalierError(
      .limitExceeded,
      "\(document.unit) \(line): data may be nested \(Limits.dataDepth) deep at most, but these may be nodes",
      remedies: [.set(.childrenKeys)])
  }
}
