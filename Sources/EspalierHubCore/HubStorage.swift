import Dispatch
import EspalierReplication

/// Where a hub keeps its tokens, its users' logs and their trees. Any thread may call it. Names and ids are told
/// apart by their bytes. `HubStorageContract`, in the tests, checks a back end by this.
package protocol HubStorage: Sendable {
  /// The hub's clock, in milliseconds since 1970.
  var now: Int64 { get }

  /// The holder of each token, or nil if it is unknown or has expired. It also throws if what is written now
  /// would be lost.
  func holders(ofTokenHashes hashes: [String]) throws -> [TokenHolder?]

  /// Throws unless requests could be answered just now.
  func checkHealth() throws

  func hasTokens() throws -> Bool

  /// All the tokens, by user and then oldest first.
  func tokens() throws -> [TokenRecord]

  func revocations() throws -> [Revocation]

  func endings() throws -> [Ending]

  /// The users who have marks, trees or roles, in the order of their names' bytes.
  func userNames() throws -> [String]

  /// Lends a user's log as it is at one moment. An unknown user's is empty.
  func read<Value>(user: String, _ body: (any MarkLog) throws -> Value) throws -> Value

  /// Lends an owner's trees as they are at one moment.
  func read<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws -> Value

  /// Where each user's log ends.
  func ends(of users: [String]) throws -> [Cursor]

  /// The digest of each user's listing.
  func digests(of users: [String]) throws -> [ListingDigest]

  /// The entries of a user's listing that are past a revision, in any order, and the digest of all, at one moment.
  func listing(of user: String, since revision: Int64) throws -> (
    entries: [ListedTree], digest: ListingDigest
  )

  /// The users who have marks under a tree's name.
  func users(withMarksIn tree: String) throws -> [String]

  /// The tree that an invitation is for.
  func address(ofInvitation hash: String) throws -> TreeAddress?

  func makeWriter() throws -> any HubWriter
}

/// Writes the logs. Only one thread may use it at a time.
package protocol HubWriter {
  /// Runs `body` in one commit. All that it writes is durable once this returns, and none of it if this throws.
  func commit<Value>(_ body: () throws -> Value) throws -> Value

  /// Says, first thing in a commit, whose logs or trees it will lend and what it will merge. A back
  /// end that has other writers takes its locks here, and reads what it needs all at once.
  ///
  /// Returns the user of each token, or nil. The tokens of the users that are named here can't be
  /// removed from then until the commit ends.
  func prepare(for pushes: [(user: String, changes: [Change])], tokenHashes: [String]) throws
    -> [String?]

  /// Adds a token, unless it is there. The user's signed ones that have expired make way.
  func add(_ token: TokenRecord) throws

  func add(_ revocation: Revocation) throws

  func revocation(hash: String) throws -> Revocation?

  /// Adds or replaces an ending, and drops the user's oldest past `Ending.limit`.
  func add(_ ending: Ending) throws

  /// Has other hubs told of news when this commit ends.
  func announce(_ topics: Set<Topic>) throws

  /// Removes those of a user's tokens whose hash starts so, and returns their number. Signed ones are revoked.
  func removeTokens(of user: String, hashPrefix: String) throws -> Int

  /// Drops a user's marks, roles, invitations and own trees. Returns whether there were any.
  func remove(user: String) throws -> Bool

  /// Lends a user's log inside a commit. If `body` throws, only what it wrote is undone.
  func attempt<Value>(user: String, _ body: (any HubLog) throws -> Value) throws -> Value

  /// Lends an owner's trees inside a commit. If `body` throws, only what it wrote is undone.
  func attempt<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
    -> Value

  /// Has `hear` told, on any thread, of what others write from now on, until the follower is
  /// stopped. The writer must be used only on `queue` meanwhile.
  func follow(on queue: DispatchQueue, _ hear: @escaping @Sendable (HubNews) -> Void)
    -> any Follower
}

extension HubWriter {
  /// Prepares a commit that merges no marks, and returns the user of each token, or nil.
  func lock(_ users: [String], tokenHashes: [String] = []) throws -> [String?] {
    try prepare(for: users.map { ($0, []) }, tokenHashes: tokenHashes)
  }
}

/// A log, with the counts that a quota goes by.
package protocol HubLog: MarkLog {
  func markCount() throws -> Int
  func treeCount() throws -> Int

  /// Moves its end on, without an entry.
  func skipEntry() throws

  /// Drops the marks in a tree with its name, and returns the newest stamp among them, or 0.
  func removeTree(named name: String) throws -> Int64

  /// The trees in which the user has had marks, newest first.
  func trees() throws -> [TreeUsage]
}

/// A user's marks in one tree. One that turns a flag off for the whole tree is a *clearing* mark.
package struct TreeUsage: Equatable {
  package let name: String
  package let clearingMarks: Int
  package let hasOtherMarks: Bool

  package init(name: String, clearingMarks: Int, hasOtherMarks: Bool) {
    self.name = name
    self.clearingMarks = clearingMarks
    self.hasOtherMarks = hasOtherMarks
  }
}
