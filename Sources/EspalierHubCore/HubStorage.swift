import EspalierReplication

/// Where a hub keeps its tokens, its users' logs and their trees. Any thread may call it. Names and ids are told
/// apart by their bytes. `HubStorageContract`, in the tests, checks a back end by this.
package protocol HubStorage: Sendable {
  /// The hub's clock, in milliseconds since 1970.
  var now: Int64 { get }

  /// Throws if what is written now would be lost.
  func requireInPlace() throws

  func add(_ token: TokenRecord) throws
  func user(forTokenHash hash: String) throws -> String?

  /// By user, and then oldest first.
  func tokens() throws -> [TokenRecord]

  /// Removes those of a user's tokens whose hash starts so, and returns their number.
  func removeTokens(of user: String, hashPrefix: String) throws -> Int

  /// Lends a user's log as it is at one moment. An unknown user's is empty.
  func read<Value>(user: String, _ body: (any MarkLog) throws -> Value) throws -> Value

  /// Lends an owner's trees as they are at one moment.
  func read<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws -> Value

  func makeWriter() throws -> any HubWriter
}

/// Writes the logs. Only one thread may use it at a time.
package protocol HubWriter {
  /// All that `body` writes is durable once this returns, and none of it if this throws.
  func commit<Value>(_ body: () throws -> Value) throws -> Value

  /// Lends a user's log inside a commit. If `body` throws, only what it wrote is undone.
  func attempt<Value>(user: String, _ body: (any HubLog) throws -> Value) throws -> Value

  /// The same for an owner's trees.
  func attempt<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
    -> Value

  /// Whether anything but this writer has written since the last call. The first call says so too.
  func hasOtherCommits() throws -> Bool
}

/// A log, with the counts that a quota goes by.
package protocol HubLog: MarkLog {
  func markCount() throws -> Int
  func treeCount() throws -> Int

  /// The trees in which the user has had marks, newest first.
  func trees() throws -> [TreeUsage]
}

/// A user's marks in one tree. One that turns a flag off for the whole tree is a *clearing* mark.
package struct TreeUsage: Equatable {
  package let name: String
  package let clearingMarks: Int
  package let hasOtherMarks: Bool

  package init(name: String, clearingMarks: Int, hasOtherMarks: Bool) {
    (self.name, self.clearingMarks, self.hasOtherMarks) = (name, clearingMarks, hasOtherMarks)
  }
}
