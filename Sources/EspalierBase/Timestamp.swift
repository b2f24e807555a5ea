import EspalierSystem

/// A moment, as a device's clock told it.
public struct Timestamp: Hashable, Comparable, Sendable, LosslessStringConvertible {
  /// The moment, as a store's `clock` gives it.
  public let millisecondsSince1970: Int64

  /// The moment at so many milliseconds since 1970.
  public init(millisecondsSince1970: Int64) {
    self.millisecondsSince1970 = millisecondsSince1970
  }

  /// Reads a time of RFC 3339, such as `2027-03-01T09:30:00Z`, or a date, which starts at midnight in UTC.
  public init?(_ text: String) {
    var rest = Substring(text.uppercased())
    func number(_ digits: Int, after separators: String = "") -> Int32? {
      if !separators.isEmpty, rest.popFirst().map(separators.contains) != true { return nil }
      let part = rest.prefix(digits)
      rest = rest.dropFirst(digits)
      return part.utf8.count == digits && part.utf8.allSatisfy(\.isDigit) ? Int32(part) : nil
    }
    guard let year = number(4), let month = number(2, after: "-"), let day = number(2, after: "-")
    else { return nil }
    if rest.isEmpty { rest = "T00:00:00Z" }
    guard let hour = number(2, after: "T "), let minute = number(2, after: ":"),
      let second = number(2, after: ":"), hour < 24, minute < 60, second <= 60
    else { return nil }
    let fraction = rest.first == "." ? rest.dropFirst().prefix { $0.isASCII && $0.isNumber } : ""
    if !fraction.isEmpty { rest = rest.dropFirst(fraction.count + 1) }
    var offset: Int32 = 0
    if rest != "Z" {
      let sign: Int32 = rest.first == "-" ? -1 : 1
      guard let hours = number(2, after: "+-"), let minutes = number(2, after: ":"), rest.isEmpty,
        hours < 24, minutes < 60
      else { return nil }
      offset = sign * (hours * 60 + minutes)
    }
    var date = tm()
    date.tm_year = year - 1_900
    date.tm_mon = month - 1
    date.tm_mday = day
    let midnight = Int64(timegm(&date))
    // The call carries a day that the month lacks into the next.
    guard date.tm_mon == month - 1, date.tm_mday == day else { return nil }
    let seconds = midnight + Int64((hour * 60 + minute - offset) * 60 + second)
    millisecondsSince1970 = seconds * 1_000 + (Int64((fraction + "000").prefix(3)) ?? 0)
  }

  /// The time in RFC 3339, in UTC and to the second.
  public var description: String {
    var seconds = time_t(
      clamping: millisecondsSince1970 / 1_000 - (millisecondsSince1970 % 1_000 < 0 ? 1 : 0))
    var date = tm()
    gmtime_r(&seconds, &date)
    return withUnsafeTemporaryAllocation(of: CChar.self, capacity: 40) { text in
      let count =
        text.baseAddress.map { strftime($0, text.count, "%Y-%m-%dT%H:%M:%SZ", &date) } ?? 0
      return String(decoding: text.prefix(count).map { UInt8(bitPattern: $0) }, as: UTF8.self)
    }
  }

  /// Whether one moment is earlier than another.
  public static func < (left: Timestamp, right: Timestamp) -> Bool {
    left.millisecondsSince1970 < right.millisecondsSince1970
  }
}
