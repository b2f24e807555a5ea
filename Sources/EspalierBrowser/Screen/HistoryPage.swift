import Espalier

/// A list that takes the outline's place on the screen: the trash, or a log.
struct HistoryPage {
  enum Subject: Equatable {
    case trash
    case treeLog
    case nodeLog(NodeID, name: String)
  }

  enum Item: Equatable {
    case removal(TrashItem)
    case entry(HistoryEntry)

    var step: HistoryStep {
      switch self {
      case .removal(let removal): removal.step
      case .entry(let entry): entry.step
      }
    }

    var id: NodeID? {
      switch self {
      case .removal(let removal): removal.id
      case .entry(let entry): entry.id
      }
    }
  }

  /// The most entries of a log that are listed.
  static let entryLimit: Int = 1_000

  let subject: Subject
  private(set) var items: [Item] = []
  var viewport: Viewport = Viewport()

  init(_ subject: Subject, size: Size) {
    self.subject = subject
    resize(to: size)
  }

  /// The highlighted item, or nil if there are none.
  var current: Item? { items.isEmpty ? nil : items[viewport.cursor] }

  /// Gives the list all lines but the title's and the status line.
  mutating func resize(to size: Size) {
    viewport.resize(height: size.lines - 2)
  }

  /// Reads the items again. The highlight stays on its item, so that a key acts on what the person saw.
  mutating func read(from tree: Tree) throws {
    let earlier = current
    switch subject {
    case .trash: items = try tree.trash().map(Item.removal)
    case .treeLog: items = try tree.history(limit: Self.entryLimit).map(Item.entry)
    case .nodeLog(let id, _):
      items = try tree.history(of: id, limit: Self.entryLimit).map(Item.entry)
    }
    let index =
      items.firstIndex { $0 == earlier }
      ?? items.firstIndex { $0.step.number == earlier?.step.number && $0.id == earlier?.id }
    let row = index ?? viewport.cursor
    viewport.place(row, of: items.count, onLine: viewport.line + max(row - viewport.cursor, 0))
    viewport.fill()
  }
}

/// A number of nodes, in words.
func nodes(_ count: Int) -> String {
  "\(count) node\(count == 1 ? "" : "s")"
}
