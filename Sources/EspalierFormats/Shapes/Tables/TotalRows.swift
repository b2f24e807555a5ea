import Espalier

/// Finds the rows of a table that sum up others, and the notes under it. As nodes, totals would count twice.
enum TotalRows {
  private static let words: Set<String> = [
    "total", "totals", "subtotal", "subtotals", "grandtotal", "sum", "totale", "totaal", "totalt",
    "totales", "totalgeneral", "totalgénéral", "totalgeral", "totalegenerale", "soustotal", "summe",
    "summa", "gesamt", "gesamtsumme", "gesamtergebnis", "insgesamt", "zwischensumme", "razem",
    "celkem", "toplam", "jumlah", "итого", "всего", "合计", "总计", "小计", "合計", "総計", "小計", "합계",
    "총계", "소계",
  ]
  private static let longestWord: Int = words.map(\.count).max() ?? 0
  /// The first two bytes of those words, in either case, which spare nearly every name a closer look.
  private static let starts: [Bool] = {
    var starts = [Bool](repeating: false, count: 1 << 16)
    for word in words.flatMap({ [$0, $0.uppercased()] }) {
      starts[word.withBytes(startCode)] = true
    }
    return starts
  }()

  /// Whether a cell says "Total" and no more.
  static func isTotal(_ text: Bytes) -> Bool {
    guard (2...40).contains(text.count), starts[startCode(text)] else { return false }
    guard text.allSatisfy({ $0 < 0x80 }) else { return words.contains(FieldName(text.text).key) }
    // This is the same key, without a look at Unicode's tables.
    let key = text.lazy.filter { $0.isLetter || $0.isDigit }.map(\.asciiLowercased)
    return key.count <= longestWord && words.contains(String(decoding: Array(key), as: UTF8.self))
  }

  /// Whether a cell says "Total", or what it is the total of.
  static func mentionsTotal(_ text: Bytes) -> Bool { isTotal(text) || subject(of: text) != nil }

  static func isNote(_ text: Bytes) -> Bool { text.has("Source:") || text.has("Note:") }

  /// The leaves that may be such rows. One is likely to be if it is the last of its siblings, and says no more than
  /// "Total", or stands at the top, or names a branch. "Total Protein" may well be a node, and so may a lone "Total"
  /// that is less than the rows before it. A last row that is their sum may be one in any language.
  static func find(in source: TreeSource) -> [(line: Int, label: String, isLikely: Bool)] {
    func label(_ record: SourceRecords.Record) -> Bytes {
      record.name.isEmpty ? record.id : record.name
    }
    // Below the top, "sum" is as likely a name.
    let leaves = source.leaves { mentionsTotal(label($0)) || isNote(label($0)) }.filter { leaf in
      leaf.isTop && (leaf.record.name.isEmpty || isNote(leaf.record.name))
        || mentionsTotal(label(leaf.record)) && holdsNumber(leaf.record.data)
          && (leaf.isTop || label(leaf.record).count > 3)
    }
    let namesBranch = source.hasBranch(
      namedOneOf: Set(leaves.compactMap { subject(of: label($0.record)) }))
    if leaves.isEmpty, let last = source.lastTopLeaf, RowSums(before: last, in: source).areExact {
      return [(last.record.line, label(last.record).text, false)]
    }
    return leaves.map { leaf in
      let text = label(leaf.record)
      let isLikely =
        leaf.isLast && (leaf.isTop || namesBranch || isTotal(text))
        && !(leaves.count == 1 && isTotal(text) && RowSums(before: leaf, in: source).areTooLarge)
      return (leaf.record.line, text.text, isLikely)
    }
  }

  /// What "Total Rent", "Total for Rent" or "Rent Total" is the total of, in lower case.
  private static func subject(of text: Bytes) -> String? {
    guard text.count > 6 else { return nil }
    let end = text.part(from: text.count - 6)
    if end.equals(" Total") || end.equals(" total") || end.equals(" TOTAL") {
      return text.part(0..<text.count - 6).text.lowercased()
    }
    guard starts[startCode(text)], let space = text.prefix(20).firstIndex(of: 0x20),
      isTotal(text.part(0..<space))
    else { return nil }
    return text.part(from: space + (text.has(" for ", at: space) ? 5 : 1)).text.lowercased()
  }

  /// Whether some value of a node's data has a digit before any word.
  private static func holdsNumber(_ data: Bytes) -> Bool {
    data.indices.contains { index in
      data.has("\":", at: index)
        && data[(index + 2)...].prefix(6).prefix { $0 != UInt8(ascii: ",") }.contains(
          where: \.isDigit)
    }
  }

  private static func startCode(_ text: Bytes) -> Int {
    Int(text[0].asciiLowercased) << 8 | Int(text[1].asciiLowercased)
  }
}
