import EspalierBase

/// What an entry from elsewhere must be like, whatever the log holds.
extension Entry {
  private static let stamps: Range<Int64> = 0..<1 << 62

  /// Refuses an entry that no edit could have made for a key.
  package func check(at key: NodeKey) throws {
    try require(
      Self.stamps.contains(stamp) && past.allSatisfy(Self.stamps.contains)
        && (0...StampClock.lastMillisecond).contains(author.time),
      "has a stamp or a time that is out of range")
    try require(
      past.count <= Self.pastLimit && ownPast <= min(past.count, Self.pastLimit - 1),
      "has a past of over \(Self.pastLimit) stamps")
    try require(
      source == stamp || isTextField && !isBlank && turn > 0 && (0..<stamp).contains(source),
      "has a source that is later than its stamp, or has one without having been supplied")
    try require(turn != Self.lastTurn + 1, "has a turn that can't be blanked")
    try require(belongs(at: key), "is under a key or a stamp that doesn't suit it")
    try checkValue(at: key)
  }

  private func belongs(at key: NodeKey) -> Bool {
    switch kind {
    case .author: key.kind == .author
    case .title: key == .top && stamp > 0
    case .undo: key == NodeKey(.undo, stamp) && stamp > 0
    case .range:
      key.kind == .range && key.number > 0 && key.number <= detail && detail <= NodeKey.lastRank
        && stamp == 0 && (turn == 1 || isFinal)
    case .id, .name, .data:
      // The base's text has the stamp 0, and so has the id of a node from before there were keys.
      key.isNode && (stamp > 0 || (key.rank == nil ? kind == .id : turn > 1 && !isFinal))
    case .strike: key.isNode && stamp > 0 && Self.stamps.contains(detail)
    default: key.isNode && stamp > 0
    }
  }

  private func checkValue(at key: NodeKey) throws {
    switch value {
    case .text(let name) where kind == .name:
      try Limits.check("the name", bytes: name.utf8.count, limit: Limits.nameBytes)
    case .text(let title) where kind == .title:
      try Limits.check("the title", bytes: title.utf8.count, limit: Limits.titleBytes)
    case .text(let name) where kind == .author:
      try Limits.checkIdentifier("the author's name", bytes: name.utf8.count)
      try require(Authorship.number(of: name) == key.number, "is another author's")
    case .text(let id):
      try Limits.checkIdentifier("the id", bytes: id.utf8.count)
      try require(key.rank != nil || NodeKey(hashing: id) == key, "is another node's")
    case .member(let dataKey, let json):
      try Limits.check(
        "the data", bytes: dataKey.utf8.count + json.utf8.count, limit: Limits.dataBytes)
      try require(Slot(dataKey: dataKey) == slot, "is for another data key")
      try require(
        json.withBytes { CompactJSON($0).isValue },
        "is not JSON without white space, with valid escapes and within \(Limits.dataDepth) levels")
    case .place(let parent, let order):
      try require(parent.isNode || parent == .top, "has a parent that is no node")
      try check(order)
    case .order(let order, let place):
      try require(Self.stamps.contains(place), "is for a place that is out of range")
      try check(order)
    case .node(let top):
      try require(top.isNode && detail == top.number, "names no node")
    case .none, .flag:
      break
    }
  }

  private func check(_ order: OrderKey) throws {
    try require(
      order.isValid, "needs an order of 1 to \(OrderKey.longest) integers between -2^53 and 2^53")
  }

  private func require(_ isValid: Bool, _ problem: @autoclosure () -> String) throws {
    guard !isValid else { return }
    throw EspalierError(.invalidInput, "an entry of the kind \(quoted("\(kind)")) \(problem())")
  }
}
