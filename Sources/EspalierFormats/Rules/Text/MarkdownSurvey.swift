import Espalier

/// What the first lines of some text would be, as Markdown.
struct MarkdownSurvey {
  private struct Enough: Error {}

  private(set) var items: Int = 0
  private(set) var headings: Int = 0
  /// The depth of the item on each line.
  private(set) var depths: [Int: Int] = [:]
  private(set) var levels: Set<Int> = []
  private(set) var fencedLines: Int = 0
  /// Whether a label, which leads into a list, would be taken for the end of the item above.
  private(set) var joinsLabels: Bool = false
  private var explained: Int = 0
  private var prose: Int = 0
  /// The lines of indented text outside any item. `swallowed` counts items that are too far in to be items.
  private var strays: Int = 0
  private var swallowed: Int = 0

  init(_ text: Bytes, through lastLine: Int, skipping skipped: Set<Int>) {
    // A text that can't be read to its end shows what it can, and its reading reports the fault.
    try? MarkdownBlocks.read(text, isWhole: false) { block, content, line in
      guard line <= lastLine else { throw Enough() }
      guard !skipped.contains(line) else { return }
      switch block {
      case .item(let depth):
        items += 1
        explained += 1
        depths[line] = depth
      case .heading(let level):
        headings += 1
        explained += 1
        levels.insert(level)
      case .joined
      where MarkdownLine(content).kind == .item && MarkdownLine(content).markerLength < 4:
        swallowed += 1
      case .joined(isIndented: false) where content.trimmed.last == UInt8(ascii: ":"):
        strays += 1
        joinsLabels = true
      case .joined(isIndented: true), .prose(isInItem: true, _): explained += 1
      case .prose(_, isIndented: true): strays += 1
      // A label such as "Fruit:" leads into a list.
      case .prose where content.trimmed.last == UInt8(ascii: ":") && headings > 0: explained += 1
      case .joined, .prose: prose += 1
      case .other:
        fencedLines += 1
        explained += 1
      }
    }
  }

  /// Whether it has lists under headings, or code, so that paragraphs are to be expected.
  var isDocument: Bool { headings > 0 && (items > 1 || fencedLines > 1) }
  var swallowsItems: Bool { swallowed * 5 > items }
  /// Whether every line has a part in it.
  var isWhole: Bool { prose + strays + swallowed == 0 }
  /// Whether at least a third of the lines have.
  var isMuch: Bool { explained * 2 >= prose + strays + swallowed }
}
