/// A kind of source that holds a hierarchy. Later versions may add formats.
public struct SourceFormat: Hashable, Sendable, CustomStringConvertible, CaseIterable {
  /// The format's name on the command line.
  public let description: String

  /// A table whose cells are separated by commas, semicolons or `|`.
  public static let csv: SourceFormat = SourceFormat(description: "csv")
  /// A table whose cells are separated by tabs.
  public static let tsv: SourceFormat = SourceFormat(description: "tsv")
  /// JSON: flat, nested, wrapped, or with names as keys.
  public static let json: SourceFormat = SourceFormat(description: "json")
  /// A JSON value on each line.
  public static let jsonLines: SourceFormat = SourceFormat(description: "jsonl")
  /// A path such as `Animals > Birds` on each line, with or without an id before it.
  public static let paths: SourceFormat = SourceFormat(description: "paths")
  /// A name on each line, indented under its parent.
  public static let indentedText: SourceFormat = SourceFormat(description: "indent")
  /// Nested Markdown lists.
  public static let markdown: SourceFormat = SourceFormat(description: "markdown")
  /// An OPML outline.
  public static let opml: SourceFormat = SourceFormat(description: "opml")
  /// An XML or binary property list, in any of the shapes that JSON may have.
  public static let propertyList: SourceFormat = SourceFormat(description: "plist")
  /// A folder on disk.
  public static let folder: SourceFormat = SourceFormat(description: "dir")

  /// A sheet of an `.xlsx` workbook, read as a table is.
  public static let workbook: SourceFormat = SourceFormat(description: "xlsx")
  /// YAML, in any of the shapes that JSON may have.
  public static let yaml: SourceFormat = SourceFormat(description: "yaml")
  /// Nested XML elements, or a FreeMind or Freeplane map.
  public static let xml: SourceFormat = SourceFormat(description: "xml")
  /// The bookmarks that a browser exports as HTML.
  public static let bookmarks: SourceFormat = SourceFormat(description: "html")
  /// The headings of an Org file.
  public static let org: SourceFormat = SourceFormat(description: "org")
  /// A phylogenetic tree in Newick.
  public static let newick: SourceFormat = SourceFormat(description: "newick")
  /// A folder with the NCBI Taxonomy's `nodes.dmp` and `names.dmp`.
  public static let taxdump: SourceFormat = SourceFormat(description: "taxdump")

  /// Every format that can be read.
  public static let allCases: [SourceFormat] = [
    .csv, .tsv, .json, .jsonLines, .paths, .indentedText, .markdown, .opml, .propertyList, .folder,
    .workbook, .yaml, .xml, .bookmarks, .org, .newick, .taxdump,
  ]
}
