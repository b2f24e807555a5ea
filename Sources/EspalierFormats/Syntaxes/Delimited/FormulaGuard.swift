import Espalier

/// The `'` that keeps a spreadsheet from running a cell as a formula.
enum FormulaGuard {
  private static let mark: UInt8 = UInt8(ascii: "'")

  static func isNeeded(by cell: Bytes) -> Bool {
    guard let first = cell.first(where: { $0 != mark }), first < 0x41, !first.isDigit,
      "=+-@\t\r".utf8.contains(first)
    else {
      return false
    }
    let isPlainNumber =
      cell.allSatisfy { "0123456789.+-eE".utf8.contains($0) } && Double(cell.text) != nil
    return !isPlainNumber
  }

  static func removed(from cell: Bytes) -> Bytes {
    guard cell.first == mark else { return cell }
    let rest = cell.part(1..<cell.count)
    return isNeeded(by: rest) ? rest : cell
  }
}
