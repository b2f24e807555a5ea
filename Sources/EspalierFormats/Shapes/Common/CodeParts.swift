import Espalier

/// How a code is cut into its levels: by their lengths, or at a mark.
enum CodeParts: CustomStringConvertible {
  case lengths([Int])
  case mark(UInt8)

  init?(_ text: String) {
    let lengths = text.split(separator: ",", omittingEmptySubsequences: false).map {
      UInt8($0).map(Int.init) ?? 0
    }
    if !lengths.contains(0) {
      self = .lengths(lengths)
    } else if text.utf8.count == 1, let mark = text.utf8.first, !mark.isDigit, !mark.isLetter {
      self = .mark(mark)
    } else {
      return nil
    }
  }

  var description: String {
    switch self {
    case .lengths(let lengths): lengths.map(String.init).joined(separator: ",")
    case .mark(let mark): String(Unicode.Scalar(mark))
    }
  }

  /// A code's levels, each without its leading zeros, and without those at the end that are only zeros.
  func levels(of code: Bytes) -> [[UInt8]] {
    var parts: [Slice<Bytes>] = []
    switch self {
    case .mark(let mark): parts = code.split(separator: mark)
    case .lengths(let lengths):
      var rest = code[...]
      for length in lengths where !rest.isEmpty {
        parts.append(rest.prefix(length))
        rest = rest.dropFirst(length)
      }
    }
    var levels = parts.map { Array($0.drop { $0 == UInt8(ascii: "0") }) }
    while levels.count > 1, levels.last == [] { levels.removeLast() }
    return levels
  }
}
