import Espalier

/// What a table's columns are.
struct TableLayout {
  /// How a row says where its node belongs.
  enum Structure {
    /// A column holds the parent's id. With `hasDecimals`, a parent of `12.0` means the id `12`.
    case parent(column: Int, hasDecimals: Bool)
    case path(column: Int, syntax: PathSyntax)
    case levels([Int])
    /// The rows are in tree order, each with the number of its level.
    case depth(column: Int)
    /// The rows are in tree order, and their names are indented.
    case indent(column: Int)
    /// The rows are in tree order, and a workbook has the row on each line in so many groups.
    case groups([Int: Int], areAboveParents: Bool)
    /// The ids nest by their starts. See ``CodeTree``.
    case codes(parts: CodeParts?)
    /// A row lies under those whose bounds enclose its own. A column of levels then says nothing more.
    case nestedSet(depth: Int?)
    /// Every row is a top node.
    case flat

    var columns: [Int] {
      switch self {
      case .parent(let column, _), .path(let column, _), .depth(let column): [column]
      case .levels(let columns): columns
      case .nestedSet(let depth): depth.map { [$0] } ?? []
      case .flat, .indent, .groups, .codes: []
      }
    }
  }

  /// Where an export has the nodes' names.
  static let exportedNameColumn: Int = 2

  /// The columns of a nested set, which give the order of the rows.
  struct Order {
    let left: Int
    let right: Int
    let tree: Int?
  }

  /// The columns' titles, or empty if there is no header.
  let header: [String]
  let width: Int
  let structure: Structure
  var id: Int?
  /// The column of names, or nil if the ids or the last steps of the paths serve as names.
  var name: Int?
  var expanded: Int?
  var selected: Int?
  var lazy: Int?
  /// Whether a path leads to the row's parent, and the name is one more step.
  var pathsLeadToParents: Bool = false
  /// Whether the paths are made of codes, which make better ids than a path of names would.
  var pathsAreCodes: Bool = false

  /// Whether each row has a code in the column of its level, and its name in the next.
  var namesFollowCodes: Bool = false
  var order: Order?
  /// The level columns in which a blank is a level that the row skips, and not "as above".
  var skippedWhenBlank: Set<Int> = []

  var pathSyntax: PathSyntax? { if case .path(_, let syntax) = structure { syntax } else { nil } }
  var isOfLineages: Bool { pathSyntax?.separatesLineages == true }
  var isOfExport: Bool { header.starts(with: ["id", "parent", "name"]) && parent == 1 }
  /// Whether each row has an id, by which others find it.
  var linksByID: Bool { if case .codes = structure { true } else { parent != nil } }

  /// Whether the rows have no ids but their names.
  var hasNamesForIDs: Bool {
    guard let id, parent != nil, name == nil || name == id else { return false }
    let field = FieldName(title(id))
    return field.nameRank > 0 || (field.idRank == 0 && !field.isCode)
  }

  var parent: Int? { if case .parent(let column, _) = structure { column } else { nil } }

  /// The columns that play no other part, each with a distinct key.
  var dataColumns: [(column: Int, key: String)] {
    let taken = Set([id, name, expanded, selected, lazy] + structure.columns)
    let columns = (0..<width).filter { !taken.contains($0) }
    return zip(columns, header.distinctTitles(ofColumns: columns)).map { ($0, $1) }
  }

  func title(_ column: Int) -> String { header.title(ofColumn: column) }

  var summary: String {
    func role(_ role: String, _ column: Int?) -> String? {
      column.map { "\(role) \(quoted(title($0)))" }
    }
    let place =
      switch structure {
      case .parent(let column, let hasDecimals):
        "parent \(quoted(title(column)))\(hasDecimals ? " without its .0" : "")"
      case .path(let column, let syntax):
        "path \(quoted(title(column))) separated by \(quoted(syntax.separator))"
      case .flat: "every row a top node"
      case .indent: "nested by indent"
      case .groups(_, let areAbove):
        "each group of rows under the row \(areAbove ? "below" : "above") it"
      case .codes(let parts): "nested by the \(parts == nil ? "starts" : "parts") of the ids"
      case .nestedSet: "a nested set"
      case .depth(let column): "level number \(quoted(title(column)))"
      case .levels(let columns):
        "levels " + columns.map { quoted(title($0)) }.joined(separator: " ")
      }
    let parts: [String?] = [
      role("id", id), place,
      role(
        pathsLeadToParents ? "under that a node named" : "name", name ?? (parent == nil ? nil : id)),
      namesFollowCodes ? "each name after its code" : nil, role("in the order of", order?.left),
      role("expanded", expanded), role("selected", selected),
      role("lazy", lazy),
      Self.summary(ofData: dataColumns.map(\.key)),
    ]
    return parts.compactMap { $0 }.joined(separator: ", ")
  }

  static func summary(ofData keys: [String]) -> String? {
    guard keys.count <= 4 else { return "data in \(keys.count) fields" }
    return keys.isEmpty ? nil : "data " + keys.map { quoted($0) }.joined(separator: " ")
  }
}

extension [String] {
  /// A column's title in this header, or its number if it has none.
  func title(ofColumn column: Int) -> String {
    column < count && !self[column].isEmpty ? self[column] : "column \(column + 1)"
  }

  /// The titles of some columns. One that an earlier column has gets its own column's number too.
  func distinctTitles(ofColumns columns: [Int]) -> [String] {
    var used: Set<ExactText> = []
    return columns.map { column in
      var title = title(ofColumn: column)
      while !used.insert(ExactText(title)).inserted { title += " (column \(column + 1))" }
      return title
    }
  }
}
