/// Which rows are on the screen, and which is highlighted.
struct Viewport: Equatable {
  private(set) var top: Int = 0
  private(set) var cursor: Int = 0
  private(set) var count: Int = 0
  private(set) var height: Int = 1

  var window: Range<Int> { top..<max(top, min(top + height, count)) }
  /// The highlight's line in the list.
  var line: Int { cursor - top }

  private var lastTop: Int { max(count - height, 0) }

  mutating func resize(height: Int) {
    guard max(height, 1) != self.height else { return }
    self.height = max(height, 1)
    top = min(top, lastTop)
    move(to: cursor)
  }

  /// Moves the highlight to a row, and scrolls as little as it must.
  mutating func move(to row: Int) {
    cursor = max(min(row, count - 1), 0)
    top = max(min(top, cursor), cursor - height + 1)
  }

  /// Moves the highlight to a row. One that is off the screen is put in its middle.
  mutating func jump(to row: Int) {
    if !window.contains(row) { top = max(min(row - height / 2, lastTop), 0) }
    move(to: row)
  }

  /// Moves the highlight as a key asks, and returns false if the key is not one that moves it.
  @discardableResult
  mutating func move(by intent: Intent) -> Bool {
    switch intent {
    case .up: move(to: cursor - 1)
    case .down: move(to: cursor + 1)
    case .pageUp: page(by: -1)
    case .pageDown: page(by: 1)
    case .first: move(to: 0)
    case .last: move(to: .max)
    default: return false
    }
    return true
  }

  mutating func page(by pages: Int) {
    let target = cursor + pages * height
    scroll(by: pages * height)
    move(to: target)
  }

  /// Scrolls, and takes the highlight along only if it would leave the screen.
  mutating func scroll(by rows: Int) {
    top = max(min(top + rows, max(lastTop, top)), 0)
    move(to: max(min(cursor, top + height - 1), top))
  }

  /// Puts the highlight on a line after the rows have changed, even if that leaves blank lines below.
  mutating func place(_ row: Int, of count: Int, onLine line: Int) {
    self.count = count
    top = max(min(row, count - 1) - line, 0)
    move(to: row)
  }

  /// Brings back rows from above, if there are blank lines below.
  mutating func fill() {
    top = min(top, lastTop)
  }
}
