import Espalier
import EspalierSystem

/// How a workbook shows a cell's number, as far as that changes what it means.
enum NumberFormat {
  case general
  /// At least so many digits before the point and after it. No digit is rounded away.
  case padded(whole: Int, decimals: Int)
  /// Zeros for the digits of a code, among its punctuation, as in `00-000`.
  case code(String)
  /// A count of days that is a date, a time of day or both.
  case date(hasDay: Bool, hasTime: Bool)

  /// The format with a number that every workbook knows.
  init(builtIn number: Int) {
    self =
      switch number {
      case 2, 4, 7, 8, 39, 40, 43, 44: .padded(whole: 1, decimals: 2)
      case 14...17, 27...31, 34...36, 50...58: .date(hasDay: true, hasTime: false)
      case 18...21, 32, 33, 45, 47: .date(hasDay: false, hasTime: true)
      case 22: .date(hasDay: true, hasTime: true)
      default: .general
      }
  }

  /// Reads the part of a format's code that is for positive numbers.
  init(code: String) {
    let first = code.prefix(200).prefix { $0 != ";" }
    var signs = ""
    var closing: Character?
    var isEscaped = false
    for character in first.lowercased() {
      defer { isEscaped = !isEscaped && closing == nil && "\\_*".contains(character) }
      if closing != nil {
        if character == closing { closing = nil }
      } else if !isEscaped, character == "\"" || character == "[" {
        closing = character == "[" ? "]" : character
      } else if !isEscaped {
        signs.append(character)
      }
    }
    let pattern = first.filter { $0 != "\\" && $0 != "\"" }
    // A count of hours, as in [h]:mm, is no time of day.
    let hasTime = signs.contains("h") || signs.contains("s")
    let hasDay = signs.contains("y") || signs.contains("d") || signs.contains("m") && !hasTime
    if first.contains("[h") || first.contains("[m") || signs.contains("general")
      || signs.contains(where: "%@e?".contains)
    {
      self = .general
    } else if hasDay || hasTime {
      self = .date(hasDay: hasDay, hasTime: hasTime)
    } else if pattern.allSatisfy("0-./ ".contains), pattern.contains(where: { $0 != "0" }),
      pattern.first == "0", pattern.last == "0", !signs.contains(".")
    {
      self = .code(pattern)
    } else {
      let whole = signs.prefix { $0 != "." }
      let digits = whole.contains("#") ? 1 : whole.count { $0 == "0" }
      self = .padded(whole: digits, decimals: signs.dropFirst(whole.count).count { $0 == "0" })
    }
  }

  /// A stored number as the workbook shows it. `firstDay` is the day that 0 stands for, counted from 1970.
  func text(of stored: String, firstDay: Int) -> String {
    guard let number = Double(stored), number.isFinite else { return stored }
    let plain = stored.allSatisfy(\.isNumber) ? stored : Self.fifteenDigits(of: number)
    guard !plain.contains("e") else { return plain }
    switch self {
    case .general: return plain
    case .padded(let least, let decimals):
      let whole = plain.prefix { $0 != "." }
      let fraction = plain.dropFirst(whole.count + 1)
      let zeros = String(repeating: "0", count: number < 0 ? 0 : max(least - whole.count, 0))
      let rest = fraction + String(repeating: "0", count: max(decimals - fraction.count, 0))
      return zeros + whole + (rest.isEmpty ? "" : "." + rest)
    case .code(let pattern):
      guard plain.allSatisfy(\.isNumber) else { return plain }
      var digits = plain[...]
      let filled = pattern.reversed().map { $0 == "0" ? digits.popLast() ?? "0" : $0 }
      return String(digits) + String(filled.reversed())
    case .date(let hasDay, let hasTime):
      guard number >= 0, number < 2_958_466 else { return plain }
      let seconds = Int((number * 86_400).rounded())
      // Spreadsheets count a 29 February 1900, which never was.
      let day =
        firstDay + seconds / 86_400 + (firstDay == Workbook.firstDayOf1900 && number < 60 ? 1 : 0)
      let stamp = Timestamp(millisecondsSince1970: Int64(day * 86_400 + seconds % 86_400) * 1_000)
        .description
      let date = hasDay || number >= 1 ? [stamp.prefix(10)] : []
      let time = hasTime || seconds % 86_400 > 0 ? [stamp.dropFirst(11).prefix(8)] : []
      return (date + time).joined(separator: " ")
    }
  }

  /// A number with the 15 digits that a spreadsheet keeps, so that 1100 × 1.1 is 1210.
  private static func fifteenDigits(of number: Double) -> String {
    let written = withUnsafeTemporaryAllocation(of: CChar.self, capacity: 32) { buffer in
      let count = withVaList([number]) { vsnprintf(buffer.baseAddress, buffer.count, "%.14e", $0) }
      return String(
        decoding: buffer.prefix(Int(count)).map { $0 == 0x2C ? 0x2E : UInt8(bitPattern: $0) },
        as: UTF8.self)
    }
    let rounded = Double(written) ?? number
    return Int(exactly: rounded).map(String.init) ?? String(rounded)
  }
}
