/// Every row of an outline with a max level, which the cached counts know nothing of.
final class RowList {
  private var keys: [Int64] = []
  /// For each row, the first row that is not under it.
  private var ends: [Int] = []
  private lazy var indexes: [Int64: Int] = Dictionary(zip(keys, 0...)) { first, _ in first }

  init(under root: FlagState, maxLevel: Int, walks: WalkRepository) throws {
    var unfinished: [Int] = []
    func finish(downTo depth: Int) {
      while unfinished.count > depth, let row = unfinished.popLast() { ends[row] = keys.count }
    }
    try walks.walkAll(under: root, depth: maxLevel) { visit in
      finish(downTo: visit.depth - 1)
      unfinished.append(keys.count)
      keys.append(visit.key)
      ends.append(0)
    }
    finish(downTo: 0)
  }

  var count: Int { keys.count }

  func key(atRow row: Int) -> Int64 { keys[row] }

  func index(of key: Int64) -> Int? { indexes[key] }

  /// Row -1 is the root.
  func end(ofRow row: Int) -> Int { row < 0 ? count : ends[row] }
}
