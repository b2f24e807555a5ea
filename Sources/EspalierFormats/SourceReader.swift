import Espalier

/// A kind of file that holds a hierarchy. Later versions may add formats.
public struct SourceFormat: Hashable, Sendable, CustomStringConvertible, CaseIterable {
  /// The format's usual file extension.
  public let description: String

  /// A table whose cells are separated by commas, semicolons or `|`.
  public static let csv: SourceFormat = SourceFormat(description: "csv")
  /// A table whose cells are separated by tabs.
  public static let tsv: SourceFormat = SourceFormat(description: "tsv")

  /// Every format that can be read.
  public static let allCases: [SourceFormat] = [.csv, .tsv]
}

/// Reads a hierarchy from a file. What is left nil, it finds out from the contents; where it can't
/// tell, it refuses.
public struct SourceReader: Sendable {
  /// A source, and how it was understood.
  public struct Reading: Sendable {
    /// The checked nodes.
    public let source: TreeSource
    /// The encoding, format and columns that were chosen, for people to verify.
    public let summary: String
  }

  /// The file's format.
  public var format: SourceFormat?
  /// The text's encoding, by any name that `iconv` knows.
  public var encoding: String?
  /// What separates a table's cells.
  public var separator: String?
  /// The column of ids, by name or by number from 1.
  public var idColumn: String?
  /// The column of parents' ids, by name or by number from 1.
  public var parentColumn: String?
  /// The column of names, by name or by number from 1.
  public var nameColumn: String?
  /// Whether a node whose parent is missing becomes a top node, instead of being refused.
  public var adoptsOrphans: Bool = false

  /// A reader that finds out everything by itself.
  ///
  /// - Complexity: O(1)
  public init() {}

  /// Reads a file. Errors name the file and the line.
  ///
  /// - Parameters:
  ///   - path: The file's path.
  ///   - progress: Called now and then with the fraction done. It may throw to cancel.
  /// - Complexity: O(size of the file), in time and in memory.
  public func read(path: String, progress: (Double) throws -> Void = { _ in }) throws -> Reading {
    try read(named: path, progress: progress) {
      try InputFile.read(path: path, inspect: BinarySignature.refuse)
    }
  }

  /// Reads standard input to its end.
  ///
  /// - Complexity: O(size of the input), in time and in memory.
  public func readStandardInput(progress: (Double) throws -> Void = { _ in }) throws -> Reading {
    try read(named: "standard input", progress: progress) {
      try InputFile.read(path: nil, inspect: BinarySignature.refuse)
    }
  }

  /// Reads a file's contents from memory.
  ///
  /// - Complexity: O(size of the contents), in time and in memory.
  public func read(bytes: some Sequence<UInt8>) throws -> Reading {
    var buffer: ByteBuffer = ByteBuffer()
    for byte in bytes { buffer.append(byte) }
    try BinarySignature.refuse(buffer.bytes)
    return try parse(buffer) { _ in }
  }

  /// Refuses options that no file could satisfy.
  package func checkOptions() throws {
    _ = try separatorByte()
    _ = try encoding.map { try DecodedText(ByteBuffer(), encoding: $0).encoding }
  }

  func separatorByte() throws -> UInt8? {
    guard let separator: String = separator else { return nil }
    let bytes: [UInt8] = Array((["\\t", "tab"].contains(separator) ? "\t" : separator).utf8)
    guard bytes.count == 1, !"\"\r\n".utf8.contains(bytes[0]) else {
      throw EspalierError(
        .invalidInput, "a table's separator must be one ASCII character, such as ;")
    }
    return bytes[0]
  }

  private func read(
    named name: String, progress: (Double) throws -> Void, load: () throws -> ByteBuffer
  ) throws -> Reading {
    do {
      return try parse(load(), progress: progress)
    } catch let error as EspalierError {
      throw EspalierError(error.code, "\(name): \(error)")
    }
  }

  private func parse(_ raw: consuming ByteBuffer, progress: (Double) throws -> Void) throws
    -> Reading
  {
    let builder: TreeSource.Builder = TreeSource.Builder()
    let summary: String = try collect(
      DecodedText(raw, encoding: encoding), into: builder, progress: progress)
    // The text is gone by now, which makes room for linking the nodes.
    do {
      return Reading(source: try builder.build(adoptingOrphans: adoptsOrphans), summary: summary)
    } catch let error as EspalierError where error.code != .invalidInput {
      // A wrong choice of columns shows up as one of these.
      throw EspalierError(error.code, "\(error) (read as \(summary))")
    }
  }

  private func collect(
    _ text: borrowing DecodedText, into builder: borrowing TreeSource.Builder,
    progress: (Double) throws -> Void
  ) throws -> String {
    let layout: TableLayout = try LayoutDetector(text: text.bytes, options: self).detect()
    var reader: DelimitedReader = DelimitedReader(
      text.bytes, layout: layout, quotesStrictly: format == .csv)
    try reader.read(into: builder, progress: progress)
    return (["\(text.encoding) \(layout.summary)"] + reader.remarks).joined(separator: "; ")
  }
}
