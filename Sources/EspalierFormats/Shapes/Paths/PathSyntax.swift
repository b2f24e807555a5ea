import Espalier

/// How a path is cut into names.
struct PathSyntax {
  /// How much some paths look like a tree's.
  struct Evidence {
    let syntax: PathSyntax
    let total: Int
    var isStated: Bool = false
    /// The paths of several names.
    var split: Int = 0
    /// The split paths whose first name starts another path too.
    var shared: Int = 0
    /// The split paths whose parent is listed.
    var closed: Int = 0

    /// The split paths whose last number seems to have levels of its own, as `01.11` lies under `01.1`.
    var compound: Int = 0

    /// The names in the paths, and those of them that stand at several levels, as tags in lists do.
    var names: Int = 0
    var wandering: Int = 0

    /// The paths that repeat another, and have three names or a lineage's own marks.
    var repeated: Int = 0

    /// Whether they are lineages such as `Bacteria;Firmicutes`, which needn't list their parents.
    var isLineage: Bool {
      syntax.separatesLineages && (shared > 1 || repeated > 0)
        && (split + 2 * repeated) * 5 >= (total + 2 * repeated) * 4 && wandering * 10 <= names
    }

    /// Whether the parents are listed, which text that only happens to hold the separator lacks.
    var isClosed: Bool { closed > 0 && closed * 5 >= split * 4 && split * 5 >= total }

    var isConvincing: Bool {
      guard compound * 4 <= split, !syntax.separatesLineages || wandering * 2 <= names else {
        return false
      }
      guard syntax.isUsual else {
        return isClosed || isLineage || (shared > 2 && shared * 10 >= total * 9)
      }
      return (closed > 0 && closed * 2 >= split) || (shared > 1 && split * 3 >= total)
        || split == total
    }
  }

  /// What joins the names of a path that comes as a list.
  static let listSeparator: String = "\u{1F}"

  /// The usual separators. Earlier ones win a tie.
  private static let usual: [String] = [
    listSeparator, " > ", " >> ", " » ", " › ", " → ", " -> ", " => ", " / ", "::", ">", "/", "\\",
  ]
  private static let unusual: [String] = ["|", ":", " - ", ".", "\t", ";", ","]

  let separator: String
  private let separatorBytes: [UInt8]
  let isUsual: Bool

  init(separator: String) {
    self.separator = separator
    separatorBytes = Array(separator.utf8)
    isUsual = Self.usual.contains(separator)
  }

  var separatesLineages: Bool { separator == ";" || separator == "|" }

  /// The separator that makes the most of a tree out of some paths, or nil if none occurs.
  static func detect(in paths: [String], stated: String?) -> Evidence? {
    var room = 1 << 20
    let paths = Array(
      paths.prefix { path in
        defer { room -= path.utf8.count }
        return room > 0
      }.map { $0.utf8.count > 8_192 ? String($0.prefix(4_096)) : $0 })
    let found = (stated.map { [$0] } ?? usual + unusual).compactMap {
      PathSyntax(separator: $0).evidence(in: paths)
    }
    let best = found.lazy.map(\.shared).max() ?? 0
    var chosen = found.filter { $0.shared * 5 >= best * 4 }.max { $0.closed < $1.closed }
    // A comma or a colon in every name makes many first names alike, but lists no parents.
    if chosen?.syntax.isUsual == false, chosen?.isClosed == false {
      chosen =
        found.filter { $0.isClosed && $0.shared * 2 >= best }.max { $0.closed < $1.closed }
        ?? chosen
    }
    chosen?.isStated = stated != nil
    return chosen
  }

  /// Passes on each name, without the spaces around it. Empty ones are skipped.
  func forEachName(in path: Bytes, _ body: (Bytes) throws -> Void) rethrows {
    try separatorBytes.withUnsafeBufferPointer { separator in
      let hasEscapes = separator.equals("/") && path.contains(UInt8(ascii: "\\"))
      var start = separator.equals("/") ? Self.endOfScheme(in: path) : 0
      while start < path.count {
        let end =
          hasEscapes
          ? PathEscape.endOfName(in: path, from: start)
          : path.offset(of: separator, from: start) ?? path.count
        let name = path.part(start..<end).trimmed
        if !name.isEmpty {
          try hasEscapes ? PathEscape.decode(name).withUnsafeBufferPointer(body) : body(name)
        }
        start = end + separator.count
      }
    }
  }

  /// Where the host of a URL starts, or 0 in any other path.
  private static func endOfScheme(in path: Bytes) -> Int {
    let end = path.skipping(from: 0) { $0.isLetter || $0.isDigit }
    return end > 1 && path.has("://", at: end) ? end + 3 : 0
  }

  func names(in path: String) -> [String] {
    var names: [String] = []
    path.withBytes { forEachName(in: $0) { names.append($0.text) } }
    return names
  }

  private func evidence(in paths: [String]) -> Evidence? {
    let occurs = separatorBytes.withUnsafeBufferPointer { separator in
      paths.contains { $0.withBytes { $0.offset(of: separator) != nil } }
    }
    guard occurs else { return nil }
    let listed = Set(paths.lazy.map { names(in: $0).map { ExactText($0) } })
    var starts: [ExactText?: Int] = [:]
    for names in listed { starts[names.first, default: 0] += 1 }
    var evidence = Evidence(syntax: self, total: listed.count)
    for names in listed where names.count > 1 {
      evidence.split += 1
      if starts[names.first, default: 0] > 1 { evidence.shared += 1 }
      let above = Array(names.dropLast())
      if listed.contains(above) { evidence.closed += 1 }
      // Counting up to 11 would have passed 7, 8 and 9.
      if let last = names.last?.text, last.count > 1, last.first?.isNumber == true,
        listed.contains(above + [ExactText(String(last.dropLast()))]),
        Int(last) == nil || !["7", "8", "9"].allSatisfy({ listed.contains(above + [$0]) })
      {
        evidence.compound += 1
      }
    }
    if separatesLineages {
      let sure = paths.filter {
        names(in: $0).count
          > ($0.hasSuffix(";") || $0.withBytes { $0.offset(of: "__") != nil } ? 1 : 2)
      }
      evidence.repeated = sure.count - Set(sure).count
      var levels: [ExactText: Set<Int>] = [:]
      for (level, name) in listed.flatMap({ $0.enumerated() }) {
        levels[name, default: []].insert(level)
      }
      evidence.names = levels.count
      evidence.wandering = levels.values.count { $0.count > 1 }
    }
    return evidence.split > 0 ? evidence : nil
  }

  /// Whether what stands before some paths is their sizes, as `du` prints them, and not their ids.
  /// Plain numbers are, where each folder follows what is in it, and is no smaller.
  func areSizes(_ rows: [(size: String, path: String)]) -> Bool {
    let figures = rows.map { $0.size.prefix { $0.isNumber || $0 == "." || $0 == "," } }
    let units = Set(zip(rows, figures).map { $0.size.dropFirst($1.count).prefix(4).uppercased() })
    guard !figures.contains(""),
      units.allSatisfy({
        $0.isEmpty || "BKMGTPE".contains($0.prefix(1)) && ["", "B", "IB"].contains($0.dropFirst())
      })
    else { return false }
    guard units == [""] else { return true }
    var largest: [[String]: Int] = [:]
    var seen: Set<[String]> = []
    var folders = 0
    for row in rows {
      let path = names(in: row.path)
      guard let size = Int(row.size), size >= largest[path] ?? 0,
        path.count < 2 || !seen.contains(path.dropLast())
      else { return false }
      if largest[path] != nil { folders += 1 }
      seen.insert(path)
      largest[path.dropLast()] = max(largest[path.dropLast()] ?? 0, size)
    }
    // Whole blocks of a disk are hardly ids.
    return folders > 0 || rows.allSatisfy { Int($0.size)?.isMultiple(of: 512) == true }
  }
}
