import Espalier

/// A change log as JSON Lines: a change a line, closed by a line with the version, the count and a
/// cursor. That line is what shows the file to be whole.
public struct ChangeFile: Sendable {
  /// The changes, for ``Store/apply(_:user:)``.
  public private(set) var changes: [Change] = []
  /// How many lines hold kinds of change that this version doesn't know, and were skipped.
  public private(set) var skippedCount: Int = 0

  /// Reads a file. A malformed or cut-off one is refused whole.
  ///
  /// - Complexity: O(size of the file), in time and in memory.
  public init(path: String) throws {
    try self.init(pathOrStandardInput: path)
  }

  /// Reads a file's contents from memory. Malformed or cut-off ones are refused whole.
  ///
  /// - Complexity: O(size of the contents), in time and in memory.
  public init(bytes: some Sequence<UInt8>) throws {
    try read(raw: InputFile.read(bytes: bytes))
  }

  package init(pathOrStandardInput path: String?) throws {
    try EspalierError.locating(path ?? "standard input") {
      try read(raw: InputFile.read(path: path, inspect: BinarySignature.refuse))
    }
  }

  /// Writes a user's change log, passing each line to `writeLine` without its line break.
  ///
  /// - Complexity: O(log entries past the cursor), in constant memory.
  @discardableResult
  public static func write(
    from store: Store, user: String = "default", since cursor: String? = nil,
    writeLine: (String) throws -> Void
  ) throws -> LogPosition {
    var count: Int = 0
    let end: LogPosition = try store.forEachChange(user: user, since: cursor) { change in
      count += 1
      var line: ByteBuffer = ByteBuffer()
      line.append(json: change)
      try writeLine(line.bytes.text)
    }
    try writeLine(
      #"{"version":\#(SyncFormat.version),"count":\#(count),"cursor":"\#(end.cursor)"}"#)
    return end
  }

  private mutating func read(raw: consuming ByteBuffer) throws {
    // A Windows shell saves redirected output as UTF-16. No other encoding is guessed at.
    let isUTF16: Bool = raw.bytes.starts(with: [0xFF, 0xFE])
    let isUTF8: Bool = UTF8Survey(raw.bytes).firstInvalid == nil
    guard isUTF16 || isUTF8 else {
      throw EspalierError(
        .invalidInput,
        "it is not UTF-8 text, or it is cut off; write it again with `espalier changes`")
    }
    try read(DecodedText(raw, encoding: nil))
  }

  private mutating func read(_ text: borrowing DecodedText) throws {
    let lines: [(offset: Int, element: Slice<Bytes>)] = text.bytes.split(
      separator: 0x0A, omittingEmptySubsequences: false
    )
    .enumerated().filter { $0.element.contains { $0 > 0x20 } }
    guard let last: (offset: Int, element: Slice<Bytes>) = lines.last else { throw Self.cutOff }
    // The version comes first, since another version's lines may look malformed.
    try Self.reading(last, as: "line \(last.offset + 1), the last") { members in
      guard members.has("cursor"), !members.has("kind") else { throw Self.cutOff }
      try SyncFormat.check(version: members.integer("version"))
      let count: Int = try members.integer("count")
      guard count == lines.count - 1 else {
        throw EspalierError(
          .invalidInput,
          "it should close \(counted(count, "change")), but follows \(lines.count - 1); the file is damaged, or is several joined"
        )
      }
    }
    for line in lines.dropLast() {
      try Self.reading(line, as: "line \(line.offset + 1)") { members in
        guard try members.string("kind") == Change.markKind else {
          skippedCount += 1
          return
        }
        changes.append(try Change(members))
      }
    }
  }

  private static var cutOff: EspalierError {
    EspalierError(
      .invalidInput,
      "the closing line with the cursor is missing, so the file is cut off; write it again with `espalier changes`"
    )
  }

  private static func reading(
    _ line: (offset: Int, element: Slice<Bytes>), as place: @autoclosure () -> String,
    _ body: (JSONMembers) throws -> Void
  ) throws {
    try EspalierError.locating(place()) {
      try body(JSONMembers(Bytes(rebasing: line.element)))
    }
  }
}
