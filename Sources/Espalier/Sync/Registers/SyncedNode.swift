/// All that a store has for one node of a synced tree, shown or not: its entries, and its *memory*, which is the
/// latest text that the store has had for each field.
final class SyncedNode {
  var log: NodeLog
  var facts: NodeFacts
  /// The part of its memory that its registers lack, since they are blank or have an older source.
  private(set) var remembered: [Entry.Slot: Entry]
  var isMemoryChanged: Bool = false
  var status: MergeStatus = []
  /// For a textless node, its nearest shown ancestor.
  var above: NodeKey = .top
  /// Whether its row of the base, if it has one, is stored apart from the adjacency table.
  var isTracked: Bool = true
  /// The id that it is or was shown with. It is never an id that belongs to a node of the base instead.
  var id: NodeID?

  init(log: NodeLog, facts: NodeFacts, remembered: [Entry]) {
    self.log = log
    self.facts = facts
    self.remembered =
      remembered.isEmpty ? [:] : Dictionary(remembered.map { ($0.slot, $0) }) { first, _ in first }
  }

  var key: NodeKey { log.key }

  /// The hash of its id, which outlasts the id.
  var idHash: NodeKey { log.base?.idHash ?? key }

  /// The id in its memory.
  var rememberedID: NodeID? {
    (memory(of: Entry.Slot(.id))?.text ?? log.base?.id).map { NodeID($0) }
  }
  var name: String? { memory(of: Entry.Slot(.name))?.text ?? log.base?.name }

  /// The stamp up to which its text has been purged, or -1. That outlasts a new add of its id.
  var purgedUpTo: Int64 { log[Entry.Slot(.purge)]?.stamp ?? (log.base?.isPurged == true ? 0 : -1) }

  /// Whether it can be shown.
  var hasText: Bool { !facts.isPurged && id != nil && rememberedID != nil && name != nil }

  /// Its text as it is to be shown. The data has the base's keys in their order, and then the others by their
  /// bytes.
  var text: NodeText {
    var text = NodeText(id: id ?? .anchor, name: name ?? "", data: log.base?.wholeData)
    let isAsInBase = text.data != nil && !log.entries.contains { $0.kind == .data }
    guard !isAsInBase else { return text }
    guard let base = log.base?.members else {
      text.data = CompactJSON.object(of: addedMembers(beside: []))
      return text
    }

    let kept = base.compactMap {
      member(in: $0.slot) ?? $0.text.map { (ExactText($0.key), $0.json) }
    }
    text.data = CompactJSON.object(of: kept + addedMembers(beside: Set(base.map(\.slot))))
    return text
  }

  /// The latest text that it has had for a slot, other than what its row of the base still has.
  func memory(of slot: Entry.Slot) -> Entry? {
    (remembered.isEmpty ? nil : remembered[slot]) ?? log[slot].flatMap { $0.isBlank ? nil : $0 }
  }

  /// Keeps text that its log no longer has, unless its memory has later text.
  func remember(_ register: Entry) {
    guard register.isTextField, !register.isBlank,
      remembered[register.slot]?.source ?? -1 <= register.source
    else { return }
    remembered[register.slot] = register
    isMemoryChanged = true
  }

  /// Drops from its memory what its registers have again, or have bettered, and what is purged.
  func pruneMemory() {
    guard !remembered.isEmpty else { return }
    let count = remembered.count
    let purgedUpTo = purgedUpTo

    remembered = remembered.filter { slot, text in
      guard text.source > purgedUpTo else { return false }
      guard let register = log[slot] else { return !facts.isPurged }
      return !facts.isPurged && !register.isFinal
        && (register.isBlank || register.source < text.source)
    }
    if remembered.count != count { isMemoryChanged = true }
  }

  /// Mends the sources in its memory as its registers' stamps have been.
  func mendMemory(past horizon: Int64) {
    guard !remembered.isEmpty else { return }
    remembered = remembered.mapValues { $0.mended(past: horizon) }
    isMemoryChanged = true
  }

  /// What it takes to make its registers have its text if it is shown, and none that is struck if it is not.
  ///
  /// - Returns: The supplies or blanks, and whether the base's text needs a range.
  func settlement(isShown: Bool) -> (registers: [Entry], needsRange: Bool) {
    guard !isShown else { return (remembered.isEmpty ? [] : supplies(), false) }
    let blanks = log.entries.filter {
      $0.isBlankable && mustBlank(stamp: $0.stamp)
    }
    return (blanks.map { $0.blanked(turn: $0.turn + 1) }, log.base?.hasText == true)
  }

  func needsSettling(isShown: Bool) -> Bool {
    guard !isShown else { return !remembered.isEmpty && !supplies().isEmpty }
    let entries = log.entries
    return log.base?.hasText == true
      || entries.indices.contains { mustBlank(stamp: entries[$0].stamp) && entries[$0].isBlankable }
  }

  private func mustBlank(stamp: Int64) -> Bool {
    facts.isPurged || facts.isStruck(stamp)
  }

  private func supplies() -> [Entry] {
    log.textRegisters.compactMap { register in
      guard let text = remembered[register.slot], register.turn > 0, !register.isFinal else {
        return nil
      }
      var supply = register
      supply.value = text.value
      supply.source = min(text.source, register.stamp)
      if register.turn == Entry.lastTurn {
        // Only a blank that was made to be the last has no turn after it, so the text takes the next stamp.
        supply.descend(from: register)
        supply.stamp += 1
        supply.source = supply.stamp
        supply.turn = 0
      } else {
        supply.turn += register.turn % 2
      }
      return supply.beats(register) ? supply : nil
    }
  }

  private func addedMembers(beside baseSlots: Set<Entry.Slot>) -> [(key: ExactText, value: String)]
  {
    let entries = log.entries
    var members: [(key: ExactText, value: String)] = []
    for index in entries.indices where entries[index].kind == .data {
      let slot = Entry.Slot(.data, entries[index].detail)
      if !baseSlots.contains(slot), let member = member(in: slot) { members.append(member) }
    }
    return members.count > 1 ? members.sorted { $0.key < $1.key } : members
  }

  private func member(in slot: Entry.Slot) -> (key: ExactText, value: String)? {
    guard case .member(let key, let json)? = memory(of: slot)?.value else { return nil }
    return (ExactText(key), json)
  }
}
