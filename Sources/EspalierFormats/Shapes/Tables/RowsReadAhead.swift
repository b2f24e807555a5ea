import Dispatch
import Espalier

/// The rows of a large table, which a second thread cuts into cells while the last ones become nodes.
final class RowsReadAhead: TableRows {
  /// Some rows. One thread at a time has it.
  private final class Batch {
    private static let size: Int = 1 << 18

    @exclusivity(unchecked) private var text: ByteBuffer = ByteBuffer()
    /// For each row, where each kept cell ends, and then its data.
    @exclusivity(unchecked) private var ends: [Int] = []
    @exclusivity(unchecked) private(set) var lines: [Int] = []
    private(set) var fractionDone: Double = 0
    /// Whether the table goes on after it, or what has stopped its reading.
    private(set) var hasMore: Result<Bool, any Error> = .success(true)

    func field(_ index: Int) -> Bytes { text.bytes.part(ends[index]..<ends[index + 1]) }

    func fill(from table: some TableRows, keeping columns: [Int]) {
      text.removeAll()
      ends.removeAll(keepingCapacity: true)
      ends.append(0)
      lines.removeAll(keepingCapacity: true)
      hasMore = Result {
        while text.count + ends.count < Self.size {
          guard try table.next() else { return false }
          for column in columns { try keep(table.cell(column)) }
          try keep(table.data())
          lines.append(table.line)
        }
        return true
      }
      fractionDone = table.fractionDone
    }

    private func keep(_ bytes: Bytes) throws {
      try text.makeRoom(for: bytes.count)
      text.append(bytes)
      ends.append(text.count)
    }
  }

  private let queue: DispatchQueue = DispatchQueue(label: "Espalier.RowsReadAhead")
  private let fill: (Batch) -> Void
  /// For each column, its place among the kept cells.
  private let places: [Int]
  private let fieldCount: Int
  @exclusivity(unchecked) private var current: Batch = Batch()
  private var coming: Batch = Batch()
  @exclusivity(unchecked) private var row: Int = -1

  /// Starts to read. Nothing else may use the table until the last row has been given, or this is gone.
  init(_ table: some TableRows, keeping kept: [Int]) {
    let columns = Set(kept).sorted()
    places = (0...(columns.last ?? 0)).map { columns.firstIndex(of: $0) ?? 0 }
    fieldCount = columns.count + 1
    fill = { $0.fill(from: table, keeping: columns) }
    readAhead()
  }

  deinit {
    queue.sync {}
  }

  var line: Int { current.lines[row] }
  var fractionDone: Double { current.fractionDone }

  func next() throws -> Bool {
    row += 1
    while row >= current.lines.count {
      guard try current.hasMore.get() else { return false }
      queue.sync {}
      swap(&current, &coming)
      row = 0
      if case .success(true) = current.hasMore { readAhead() }
    }
    return true
  }

  func cell(_ column: Int) -> Bytes { current.field(row * fieldCount + places[column]) }
  func data() -> Bytes { current.field(row * fieldCount + fieldCount - 1) }

  private func readAhead() {
    nonisolated(unsafe) let work = { [fill, coming] in fill(coming) }
    queue.async { work() }
  }
}
