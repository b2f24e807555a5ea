/// What a key asks for.
enum Intent: Equatable {
  case up, down, pageUp, pageDown, first, last, inward, outward
  case activate, tick, tickAll, untickAll
  case expandSubtree, collapseSubtree, expandAll, collapseAll
  case expand(toLevel: Int)
  case search, nextMatch, previousMatch, filter, cancel
  case details, policy, mode, help, quit
  case edit(EditIntent)
  case nextConflict, dismissConflicts
  case trash, treeLog, nodeLog
}

enum EditIntent: Equatable {
  case add(Spot)
  case rename, remove, purge
  case raise, lower, indent, outdent
  case pickUp
  case put(Spot)
  case undo, redo
}

/// Which way a step of the history is reversed. A redo reverses an undo.
enum Reversal { case undo, redo }

/// Where a node goes, by the highlighted row.
enum Spot { case above, below, inside }

/// The keys, declared once for both their effect and the help page.
enum Keymap {
  private static let bindings: [(label: String, help: String, keys: [Key: Intent])] = [
    (
      "Up Down k j", "Move", [.up: .up, .down: .down, .character("k"): .up, .character("j"): .down]
    ),
    (
      "PgUp PgDn", "Move by a page",
      [.pageUp: .pageUp, .pageDown: .pageDown, .control("b"): .pageUp, .control("f"): .pageDown]
    ),
    (
      "Home End g G", "First or last row",
      [.home: .first, .end: .last, .character("g"): .first, .character("G"): .last]
    ), ("Right l", "Open, or go to the first child", [.right: .inward, .character("l"): .inward]),
    ("Left h", "Close, or go to the parent", [.left: .outward, .character("h"): .outward]),
    ("Enter", "Toggle a branch, or activate a leaf", [.enter: .activate]),
    (
      "+ -", "Open or close the whole subtree",
      [
        .character("+"): .expandSubtree, .character("*"): .expandSubtree,
        .character("-"): .collapseSubtree,
      ]
    ),
    (
      "E C", "Open or close everything",
      [.character("E"): .expandAll, .character("C"): .collapseAll]
    ),
    (
      "1-9", "Show that many levels",
      Dictionary(
        uniqueKeysWithValues: (1...9).map {
          (.character(Unicode.Scalar(UInt8(48 + $0))), .expand(toLevel: $0))
        })
    ), ("Space", "Tick or untick", [.character(" "): .tick]),
    (
      "a A", "Tick or untick all, or a filter's matches",
      [.character("a"): .tickAll, .character("A"): .untickAll]
    ),
    ("/", "Search as you type", [.character("/"): .search]),
    (
      "n N", "Next or previous match",
      [.character("n"): .nextMatch, .character("N"): .previousMatch]
    ), ("f", "Show only the matches, or all again", [.character("f"): .filter]),
    ("Esc", "End the search, the filter or a move", [.escape: .cancel]),
    (
      "o O i", "Add a node below, above or inside",
      [
        .character("o"): .edit(.add(.below)), .character("O"): .edit(.add(.above)),
        .character("i"): .edit(.add(.inside)),
      ]
    ),
    ("r", "Rename", [.character("r"): .edit(.rename)]),
    (
      "x Delete", "Remove, with all that is under it",
      [.character("x"): .edit(.remove), .delete: .edit(.remove)]
    ),
    (
      "K J", "Move up or down among its siblings",
      [.character("K"): .edit(.raise), .character("J"): .edit(.lower)]
    ),
    (
      "> <", "Indent or outdent",
      [.character(">"): .edit(.indent), .character("<"): .edit(.outdent)]
    ),
    (
      "X v V", "Pick up; put below, or inside, another row",
      [
        .character("X"): .edit(.pickUp), .character("v"): .edit(.put(.below)),
        .character("V"): .edit(.put(.inside)),
      ]
    ),
    (
      "u U", "Undo or redo an edit", [.character("u"): .edit(.undo), .character("U"): .edit(.redo)]
    ),
    (
      "t P", "The trash; erase a row for good",
      [.character("t"): .trash, .character("P"): .edit(.purge)]
    ),
    (
      "L H", "The log of the tree, or of this row",
      [.character("L"): .treeLog, .character("H"): .nodeLog]
    ),
    (
      "c D", "Next conflict; dismiss this row's",
      [.character("c"): .nextConflict, .character("D"): .dismissConflicts]
    ),
    ("d Tab", "Details: larger, hidden, small", [.character("d"): .details, .tab: .details]),
    (
      "p m", "Next expansion policy, or selection mode",
      [.character("p"): .policy, .character("m"): .mode]
    ), ("Mouse", "Click a row, a marker or a box; scroll", [:]),
    ("?", "These keys", [.character("?"): .help]), ("q", "Quit", [.character("q"): .quit]),
  ]

  static let help: [(label: String, help: String)] = bindings.map { ($0.label, $0.help) }

  static func intent(of key: Key) -> Intent? {
    bindings.lazy.compactMap { $0.keys[key] }.first
  }
}
