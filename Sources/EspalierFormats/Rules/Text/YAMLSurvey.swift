import Espalier

/// What some lines would be, as YAML. It needs no library, so that a build without one can name the format.
struct YAMLSurvey {
  /// Whether nearly every line is a key, an item or a part of a value.
  private(set) var isWhole: Bool = false
  /// Whether some key leads to more lines or to brackets. If not, any list would pass for YAML.
  private(set) var nests: Bool = false
  /// Whether most lines start with a key that is usual or in lower case, as a program's fields do.
  private(set) var hasFieldKeys: Bool = false
  /// Whether a key with its value is indented under another line.
  private(set) var hasNestedValues: Bool = false
  /// Whether several keys each lead to a list, or one to a list that is indented.
  private(set) var headsLists: Bool = false

  init(lines: [Lines.Line]) {
    var explained = 0
    var fields = 0
    var heads = 0
    var hasBrackets = false
    // Text that is indented past `scalar` goes on with a value. Nothing may be indented past `full`.
    var scalar: Int? = nil
    var full: Int? = nil
    var wasKey = false
    for line in lines {
      var indent = line.bytes.skipping(from: 0) { $0 == 0x20 }
      var text = line.bytes.part(from: indent).trimmed
      if indent > scalar ?? .max || text.has("#") || text.has("---") || text.equals("...") {
        explained += 1
        continue
      }
      let isItem = text.has("- ") || text.equals("-")
      let start = indent
      while text.has("- ") {
        text = text.part(from: 1).trimmed
        indent += 2
      }
      if text.has("{"), text.last == UInt8(ascii: "}"), text.offset(of: ": ") != nil {
        text = text.part(from: 1)
        hasBrackets = true
      }
      let colon = text.offset(of: ": ") ?? (text.last == UInt8(ascii: ":") ? text.count - 1 : nil)
      let value = colon.map { text.part(from: $0 + 1).trimmed } ?? text
      let isTooDeep = start > full ?? .max || line.bytes.has("\t")
      if !isTooDeep, isItem || colon != nil { explained += 1 }
      if let colon, Self.isField(text.part(0..<colon)) { fields += 1 }
      if colon != nil,
        value.has("[") && value.last == UInt8(ascii: "]")
          || value.has("{") && value.last == UInt8(ascii: "}")
      {
        hasBrackets = true
      }
      if isItem, wasKey { heads += start > 0 ? 2 : 1 }
      if colon != nil, !isItem, start > 0, !isTooDeep {
        nests = true
        hasNestedValues = hasNestedValues || !value.isEmpty
      }
      let leadsOn =
        value.isEmpty || value.equals("-")
        || value[0].isOne(of: "&!#") && (value[0] == UInt8(ascii: "#") || !value.contains(0x20))
      wasKey = colon != nil && leadsOn
      let wraps =
        !leadsOn
        && (value[0].isOne(of: "|>")
          || value[0].isOne(of: "[{\"'") && value.last?.isOne(of: "]}\"'") != true
          || value.count > 50)
      scalar = wraps ? indent - (colon == nil ? 1 : 0) : nil
      full = leadsOn ? nil : indent - (colon == nil ? 1 : 0)
    }
    nests = nests || heads > 0 || hasBrackets
    isWhole = explained * 10 >= lines.count * 9
    hasFieldKeys =
      nests && fields * 2 > lines.count && (hasBrackets || lines.contains { $0.bytes[0].isSpace })
    hasNestedValues = hasNestedValues || hasBrackets
    headsLists = heads > 1
  }

  private static func isField(_ key: Bytes) -> Bool {
    guard !key.isEmpty, key.allSatisfy({ $0.isLetter || $0.isOne(of: "_") }) else { return false }
    return key.allSatisfy { $0 == $0.asciiLowercased }
      || ["id", "name", "parent", "children"].contains(key.text.lowercased())
  }
}
