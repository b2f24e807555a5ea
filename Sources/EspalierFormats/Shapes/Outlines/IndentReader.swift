import Espalier

/// Reads an outline whose lines are indented under their parents, or drawn as `tree` draws them.
struct IndentReader {
  private let usesTabs: Bool
  private let isDrawn: Bool
  private let hasMarkers: Bool
  /// Whether the lines start with an outliner's handles for folding, `[+]` and `[-]`.
  private let hasHandles: Bool
  private let keepsNumbers: Bool
  /// Whether a line that starts with `# ` is a heading, or nil if nobody has said.
  private let usesHeadings: Bool?
  private let indentsOfNumberedNames: Set<Int>
  /// The usual number of spaces by which a child is indented.
  private let unit: Int
  private var path: [(column: Int, depth: Int, letters: Bytes, node: Int)] = []

  /// Finds how a sample is indented and marked. In a list that might as well be Markdown, the numbers are
  /// data only if the format was stated.
  init(sample: [Lines.Line], options: SourceReader) {
    keepsNumbers = options.format != nil || !Self.isList(sample)
    usesHeadings = options.usesHeadings ? true : options.ignoresHeadings ? false : nil
    let indents = sample.map { Indentation($0.bytes) }
    var steps: [Int: Int] = [:]
    for (above, below) in zip(indents, indents.dropFirst()) where below.spaces > above.spaces {
      steps[below.spaces - above.spaces, default: 0] += 1
    }
    hasHandles = indents.count { $0.name.has("[+] ") || $0.name.has("[-] ") } * 2 > indents.count
    usesTabs = indents.contains { $0.tabs > 0 }
    isDrawn = indents.contains(where: \.isDrawn)
    let markers = zip(sample, indents).filter { !$0.0.isComment }.map {
      (indent: $1.width, marker: OutlineMarker($1.name))
    }
    hasMarkers = OutlineMarker.shape(markers.map(\.marker))
    indentsOfNumberedNames = OutlineMarker.indentsOfNumberedNames(
      markers.compactMap { line in line.marker.map { (line.indent, $0) } })
    unit = steps.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key ?? 4
  }

  static func isList(_ sample: [Lines.Line]) -> Bool {
    sample.allSatisfy { $0.isComment || MarkdownLine($0.bytes).kind == .item }
  }

  /// Asks about the lines above the first branch, if they may be titles: a drawing follows them, or a blank line that
  /// no other top node has before it.
  func requireNoTitles(in sample: [Lines.Line]) throws {
    let lines = sample.map {
      (
        number: $0.number, indent: Indentation($0.bytes, isInDrawing: isDrawn),
        isComment: $0.isComment
      )
    }
    .filter { !$0.isComment && !$0.indent.name.isEmpty && !isReport($0.indent) }
    guard let child = lines.firstIndex(where: \.indent.isIndented), child > 1, child < 8,
      OutlineMarker(lines[0].indent.name) == nil
    else { return }
    let gaps = lines.indices.dropFirst().filter {
      lines[$0].number > lines[$0 - 1].number + 1 && !lines[$0].indent.isIndented
    }
    let isOnlyTop = !lines[child...].contains { !$0.indent.isIndented }
    guard
      let start = isDrawn && isOnlyTop
        ? child - 1 : gaps.last(where: { $0 < child }) ?? (isDrawn ? child - 1 : nil)
    else { return }
    let areShortNames = lines[..<start].allSatisfy { line in
      line.indent.name.count { $0 == 0x20 } < 2
        && !line.indent.name.contains { $0.isDigit || $0.isPunctuation }
    }
    let isLikely =
      isDrawn ? isOnlyTop || gaps.contains(start) : !areShortNames && gaps.allSatisfy { $0 < child }
    let starts = isLikely ? [lines[start].number, 1] : [1, lines[start].number]
    throw EspalierError.question(
      "cannot tell whether the lines above line \(lines[start].number) are titles",
      [.choose(.firstLine, among: starts.map(String.init))])
  }

  mutating func read(_ text: Bytes, from firstLine: Int, into collector: NodeCollector) throws {
    collector.note(
      isDrawn
        ? "text drawn as a tree"
        : "text indented with \(usesTabs ? "tabs" : counted(unit, "space"))")
    var skipped = 0
    var inline = MarkdownText()
    var object = DataObject()
    var commentAbove: Int?
    for line in Lines(text) {
      let indent = Indentation(line.bytes, isInDrawing: isDrawn)
      guard !indent.name.isEmpty else { continue }
      guard line.number >= firstLine, !isReport(indent) else {
        skipped += 1
        continue
      }
      if line.isComment, path.isEmpty || !indent.isIndented {
        if usesHeadings == true {
          try add(heading: indent.name, line: line.number, to: collector)
        } else {
          commentAbove = line.number
          skipped += 1
        }
        continue
      }
      if let commentAbove, indent.isIndented, usesHeadings == nil {
        throw question(aboutCommentOn: commentAbove)
      }
      commentAbove = nil
      let typedColumn = try column(of: indent, line: line.number)
      let marker = marker(of: indent, column: typedColumn)
      let depth = marker?.depth ?? depth(ofUnmarked: indent)
      let column = try settle(typedColumn, depth: depth, line: line.number)
      var content = Draft.Content(name: indent.name, line: line.number)
      if hasMarkers || hasHandles {
        inline.read(marker?.name ?? indent.name)
        object.removeAll()
        if keepsNumbers, let number = marker?.number, !number.isEmpty {
          object.add("number", text: number)
        }
        if let link = inline.link { object.add("url", text: link) }
        content.name = inline.name
        content.data = object.finish()
        content.traits = inline.traits
      }
      path.append(
        (
          column, depth, marker?.letters ?? .empty,
          try collector.draft.add(content, under: path.last?.node ?? Draft.top)
        ))
      try collector.progress.step(line.fractionDone)
    }
    collector.note(skipped, "title or comment line", "skipped")
  }

  /// Adds a heading, which holds all up to the next that has no more `#` than it has.
  private mutating func add(heading: Bytes, line: Int, to collector: NodeCollector) throws {
    let level = heading.skipping(from: 0) { $0 == UInt8(ascii: "#") }
    let name = heading.part(from: level).trimmed
    guard !name.isEmpty else { return }
    let depth = Int.min + level
    while let above = path.last, above.depth >= depth { path.removeLast() }
    let node = try collector.draft.add(
      Draft.Content(name: name, line: line), under: path.last?.node ?? Draft.top)
    path.append((0, depth, .empty, node))
  }

  /// Asks about a comment with an indented line after it. If it is a heading, that line would get the wrong parent.
  private func question(aboutCommentOn line: Int) -> EspalierError {
    EspalierError.question(
      "cannot tell whether line \(line) is a comment, or a heading over the lines after it",
      [.set(.ignoresHeadings), .set(.usesHeadings)])
  }

  private func marker(of indent: Indentation, column: Int) -> OutlineMarker? {
    guard hasMarkers else { return nil }
    let previous = path.last { $0.column <= column }.flatMap {
      $0.column == column ? $0.letters : nil
    }
    guard let marker = OutlineMarker(indent.name, after: previous ?? .empty) else { return nil }
    return marker.isBareNumber && indentsOfNumberedNames.contains(indent.width) ? nil : marker
  }

  /// The depth of a line without a marker, which is usually a label over the items that follow. An indented
  /// one is an item if it starts with a number, or in lower case in a list that has no labels.
  private func depth(ofUnmarked indent: Indentation) -> Int {
    guard hasMarkers, indent.isIndented else { return 0 }
    let least = OutlineMarker(indent.name)?.depth ?? 0
    guard least > 0 || indent.name[0].isLowercaseLetter, let above = path.last,
      above.column == indent.width, path.dropLast().last?.column != above.column
    else { return least }
    return max(above.depth, least)
  }

  /// Whether a line is a report of `tree`: "3 directories, 12 files", or on Windows one about the volume.
  private func isReport(_ indent: Indentation) -> Bool {
    guard isDrawn, !indent.isIndented else { return false }
    return (indent.name[0].isDigit && indent.name.offset(of: " director") != nil)
      || indent.name.has("Folder PATH listing") || indent.name.has("Volume serial number")
  }

  /// A line's indent in tabs or in spaces. Among tabs a stray space is ignored, but a real mix is refused,
  /// since how many spaces make a tab can't be told.
  private func column(of indent: Indentation, line: Int) throws -> Int {
    guard usesTabs ? indent.spaces < 2 || indent.tabs > 0 && indent.spaces < 4 : indent.tabs == 0
    else {
      throw EspalierError.malformed(
        line: line,
        "the lines are indented with both tabs and spaces, so its level is unclear; use one of them throughout"
      )
    }
    return usesTabs ? indent.tabs : indent.spaces
  }

  /// Leaves the line's ancestors in `path`, and returns its column without any stray space.
  private mutating func settle(_ column: Int, depth: Int, line: Int) throws -> Int {
    let slack = usesTabs || unit < 3 ? 0 : 1
    var last: Int?
    while let above = path.last?.column, above >= column - slack {
      // At one column, the markers tell the levels apart.
      if above <= column + slack, path[path.count - 1].depth < depth { return above }
      path.removeLast()
      last = above
    }
    if let sibling = last, abs(sibling - column) <= slack { return sibling }
    let step = path.last.map { column - $0.column } ?? unit
    // After a jump by several levels, a line may come back by fewer.
    let isClear =
      usesTabs || path.isEmpty || (last == nil ? step > 1 || unit == 1 : step % unit == 0)
    guard isClear else {
      throw EspalierError.malformed(
        line: line,
        "its indentation of \(counted(column, "space")) fits none of the levels above it, which are \(counted(unit, "space")) apart; line it up"
      )
    }
    return column
  }
}
