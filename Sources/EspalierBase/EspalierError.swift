/// A refusal or a failure. The call that throws it has changed nothing.
public struct EspalierError: Error, Sendable, CustomStringConvertible {
  /// What kind of thing went wrong. Later versions may add codes.
  public struct Code: Hashable, Sendable, CustomStringConvertible {
    /// A stable name for the code.
    public let description: String

    /// There is no store at the path.
    public static let storeNotFound: Code = Code(description: "storeNotFound")
    /// The file is not a database, or is another program's.
    public static let notAStore: Code = Code(description: "notAStore")
    /// The store was written by a later version of Espalier.
    public static let newerFormat: Code = Code(description: "newerFormat")
    /// The store's contents are inconsistent. See ``Store/check()``.
    public static let damaged: Code = Code(description: "damaged")
    /// The store cannot be written to, or the user may only read a shared tree.
    public static let readOnly: Code = Code(description: "readOnly")
    /// Another connection held the write lock for the whole busy timeout.
    public static let busy: Code = Code(description: "busy")
    /// The disk is full, or a file could not be opened, read or written.
    public static let storage: Code = Code(description: "storage")
    /// No node has the id, or the node is outside the outline.
    public static let nodeNotFound: Code = Code(description: "nodeNotFound")
    /// Two nodes would have one id.
    public static let duplicateID: Code = Code(description: "duplicateID")
    /// A node names a parent that does not exist.
    public static let missingParent: Code = Code(description: "missingParent")
    /// A node would be its own ancestor.
    public static let cycle: Code = Code(description: "cycle")
    /// An import would overwrite a tree's nodes.
    public static let treeNotEmpty: Code = Code(description: "treeNotEmpty")
    /// A node with children was to be removed without them.
    public static let hasChildren: Code = Code(description: "hasChildren")
    /// A value is past one of the ``Limits``.
    public static let limitExceeded: Code = Code(description: "limitExceeded")
    /// An argument or a source is malformed, or could be read in more than one way.
    public static let invalidInput: Code = Code(description: "invalidInput")
    /// An outline went unrefreshed for so long that its rows were let go. Call ``Outline/refresh()``.
    public static let outlineExpired: Code = Code(description: "outlineExpired")
    /// No tree, user or view has the name.
    public static let nameNotFound: Code = Code(description: "nameNotFound")
    /// The call is not allowed in the present state.
    public static let notAllowed: Code = Code(description: "notAllowed")
    /// A peer can't be reached, or can't answer now. Trying again later may work.
    public static let unreachable: Code = Code(description: "unreachable")
    /// A hub doesn't know the token, or it is another user's.
    public static let unauthorized: Code = Code(description: "unauthorized")
    /// A peer wants fewer changes in one request. A sync then tries again with half as many.
    public static let batchTooLarge: Code = Code(description: "batchTooLarge")
    /// A hub holds as much for the user as it will.
    public static let quotaExceeded: Code = Code(description: "quotaExceeded")
    /// The store is suspended. The call may be made again once it has been resumed.
    public static let suspended: Code = Code(description: "suspended")
    /// The store has been closed.
    public static let closed: Code = Code(description: "closed")
    /// A synced tree was to be loaded by a provider, or unloaded.
    public static let treeIsSynced: Code = Code(description: "treeIsSynced")
    /// Two trees did not start from the same nodes, or one of them is not synced, so they can't merge.
    public static let otherOrigin: Code = Code(description: "otherOrigin")
    /// A peer has no such synced tree, or does not let this user do that with it.
    public static let noAccess: Code = Code(description: "noAccess")
    /// A peer, or the transport to it, syncs marks but no trees.
    public static let oldPeer: Code = Code(description: "oldPeer")
    /// A later change stands in the way: an undo would overwrite it, or it has overtaken a join.
    public static let changedSince: Code = Code(description: "changedSince")
    /// The call would drop the only copy of something, which the message names. See ``Remedy/force``.
    public static let wouldLose: Code = Code(description: "wouldLose")
  }

  /// The kind of error, for programs.
  public let code: Code

  /// What is wrong, where, and what a person can do about it. It names no code, so an app can show it.
  public let description: String

  /// What a program can do about it. Each is a way out of its own, and there may be none.
  public let remedies: [Remedy]

  /// How long a peer asked to be left alone, if it did.
  public let retryAfter: Duration?

  /// Whether the remedies are alternatives to advice that ends the description.
  package private(set) var endsInAdvice: Bool = false

  /// Whether it is `noNodes`, however it has been reworded.
  package private(set) var isNoNodes: Bool = false

  /// Whether nothing is wrong with a source but that it leaves something open. Each remedy is an answer.
  package private(set) var isQuestion: Bool = false

  /// Makes an error of your own, as a ``SyncTransport`` throws to say that its peer can't be reached.
  public init(
    _ code: Code, _ description: String, remedies: [Remedy] = [], retryAfter: Duration? = nil
  ) {
    self.code = code
    self.description = description
    self.remedies = remedies
    self.retryAfter = retryAfter
  }

  /// An error whose description ends in advice, to which the remedies are alternatives.
  package init(_ code: Code, _ description: String, or remedies: [Remedy]) {
    self.init(code, description, remedies: remedies)
    endsInAdvice = true
  }

  /// The same error in other words, with any alternatives to the ways out that it has.
  package func reworded(_ description: String, or alternatives: [Remedy] = []) -> EspalierError {
    var error = EspalierError(
      code, description, remedies: remedies + alternatives, retryAfter: retryAfter)
    error.endsInAdvice = endsInAdvice || remedies.isEmpty && !alternatives.isEmpty
    error.isNoNodes = isNoNodes
    error.isQuestion = isQuestion
    return error
  }

  package static var noNodes: EspalierError {
    var error = EspalierError(.invalidInput, "there are no nodes")
    error.isNoNodes = true
    return error
  }

  /// What a source leaves open, with the answers from the likeliest on.
  package static func question(_ description: String, _ answers: [Remedy]) -> EspalierError {
    var error = EspalierError(.invalidInput, description, remedies: answers)
    error.isQuestion = true
    return error
  }

  package static func malformed(line: Int, _ problem: String, remedies: [Remedy] = [])
    -> EspalierError
  {
    EspalierError(.invalidInput, "line \(line): \(problem)", remedies: remedies)
  }

  /// Starts the message of any error from `body` with the place that it is about.
  package static func locating<Value>(
    _ place: @autoclosure () -> String, _ body: () throws -> Value
  ) throws -> Value {
    do { return try body() } catch let error as EspalierError {
      throw error.reworded("\(place()): \(error)")
    }
  }

  package static func damaged(_ detail: String) -> EspalierError {
    EspalierError(
      .damaged, "the store is damaged: \(detail); repair it, or restore a backup",
      remedies: [.repairStore])
  }
}

#if canImport(Darwin)
  import Foundation

  extension EspalierError: LocalizedError, CustomNSError {
    /// The error's domain, which has the library's own name, whichever module declares the error.
    public static var errorDomain: String { "Espalier.EspalierError" }

    /// The same text as ``description``.
    public var errorDescription: String? { description }
  }
#endif
