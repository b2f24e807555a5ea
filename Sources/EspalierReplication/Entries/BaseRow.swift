import EspalierBase

/// One node of a base, which is a tree as it was when its sync was turned on. Its text is erased once the log
/// beats it, and hashes stay in its place.
package struct BaseRow: Sendable {
  /// One data key, with its value until that is erased.
  package typealias Member = (slot: Entry.Slot, text: (key: String, json: String)?)

  /// A row as it is packed, whose text someone else owns.
  package struct View {
    /// The parent's rank, or 0 for a top node.
    package let parent: Int
    fileprivate let flags: Flags
    /// The id, or if that is erased, its hash.
    package private(set) var id: Bytes
    package let name: Bytes
    /// The data as compact JSON, or if any is erased, its packed members.
    package let data: Bytes

    package init(parent: Int, id: Bytes, name: Bytes, isLazy: Bool, data: Bytes) {
      self.parent = parent
      flags = isLazy ? .lazy : []
      self.id = id
      self.name = name
      self.data = data
    }

    init(from reader: inout Unpacker, rank: Int) throws {
      flags = Flags(rawValue: try reader.byte())
      let distance = try reader.count(upTo: rank - 1)
      parent = distance == 0 ? 0 : rank - distance
      id = try reader.counted()
      name = try reader.counted()
      data = try reader.counted()
    }

    /// Reads a row that a store keeps beside the hash of its id, and so without that.
    package init(stored bytes: Bytes, idHash: Bytes, rank: Int) throws {
      var reader = Unpacker(bytes)
      try self.init(from: &reader, rank: rank)
      if flags.contains(.noID) { id = idHash }
    }

    package var isLazy: Bool { flags.contains(.lazy) }
    /// Whether nothing of it has been erased.
    package var isWhole: Bool { flags.isSubset(of: .lazy) }

    /// The hash of its id, if all of its text has been erased.
    package var erasedID: NodeKey? {
      get throws {
        guard flags.isSuperset(of: [.noID, .noName]), data.isEmpty || flags.contains(.members)
        else {
          return nil
        }
        var members = Unpacker(data)
        while !members.isAtEnd {
          _ = try members.raw(6)
          guard try members.counted().isEmpty else { return nil }
        }
        return try NodeKey(bytes: id)
      }
    }

    /// What it counts for in a quota.
    package var textBytes: Int {
      get throws {
        guard !isWhole else { return id.count + name.count + data.count }
        return try erasedID == nil ? BaseRow(self).textBytes : 0
      }
    }

    package func pack(into packer: inout Packer, rank: Int) {
      packer.add(byte: flags.rawValue)
      packer.add(count: parent == 0 ? 0 : rank - parent)
      packer.add(counted: id)
      packer.add(counted: name)
      packer.add(counted: data)
    }
  }

  fileprivate struct Flags: OptionSet {
    let rawValue: UInt8

    static let lazy: Flags = Flags(rawValue: 1)
    static let noID: Flags = Flags(rawValue: 2)
    static let noName: Flags = Flags(rawValue: 4)
    static let members: Flags = Flags(rawValue: 8)
    static let purged: Flags = Flags(rawValue: 16)
  }

  /// The parent's rank, or 0 for a top node.
  package let parent: Int
  package let isLazy: Bool
  package private(set) var id: String?
  package private(set) var name: String?
  /// The data as it was imported, until any of it is erased.
  package private(set) var wholeData: String?
  /// Whether a purge has erased it, so that it can't be supplied again.
  package private(set) var isPurged: Bool
  private var erasedID: NodeKey?
  private var keptMembers: [Member] = []

  package init(_ view: View) throws {
    parent = view.parent
    isLazy = view.isLazy
    isPurged = view.flags.contains(.purged)
    if view.flags.contains(.noID) {
      erasedID = try NodeKey(bytes: view.id)
    } else {
      id = view.id.text
    }
    if !view.flags.contains(.noName) { name = view.name.text }
    guard view.flags.contains(.members) else {
      wholeData = view.data.isEmpty ? nil : view.data.text
      return
    }
    var reader = Unpacker(view.data)
    while !reader.isAtEnd {
      let slot = Entry.Slot(.data, Int64(try reader.number(size: 6)))
      let json = try reader.text()
      keptMembers.append((slot, json.isEmpty ? nil : (try reader.text(), json)))
    }
  }

  /// The hash of its id, by which that id is known again after it is erased.
  package var idHash: NodeKey { erasedID ?? NodeKey(hashing: id ?? "") }

  /// Its data keys, in their order.
  package var members: [Member] {
    guard let wholeData else { return keptMembers }
    return wholeData.withBytes { CompactJSON($0).members }.map {
      (Entry.Slot(dataKey: $0.key.text), ($0.key.text, $0.value))
    }
  }

  package var hasText: Bool {
    id != nil || name != nil || wholeData != nil || keptMembers.contains { $0.text != nil }
  }

  /// What it counts for in a quota.
  package var textBytes: Int {
    let data = keptMembers.compactMap(\.text).reduce(0) {
      $0 + $1.key.utf8.count + $1.json.utf8.count
    }
    return (id?.utf8.count ?? 0) + (name?.utf8.count ?? 0) + (wholeData?.utf8.count ?? data)
  }

  /// Its id, name and data as registers with the stamp 0. Those that are erased are blanks.
  package var registers: [Entry] {
    [
      register(Entry.Slot(.id), id.map { .text($0) }),
      register(Entry.Slot(.name), name.map { .text($0) }),
    ]
      + members.map { register($0.slot, $0.text.map { .member($0.key, $0.json) }) }
  }

  /// Erases the text of some slots, and returns it as registers.
  package mutating func erase(where isBeaten: (Entry.Slot) -> Bool) -> [Entry] {
    guard hasText else { return [] }
    let erased = registers.filter { !$0.isBlank && isBeaten($0.slot) }
    if erased.contains(where: { $0.kind == .id }) {
      erasedID = idHash
      id = nil
    }
    if erased.contains(where: { $0.kind == .name }) { name = nil }
    if erased.last?.kind == .data {
      keptMembers = members.map { ($0.slot, isBeaten($0.slot) ? nil : $0.text) }
      wholeData = nil
    }
    return erased
  }

  /// Erases all its text for good.
  package mutating func purge() {
    _ = erase { _ in true }
    isPurged = true
  }

  /// Its packed form. `isStored` leaves out the hash of an erased id, which a store keeps beside it.
  package func packed(rank: Int, isStored: Bool = false) -> [UInt8] {
    var flags: Flags = isLazy ? .lazy : []
    if id == nil { flags.insert(.noID) }
    if name == nil { flags.insert(.noName) }
    if !keptMembers.isEmpty { flags.insert(.members) }
    if isPurged { flags.insert(.purged) }
    var data = Packer()
    if let wholeData { data.add(raw: wholeData.utf8) }
    for (slot, text) in keptMembers {
      data.add(UInt64(slot.detail), size: 6)
      data.add(text: text?.json ?? "")
      if let text { data.add(text: text.key) }
    }
    var packer = Packer(capacity: 64)
    packer.add(byte: flags.rawValue)
    packer.add(count: parent == 0 ? 0 : rank - parent)
    if id != nil || isStored {
      packer.add(text: id ?? "")
    } else {
      idHash.bytes.withUnsafeBufferPointer { packer.add(counted: $0) }
    }
    packer.add(text: name ?? "")
    data.bytes.withUnsafeBufferPointer { packer.add(counted: $0) }
    return packer.bytes
  }

  private func register(_ slot: Entry.Slot, _ value: Entry.Value?) -> Entry {
    value.map { Entry(slot, $0) } ?? Entry(slot).blanked(turn: isPurged ? Entry.finalTurn : 1)
  }
}

extension BaseRow.View {
  /// Refuses a row from elsewhere that no import could have made.
  func check() throws {
    guard isWhole else {
      if try erasedID?.kind != .hash { try checkErased(BaseRow(self)) }
      return
    }
    try Limits.checkNode(idBytes: id.count, nameBytes: name.count, dataBytes: data.count)
    guard id.isUTF8, name.isUTF8, data.isUTF8, data.isEmpty || CompactJSON(data).isObject else {
      throw Unpacker.malformed
    }
  }

  private func checkErased(_ row: BaseRow) throws {
    guard row.idHash.kind == .hash, !row.isPurged || !row.hasText,
      flags.contains(.members) || data.isEmpty || CompactJSON(data).isObject
    else { throw Unpacker.malformed }
    for var register in row.registers where !register.isBlank {
      register.stamp = 1
      register.source = 1
      try register.check(at: NodeKey(rank: 1))
    }
  }
}

extension Bytes {
  fileprivate var isUTF8: Bool { allSatisfy { $0 < 0x80 } || text.utf8.elementsEqual(self) }
}
