import Espalier

/// Tells the labels of a typed outline from prose, and from the wrapped ends of Markdown's items.
struct TypedLines {
  let lines: [Lines.Line]
  let indents: [Indentation]
  let markers: [OutlineMarker?]

  var areItemsOrLabels: Bool {
    let mayWrap = !hasLaterLabels
    return indents.indices.allSatisfy { line in
      let name = indents[line].name
      guard markers[line] == nil, let first = name.first else { return true }
      return name.count < 80 && name.last != UInt8(ascii: ".") && !first.isOne(of: "[<!")
        && !(mayWrap && first.isLowercaseLetter && couldContinueItem(line))
    }
  }

  private var startsWithItem: Bool { MarkdownLine(lines[0].bytes).kind == .item }
  private var startsWithLabel: Bool { !startsWithItem && !indents[0].isIndented }

  /// Whether further labels follow indented items. Markdown would join each to its item, and lose it as a parent.
  private var hasLaterLabels: Bool {
    startsWithLabel
      && indents.indices.dropFirst().dropLast().contains { line in
        markers[line] == nil && !indents[line].isIndented
          && indents[line].name.first?.isLowercaseLetter == false
          && lines[line].number == lines[line - 1].number + 1
          && indents[line - 1].isIndented && indents[line + 1].isIndented
          && markers[line + 1] != nil
      }
  }

  /// Whether a line could be the wrapped end of the item above. Under a label, one that starts where the
  /// marker above it does is an item without its marker.
  private func couldContinueItem(_ line: Int) -> Bool {
    guard indents[line].isIndented else { return startsWithItem }
    return !startsWithLabel || markers[line - 1] == nil
      || indents[line - 1].width != indents[line].width
  }
}
