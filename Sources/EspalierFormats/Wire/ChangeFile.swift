import Espalier

/// A change log as JSON Lines: a change a line, closed by a line with the version, the count and a
/// cursor. That line is what shows the file to be whole.
public struct ChangeFile: Sendable {
  /// How many lines are read past a malformed one. The closing line may show another version, whose
  /// lines only look so.
  private static let patience: Int = 1_000_000
  /// The memory that a change takes, here and while it is merged, apart from its text.
  private static let bytesPerChange: Int = 320

  /// The changes, for `Store.apply(_:user:)`.
  public private(set) var changes: [Change] = []
  /// The changes of a synced tree's nodes, for `Tree.apply(_:origin:)`.
  public private(set) var treeChanges: [TreeChange] = []
  /// The origin of that tree, or nil for a file of marks.
  public private(set) var origin: String?
  /// Whose marks it holds. It is nil for a file of nodes, and for one that version 1.1 or earlier wrote.
  public private(set) var user: String?
  /// The name of the tree whose changes it holds. It is nil for a file of marks, and for such an early one.
  public private(set) var tree: String?
  /// How many lines hold kinds of change that this version doesn't know, and were skipped.
  public private(set) var skippedCount: Int = 0

  /// Reads a file. A malformed or cut-off one is refused whole.
  ///
  /// - Complexity: O(size of the file) time, and O(changes) memory.
  public init(path: String) throws {
    try self.init(pathOrStandardInput: path)
  }

  /// Reads a file's contents from memory. Malformed or cut-off ones are refused whole.
  ///
  /// - Complexity: O(size of the contents) time, and O(changes) memory.
  public init(bytes: some Sequence<UInt8>) throws {
    try read(InputFile(bytes: bytes, limit: .changes))
  }

  package init(pathOrStandardInput path: String?) throws {
    try EspalierError.locating(path ?? "standard input") {
      try read(InputFile(path: path, limit: .changes))
    }
  }

  /// Writes a user's change log, or only one tree's part of it, passing each line to `writeLine` without its line break.
  ///
  /// - Complexity: O(log entries past the cursor), in constant memory.
  @discardableResult
  public static func write(
    from store: Store, user: String, only tree: String? = nil,
    since cursor: String? = nil,
    writeLine: (String) throws -> Void
  ) throws -> LogPosition {
    var count = 0
    let end = try store.forEachChange(user: user, only: tree, since: cursor) { change in
      count += 1
      var line = ByteBuffer()
      line.append(json: change)
      try writeLine(line.bytes.text)
    }
    try writeLine(
      closingLine(
        version: SyncFormat.version, count: count, members: ["cursor": end.cursor, "user": user]))
    return end
  }

  /// Writes a synced tree's log line by line, with its origin but not its base.
  ///
  /// - Complexity: O(log entries past the cursor), in constant memory.
  @discardableResult
  public static func write(
    nodesOf tree: Tree, since cursor: String? = nil, writeLine: (String) throws -> Void
  ) throws -> LogPosition {
    var count = 0
    let (end, origin) = try tree.forEachChange(since: cursor) { change in
      count += 1
      var line = ByteBuffer()
      try line.append(json: change)
      try writeLine(line.bytes.text)
    }
    try writeLine(
      closingLine(
        version: SyncFormat.treeFormat, count: count,
        members: ["cursor": end.cursor, "origin": origin, "tree": tree.name]))
    return end
  }

  private static func closingLine(version: Int, count: Int, members: KeyValuePairs<String, String>)
    -> String
  {
    var line = ByteBuffer()
    line.append(#"{"version":\#(version),"count":\#(count)"#)
    for (key, value) in members {
      line.append(#","\#(key)":"#)
      line.append(jsonString: value)
    }
    line.append("}")
    return line.bytes.text
  }

  private mutating func read(_ file: InputFile) throws {
    // A line is held back until another shows that it is not the last.
    var held = ByteBuffer()
    var heldNumber = 0
    var count = 0
    var unreservedBytes = 0
    var fault: (error: EspalierError, count: Int)?
    try UnicodeInput.forEachLine(of: file, limit: .change) { line, number in
      guard line.contains(where: { $0 > 0x20 }) else { return }
      if let fault {
        guard count < fault.count + Self.patience else { throw fault.error }
      } else if count > 0 {
        do {
          try EspalierError.locating("line \(heldNumber)") { try add(JSONMembers(held.bytes)) }
        } catch let error as EspalierError { fault = (error, count) }
      }
      unreservedBytes += line.count
      if unreservedBytes > 1 << 20 {
        try LargeMemory.require(
          max((changes.count + 3 * treeChanges.count) * Self.bytesPerChange, 4 * unreservedBytes))
        unreservedBytes = 0
      }
      held.removeAll()
      held.append(line)
      heldNumber = number
      count += 1
    }
    guard count > 0 else { throw Self.cutOff }
    try EspalierError.locating("line \(heldNumber), the last") {
      let closing = try JSONMembers(held.bytes)
      try Self.check(closing: closing, after: count - 1)
      origin = closing.has("origin") ? try closing.string("origin") : nil
      user = closing.has("user") ? try closing.string("user") : nil
      tree = closing.has("tree") ? try closing.string("tree") : nil
      guard origin == nil ? treeChanges.isEmpty : changes.isEmpty else {
        throw EspalierError(
          .invalidInput, "a file holds either marks, or the changes of one tree with its origin")
      }
    }
    if let fault { throw fault.error }
  }

  private mutating func add(_ members: JSONMembers) throws {
    let kind = try members.string("kind")
    if kind == Change.markKind {
      changes.append(try Change(members))
    } else if kind == TreeChange.kind || ReleasedChange.kinds.contains(kind) {
      treeChanges.append(try TreeChange(members))
    } else {
      skippedCount += 1
    }
  }

  private static func check(closing members: JSONMembers, after lines: Int) throws {
    guard members.has("cursor"), !members.has("kind") else { throw cutOff }
    // A file of nodes has the version of its tree format.
    let version = try members.integer("version")
    if !members.has("origin") || version != SyncFormat.treeFormat {
      try SyncFormat.check(version: version)
    }
    let count = try members.integer("count")
    guard count == lines else {
      throw EspalierError(
        .invalidInput,
        "it should close \(counted(count, "change")), but follows \(lines); the file is damaged, or is several joined"
      )
    }
  }

  private static var cutOff: EspalierError {
    EspalierError(
      .invalidInput,
      "the closing line with the cursor is missing, so the file is cut off; write it again",
      remedies: [.writeChanges]
    )
  }
}
