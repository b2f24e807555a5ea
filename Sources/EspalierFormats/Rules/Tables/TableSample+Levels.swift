// What some columns would be, as levels.
extension TableSample {
  /// The columns in which rows repeat the value above at least as often as they start to leave it out. There a
  /// blank can't mean "as above".
  func repeating(_ columns: [Int]) -> Set<Int> {
    Set(
      columns.dropLast().enumerated().filter { level, column in
        var last = ""
        var repeats = 0
        var blanks = 0
        var wasBlank = false
        for row in rows {
          let goesDeeper = columns.dropFirst(level + 1).contains { !row[$0].isEmpty }
          if !row[column].isEmpty {
            if goesDeeper, row[column] == last { repeats += 1 }
            last = row[column]
            wasBlank = false
          } else if !wasBlank, goesDeeper, columns.prefix(level).allSatisfy({ row[$0].isEmpty }) {
            blanks += 1
            wasBlank = true
          }
        }
        return repeats > 0 && repeats >= blanks
      }.map(\.element))
  }

  /// Each row's path, with leading blanks filled from the rows above.
  func paths(_ columns: [Int]) -> [[String]] {
    var above = columns.map { _ in "" }
    return rows.map { row in
      let cells = columns.map { row[$0] }
      let first = cells.firstIndex { !$0.isEmpty } ?? cells.count
      above = Array(above.prefix(first) + cells.dropFirst(first))
      return above
    }
  }

  /// Whether each row has a code and then a name among these columns, which both move right with its level.
  func hasNamesAfterCodes(in columns: [Int]) -> Bool {
    let starts = rows.map { row -> Int? in
      let filled = columns.indices.filter { !row[columns[$0]].isEmpty }
      guard filled.count == 2, filled[1] == filled[0] + 1 else { return nil }
      return !row[columns[filled[0]]].hasWord && row[columns[filled[1]]].contains(where: \.isLetter)
        ? filled[0] : nil
    }
    return !starts.contains(nil) && Set(starts).count > 1
  }
}
