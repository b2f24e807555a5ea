import Espalier

/// What stands before the name on a line of an outline: white space, or the drawing of a tree.
struct Indentation {
  private static let branches: [StaticString] = [
    "|--", "`--", "+--", "\\--", "+- ", "\\- ", "|- ", "`- ",
  ]

  private(set) var tabs: Int = 0
  /// The number of spaces, and of the characters of a drawing.
  private(set) var spaces: Int = 0
  private(set) var isDrawn: Bool = false
  /// The rest of the line, which is empty if the line only continues a drawing.
  let name: Bytes

  /// Measures a line's indentation. In a drawing, bars count also where no branch follows them.
  init(_ line: Bytes, isInDrawing: Bool = false) {
    var index = 0
    // Bars count only once a branch follows them.
    var beforeBars: (index: Int, spaces: Int, tabs: Int)?
    while index < line.count {
      var length = 1
      if line[index] == 0x09 {
        tabs += 1
        spaces -= 1
      } else if line.has("\u{A0}", at: index) {
        length = 2
      } else if line.has("\u{3000}", at: index) {
        length = 3
        spaces += 1
      } else if line[index] == 0xE2, line[index + 1] == 0x94 || line[index + 1] == 0x95 {
        length = 3
        isDrawn = true
      } else if line[index] != 0x20 {
        if !isDrawn, Self.branches.contains(where: { line.has($0, at: index) }) {
          length = line.skipping(from: index + 1) { $0 == UInt8(ascii: "-") } - index
          spaces += length - 1
          isDrawn = true
          beforeBars = nil
        } else if line[index] == UInt8(ascii: "|"), !isDrawn {
          beforeBars = beforeBars ?? (index, spaces, tabs)
        } else {
          break
        }
      }
      index += length
      spaces += 1
    }
    if let start = beforeBars, index < line.count, !isDrawn, !isInDrawing {
      index = start.index
      spaces = start.spaces
      tabs = start.tabs
    }
    name = line.part(from: index).trimmed
  }

  /// The indentation's width, with a tab as one.
  var width: Int { tabs + spaces }
  var isIndented: Bool { width > 0 }
}
