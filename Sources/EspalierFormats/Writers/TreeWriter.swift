import Espalier

/// A kind of file that a tree can be written as. Later versions may add formats.
public struct ExportFormat: Hashable, Sendable, CustomStringConvertible, CaseIterable {
  /// The format's name on the command line.
  public let description: String

  /// A table with the columns `id`, `parent` and `name`, and then the data.
  public static let csv: ExportFormat = ExportFormat(description: "csv")
  /// A table like that of ``csv``, separated by tabs.
  public static let tsv: ExportFormat = ExportFormat(description: "tsv")
  /// A table like that of ``csv``, as a workbook of up to 1,048,576 rows. It takes `TreeWriter.withLibraries`, from the
  /// product `EspalierReaders`.
  public static let xlsx: ExportFormat = ExportFormat(description: "xlsx")
  /// A list of the top nodes, each with its `children`.
  public static let json: ExportFormat = ExportFormat(description: "json")
  /// An object on each line, with its `parent`.
  public static let jsonLines: ExportFormat = ExportFormat(description: "jsonl")
  /// An OPML outline.
  public static let opml: ExportFormat = ExportFormat(description: "opml")
  /// Each node's path of names, separated by `/`.
  public static let paths: ExportFormat = ExportFormat(description: "paths")
  /// A nested list of names.
  public static let markdown: ExportFormat = ExportFormat(description: "markdown")
  /// A graph for Graphviz.
  public static let dot: ExportFormat = ExportFormat(description: "dot")
  /// A page that folds and searches, and needs no other file. It holds up to 500,000 nodes.
  public static let html: ExportFormat = ExportFormat(description: "html")
  /// A drawing of up to 5,000 nodes.
  public static let svg: ExportFormat = ExportFormat(description: "svg")
  /// A Newick tree for each top node.
  public static let newick: ExportFormat = ExportFormat(description: "newick")

  /// The formats that ``SourceReader`` reads back as the same tree.
  package static let lossless: [ExportFormat] = [.csv, .tsv, .json, .jsonLines, .opml]

  /// Every format that can be written.
  public static let allCases: [ExportFormat] = [
    .csv, .tsv, .xlsx, .json, .jsonLines, .opml, .paths, .markdown, .dot, .html, .svg, .newick,
  ]
}

/// Writes a tree as UTF-8 text, or as a workbook. CSV, TSV, JSON, JSON Lines and OPML are read back by
/// ``SourceReader`` with the same ids, names, order, data and lazy nodes.
public struct TreeWriter: Sendable {
  /// Which of the nodes to write.
  public struct Part: Hashable, Sendable {
    fileprivate let user: String?
    fileprivate let scope: Listing.Scope
    fileprivate var ids: [NodeID]?

    /// All the nodes.
    public static let all: Part = Part(user: nil, scope: .all)

    /// The rows that a user sees.
    public static func visible(to user: String) -> Part { Part(user: user, scope: .visible) }

    /// The nodes that a user has selected, with their ancestors.
    public static func selected(by user: String) -> Part { Part(user: user, scope: .selected) }

    /// Some nodes, with their ancestors. Those that are not under the writer's root are left out.
    public static func nodes(_ ids: [NodeID]) -> Part { Part(user: nil, scope: .all, ids: ids) }
  }

  private static let chunkSize: Int = 1 << 16

  /// The format to write.
  public var format: ExportFormat
  /// A node whose children are written as the top nodes, in place of the whole tree.
  public var root: NodeID?
  /// Whether the root is written too, as the one top node. It doesn't count for ``maxDepth``.
  public var includesRoot: Bool = false
  /// A user whose flags are written too.
  public var user: String?
  /// Which of the nodes under the root to write.
  public var part: Part = .all
  /// A user's view, to write its nodes in its order. CSV, TSV, JSON and JSON Lines get its sums too.
  public var view: (name: String, user: String)?
  /// How many levels to write.
  public var maxDepth: Int = .max

  package var libraries: (any SyntaxLibraries)?

  /// A writer of a whole tree, without flags.
  public init(format: ExportFormat = .csv) {
    self.format = format
  }

  /// Writes the tree as it is at one moment, passing the text to `output` in pieces.
  ///
  /// - Throws: `EspalierError.Code.limitExceeded`, before any output, if a picture or a workbook would have too many nodes.
  /// - Complexity: O(size of the text). Its memory grows only with the depth, except for a drawing or a part.
  public func write(_ tree: Tree, to output: ([UInt8]) throws -> Void) throws {
    try withListing(of: tree) { whole in
      var listing = whole
      listing.includesRoot = includesRoot && root != nil
      try part.ids.map { try listing.keep($0) }
      var writer = try writer(for: listing, title: tree.name)
      var text = ByteBuffer(capacity: 2 * Self.chunkSize)
      var ids = AncestorStack()
      try writer.begin(&text)
      try listing.forEach(flagsOf: user) { entry in
        ids.keep(levels: entry.level - 1)
        try writer.write(entry, parent: ids.last, to: &text)
        ids.push { $0.append(entry.id) }
        guard text.count >= Self.chunkSize else { return }
        try output(piece(text.bytes))
        text.removeAll()
      }
      try writer.end(&text)
      try output(piece(text.bytes))
    }
  }

  /// Writes the nodes of a user's tree. Flags are written only for the writer's own ``user``.
  public func write(_ tree: UserTree, to output: ([UInt8]) throws -> Void) throws {
    try write(tree.nodes, to: output)
  }

  /// The tree's text, all at once.
  ///
  /// - Complexity: O(size of the text), in time and in memory.
  public func text(of tree: Tree) throws -> String {
    var bytes: [UInt8] = []
    try write(tree) { bytes += $0 }
    return String(decoding: bytes, as: UTF8.self)
  }

  private func piece(_ text: Bytes) -> [UInt8] {
    guard format == .json || format == .jsonLines else { return Array(text) }
    var escaped = ByteBuffer(capacity: text.count)
    escaped.append(escapingJSON: text)
    return Array(escaped.bytes)
  }

  private func withListing(of tree: Tree, _ body: (Listing) throws -> Void) throws {
    guard let user = view?.user ?? part.user else {
      return try tree.withListing(under: root, maxDepth: maxDepth, body)
    }
    guard user.isExactly(part.user ?? user) else {
      throw EspalierError(.invalidInput, "the view and the part to write must be the same user's")
    }
    guard part.ids == nil else {
      throw EspalierError(.invalidInput, "a list of nodes can't be written in a view")
    }
    try tree.withListing(
      under: root, maxDepth: maxDepth, of: user, view: view?.name, scope: part.scope, body)
  }

  private func writer(for listing: Listing, title: String) throws -> any FormatWriter {
    let hasFlags = user != nil
    if let limit = [
      .html: HTMLWriter.nodeLimit, .svg: SVGWriter.nodeLimit, .xlsx: WorkbookWriter.mostRows - 1,
    ][format],
      case let count = try listing.count(), count > limit
    {
      throw EspalierError(
        .limitExceeded,
        "that is \(count) nodes, and the limit for \(format) is \(limit)",
        remedies: [.set(.root), .set(.maxDepth), .set(.part)]
      )
    }
    return switch format {
    case .json: JSONWriter(hasFlags: hasFlags, summedKeys: listing.summedKeys)
    case .jsonLines: JSONLinesWriter(hasFlags: hasFlags, summedKeys: listing.summedKeys)
    case .opml: try OPMLWriter(listing, title: title, user: user)
    case .paths: PathListWriter()
    case .markdown: MarkdownWriter(hasFlags: hasFlags)
    case .dot: DOTWriter(title: title)
    case .html: HTMLWriter(title: title, root: root, includesRoot: includesRoot)
    case .svg: SVGWriter(title: title)
    case .newick: NewickWriter()
    case .xlsx:
      try TableWriter(listing, cells: WorkbookWriter(libraries: libraries), hasFlags: hasFlags)
    default:
      try TableWriter(
        listing, cells: DelimitedWriter(separator: format == .tsv ? "\t" : ","),
        isTabbed: format == .tsv, hasFlags: hasFlags)
    }
  }
}
