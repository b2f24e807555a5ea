/// Something to tell of each node, as a column of a table.
package struct NodeColumn: Hashable, Sendable, LosslessStringConvertible {
  private static let dataPrefix: String = "data."

  /// The column's name, such as `level` or `data.rank`.
  package let description: String

  package static let id: NodeColumn = NodeColumn(name: "id")
  package static let name: NodeColumn = NodeColumn(name: "name")
  /// The id of the node's parent, or nothing.
  package static let parent: NodeColumn = NodeColumn(name: "parent")
  /// The node's level, from 1.
  package static let level: NodeColumn = NodeColumn(name: "level")
  /// The number of its children.
  package static let children: NodeColumn = NodeColumn(name: "children")
  /// The number of nodes under it.
  package static let descendants: NodeColumn = NodeColumn(name: "descendants")
  /// The names from the top down to it, separated by `/`.
  package static let path: NodeColumn = NodeColumn(name: "path")
  /// Whether it has children still to load, as `true` or `false`.
  package static let lazy: NodeColumn = NodeColumn(name: "lazy")

  package static let fixed: [NodeColumn] = [
    id, name, parent, level, children, descendants, path, .lazy,
  ]

  /// The value of a member of its data, or nothing.
  package static func data(_ key: String) -> NodeColumn { NodeColumn(name: dataPrefix + key) }

  /// The column with this name, if there is one.
  package init?(_ name: String) {
    self.init(name: name)
    guard dataKey != nil || Self.fixed.contains(self) else { return nil }
  }

  private init(name: String) {
    description = name
  }

  fileprivate var dataKey: String? {
    description.utf8.starts(with: Self.dataPrefix.utf8)
      ? String(description.utf8.dropFirst(Self.dataPrefix.count)) : nil
  }
}

/// A cell of an answer. A spreadsheet is to take it as text, unless it is marked as a number.
package struct Cell: Sendable {
  package let text: String
  package let isNumber: Bool

  package init(_ text: String, isNumber: Bool = false) {
    self.text = text
    self.isNumber = isNumber
  }

  init(_ number: Int) {
    self.init(String(number), isNumber: true)
  }
}

/// Gives chosen columns of a tree's nodes. It belongs to one thread at a time.
package final class ColumnReader {
  package var titles: [String] { columns.map(\.column.description) }

  private let tree: Tree
  private let columns: [(column: NodeColumn, dataKey: String?)]
  /// The paths of the branches that were met lately, and about how much memory they take.
  private var paths: (byID: [NodeID: String], bytes: Int) = ([:], 0)

  /// Makes a reader of these columns.
  ///
  /// - Throws: ``EspalierError/Code/invalidInput`` if no node has a column's key.
  package init(_ columns: [NodeColumn], of tree: Tree) throws {
    self.tree = tree
    self.columns = columns.map { ($0, $0.dataKey) }
    for key in columns.compactMap(\.dataKey) { try tree.requireKey(key) }
  }

  /// A node's cell for each column.
  package func cells(of node: Node) throws -> [Cell] {
    try columns.map { column, key in
      if let key { return cell(of: node.data ?? "", key: key) }
      return switch column {
      case .id: Cell(node.id.text)
      case .name: Cell(node.name)
      case .parent: Cell(node.parent?.text ?? "")
      case .level: Cell(node.level)
      case .children: Cell(node.childCount)
      case .descendants: Cell(node.descendantCount)
      case .lazy: Cell(String(node.isLazy))
      default: Cell(try path(of: node))
      }
    }
  }

  private func cell(of data: String, key: String) -> Cell {
    data.withBytes { data in
      key.withBytes { key in
        CompactJSON(data).withMember(of: key) {
          Cell($0.text.text, isNumber: !$0.isString && $0.text.isJSONNumber)
        }
      }
    } ?? Cell("")
  }

  private func path(of node: Node) throws -> String {
    if paths.bytes > 16 << 20 { paths = ([:], 0) }
    func keep(_ path: String, of id: NodeID) {
      paths.byID[id] = path
      paths.bytes += path.utf8.count + 64
    }
    if let parent = node.parent, paths.byID[parent] == nil {
      try tree.forEachPath(to: [parent]) { keep($1.joined(separator: "/"), of: $0) }
    }
    let path = (node.parent.flatMap { paths.byID[$0] }.map { $0 + "/" } ?? "") + node.name
    if node.childCount > 0 { keep(path, of: node.id) }
    return path
  }
}
