import Espalier

/// The rows of an ``OutlineModel`` at one moment. They are read from the store a window at a time, so
/// the collection costs the same whatever its count. A SwiftUI list asks for the id of every element, so
/// give it a ``window(from:to:rowHeight:)`` of a large one.
///
/// A row that can't be read is a blank one, with an id that no other row has. That happens while the
/// store is suspended, and in a collection that the model has since replaced.
public struct OutlineRows: RandomAccessCollection {
  let windows: RowWindows

  /// The index of the first row, which is always 0.
  public var startIndex: Int { 0 }

  /// The number of rows.
  public var endIndex: Int { windows.count }

  /// The row at an index. Reading an open lazy node's rows starts the load of its next children.
  ///
  /// - Complexity: O(1) near a row that was read lately, and otherwise one window's read.
  public subscript(index: Int) -> Row { windows.row(at: index) }

  /// The rows in a stretch of a scroll view, with the space that stands for all the others.
  public struct Window: Sendable {
    /// The rows to draw.
    public let rows: [Row]
    /// The height of the rows before them.
    public let above: Double
    /// The height of the rows after them.
    public let below: Double
  }

  /// The rows that a scroll view shows between two heights, and a few to each side. No other row or id is read.
  ///
  /// - Complexity: O(rows in the window), whatever the count.
  public func window(from top: Double, to bottom: Double, rowHeight: Double) -> Window {
    let margin = 8
    func index(at height: Double) -> Int {
      height / rowHeight > 0 ? Int(Swift.min(height / rowHeight, Double(count))) : 0
    }
    let start = Swift.max(index(at: top) - margin, 0)
    let end = Swift.min(Swift.max(index(at: bottom), start) + margin, count)
    return Window(
      rows: Array(self[start..<end]), above: Double(start) * rowHeight,
      below: Double(count - end) * rowHeight)
  }
}

/// Keeps the last few windows that were read.
final class RowWindows {
  typealias Read = (Range<Int>) throws -> [Row]

  /// The number of rows in a window. Finding a window's first row takes as long as reading about 70 more.
  private static let size: Int = 256
  private static let keptCount: Int = 4

  let count: Int
  /// Reads a range of rows. It is nil once the rows are out of date, or a read has failed.
  private var read: Read?
  private let report: (any Error) -> Void
  /// The windows that are kept, the latest first.
  private var windows: [(number: Int, rows: [Row])] = []

  init(count: Int, read: Read?, report: @escaping (any Error) -> Void) {
    self.count = count
    self.read = read
    self.report = report
  }

  var isRetired: Bool { read == nil }

  func retire() {
    read = nil
  }

  func row(at index: Int) -> Row {
    guard (0..<count).contains(index) else { return Self.blank(at: index) }
    let (number, offset) = index.quotientAndRemainder(dividingBy: Self.size)
    if windows.first?.number != number { bringToFront(number) }
    return windows[0].rows[offset]
  }

  func knownRow(for id: NodeID) -> Row? {
    windows.lazy.compactMap { $0.rows.first { $0.id == id } }.first
  }

  private func bringToFront(_ number: Int) {
    let rows = windows.firstIndex { $0.number == number }.map { windows.remove(at: $0).rows }
    windows = [(number, rows ?? readWindow(number))] + windows.prefix(Self.keptCount - 1)
  }

  private func readWindow(_ number: Int) -> [Row] {
    let range = number * Self.size..<min((number + 1) * Self.size, count)
    var rows: [Row] = []
    do { rows = try read?(range) ?? [] } catch {
      retire()
      report(error)
    }
    guard rows.count != range.count else { return rows }
    // A search has no row for a match that has gone since.
    let found = Dictionary(rows.map { ($0.index, $0) }) { first, _ in first }
    return range.map { found[$0] ?? Self.blank(at: $0) }
  }

  private static func blank(at index: Int) -> Row {
    Row(index: index, id: "\0blank \(index)", name: "")
  }
}
