import Espalier
import EspalierCommandLine
import EspalierFormats
import EspalierReaders
import EspalierSystem

extension Option {
  static let tableFormat: Option = Option(
    name: "format", value: "csv|xlsx", offering: .words(AnswerTable.formats.map(\.description)),
    help: "Write a table with a header, for a spreadsheet")
  static let field: Option = Option(
    name: "field", value: "COL",
    help: "The table's column of nodes, by its title or its number (1)")

  /// The options that say how a table of nodes is read.
  static let ofTable: [Option] =
    [.field] + ofReader.filter { ["sheet", "encoding", "header", "no-header"].contains($0.name) }
}

extension Invocation {
  /// Opens a table that refers to the tree's nodes. The path `-` is standard input.
  func table(at path: String, referringTo tree: Tree) throws -> ReferenceTable {
    try Secrets.requireFiles([path])
    let table = try ReferenceTable(
      path: path == "-" ? nil : path, field: arguments.value(.field),
      options: SourceReader(arguments, reading: Option.ofTable), tree: tree)
    if !arguments.has(.field), let field = try table.likelierField(in: tree) {
      throw Failure(
        "\(table.name): cannot tell which column holds the nodes; choose one with --field \(shellWord(field)) or --field \(table.column + 1)"
      )
    }
    if !table.header.isEmpty {
      let line = table.headerLine == 1 ? "the first line" : "line \(table.headerLine)"
      Terminal.note("took \(line), \(quoted(table.header.joined(separator: "\t"))), for a header")
    }
    return table
  }

  /// Has the rows of the answer go into a table with these titles, if `--format` asks for one.
  func startTable(titles: [String]) throws {
    guard let format = try arguments.choice(.tableFormat, of: AnswerTable.formats) else { return }
    try arguments.refuse([.json, .count], because: "--format writes a table")
    output.table = try AnswerTable(titles: titles, like: writer(of: format))
  }

  /// A writer for standard output.
  func writer(of format: ExportFormat) throws -> TreeWriter {
    guard format != .xlsx || isatty(STDOUT_FILENO) == 0 else {
      throw arguments.misuse(
        "a workbook is not for a terminal; send it to a file, as with > answer.xlsx")
    }
    return .withLibraries(format: format)
  }
}

extension ReferenceTable {
  /// Refuses to take the first part of each line alone, where the others may be nodes too, or the rest of a name.
  func requireKnownColumn() throws {
    guard hasUnnamedColumns else { return }
    throw Failure(
      "\(name): its lines are no nodes as a whole, and have no header; put one node on each line, or give the number of their column with --field"
    )
  }
}
