import EspalierBase

/// Brings stamps that a wrong clock put past a horizon back within it.
///
/// Each goes back by whole centuries. So it still beats every stamp from a right clock, and every store that
/// has it mends it alike, without a word between them.
extension Entry {
  package func mended(past horizon: Int64) -> Entry {
    func mend(_ stamp: Int64) -> Int64 { StampClock.mend(stamp, past: horizon) }
    var entry = self
    entry.stamp = mend(stamp)
    entry.source = source == stamp ? entry.stamp : min(mend(source), entry.stamp)
    entry.past = past.map(mend)
    if kind == .strike { entry.detail = mend(detail) }
    if case .order(let order, let place) = value { entry.value = .order(order, mend(place)) }
    return entry
  }
}

extension NodeKey {
  package func mended(past horizon: Int64) -> NodeKey {
    kind == .undo ? NodeKey(.undo, StampClock.mend(number, past: horizon)) : self
  }
}
