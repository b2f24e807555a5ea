/// The sizes past which input is refused.
public enum Limits {
  /// The most levels in a tree.
  public static let depth: Int = 10_000
  /// The most UTF-8 bytes in an id, or in the name of a tree or a user. The fewest is 1.
  public static let idBytes: Int = 4_096
  /// The most UTF-8 bytes in a node's name.
  public static let nameBytes: Int = 64 * 1_024
  /// The most UTF-8 bytes in a tree's title.
  public static let titleBytes: Int = 1_024

  /// The most UTF-8 bytes in a node's data, as compact JSON.
  ///
  /// Devices that set different keys can merge into more. So an import takes more too, as long as each
  /// key with its value is within the limit.
  public static let dataBytes: Int = 1_024 * 1_024
  /// The deepest nesting in a node's data, which is what SQLite's JSON functions take.
  public static let dataDepth: Int = 1_000

  /// The most views that one user has of one tree. Each adds to the cost of every edit.
  public static let views: Int = 16
  /// The most tests in one view.
  public static let viewTests: Int = 32
  /// The most keys that one view sums.
  public static let viewSums: Int = 16

  package static func checkNode(idBytes id: Int, nameBytes name: Int, dataBytes data: Int) throws {
    try checkIdentifier("the id", bytes: id)
    try check("the name", bytes: name, limit: nameBytes)
    try check("the data", bytes: data, limit: dataBytes)
  }

  /// Refuses data that no merge of edits within the limit could give.
  package static func checkMergedData(_ data: Bytes) throws {
    guard data.count > dataBytes else { return }
    try LargeMemory.require(16 * data.count)
    let sizes = CompactJSON(data).members.map { CompactJSON.object(of: [$0])?.utf8.count ?? 0 }
    // The sizes fall short where a key repeats.
    let isMerged = sizes.count > 1 && sizes.reduce(1) { $0 + $1 - 1 } >= data.count
    try check(
      isMerged ? "one key of the data" : "the data",
      bytes: isMerged ? sizes.max() ?? 0 : data.count,
      limit: dataBytes)
  }

  package static func checkDepth(_ level: Int) throws {
    guard level <= depth else {
      throw EspalierError(
        .limitExceeded,
        "that would put a node at level \(level); the depth limit is \(depth) levels")
    }
  }

  package static func checkNames(tree: String, user: String) throws {
    try checkIdentifier("the tree's name", bytes: tree.utf8.count)
    try checkIdentifier("the user's name", bytes: user.utf8.count)
  }

  package static func checkIdentifier(_ what: String, bytes: Int) throws {
    guard bytes > 0 else {
      throw EspalierError(.limitExceeded, "\(what) is empty; it must have 1 to \(idBytes) bytes")
    }
    try check(what, bytes: bytes, limit: idBytes)
  }

  package static func check(_ what: String, bytes: Int, limit: Int) throws {
    guard bytes <= limit else {
      throw EspalierError(.limitExceeded, "\(what) has \(bytes) bytes; the limit is \(limit)")
    }
  }
}
