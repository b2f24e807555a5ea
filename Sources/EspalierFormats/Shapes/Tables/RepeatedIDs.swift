import Espalier

/// Gives ids of their own to rows that share one, as namesakes do where parents go by their names.
///
/// Such a row's id is its parent's cell, a slash and its own. As a parent, a shared id means the nearest row above that
/// has it. A row whose id is not shared keeps it, so that an edition with one more namesake moves no other marks.
final class RepeatedIDs {
  private let ids: Interner = Interner()
  private var isShared: [Bool] = []
  /// The id that was made for the last row with each shared one.
  private var latest: [Int: String] = [:]
  private var uses: [ExactText: Int] = [:]

  init(_ all: some Sequence<Bytes>) throws {
    for id in all {
      let (number, isNew) = try ids.add(id)
      if isNew { isShared.append(false) } else { isShared[number] = true }
    }
  }

  /// Whether an earlier row that was given to ``id(for:under:)`` had this id.
  func isRepeat(_ id: Bytes) -> Bool { shared(id).map { latest[$0] != nil } ?? false }

  /// The id of the row that a parent's cell means.
  func parent(_ cell: Bytes, line: Int) throws -> String {
    guard let number = shared(cell) else { return cell.text }
    guard let id = latest[number] else {
      throw EspalierError.malformed(
        line: line,
        "several rows below it are called \(quoted(cell.text)); move its parent above it")
    }
    return id
  }

  /// The id of the next row.
  func id(for cell: Bytes, under parent: Bytes) -> String {
    guard let number = shared(cell) else { return cell.text }
    var step = ByteBuffer()
    var id = ByteBuffer()
    PathID.writeStep(cell, to: &step)
    let key = ExactText(parent.text + "/" + step.bytes.text)
    uses[key, default: 0] += 1
    if let ordinal = uses[key], ordinal > 1 { PathID.appendOrdinal(ordinal, to: &step) }
    PathID.write(step.bytes, under: parent, to: &id)
    latest[number] = id.bytes.text
    return id.bytes.text
  }

  private func shared(_ id: Bytes) -> Int? {
    id.isEmpty ? nil : ids.number(of: id).flatMap { isShared[$0] ? $0 : nil }
  }
}
